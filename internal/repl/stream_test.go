package repl

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/vt/screen"
)

var smallScreen = screen.Size{Rows: 6, Cols: 40}

// entering returns a stream in which Enter has just gone.
func entering(e echo.Sent) (s *stream, written *strings.Builder, strays *[]string) {
	written, strays = new(strings.Builder), new([]string)
	s = newStream(&output{out: written}, smallScreen, func(line string) { *strays = append(*strays, line) })
	s.expect(e, upperLines{}, nil)
	return s, written, strays
}

func (s *stream) say(text string) { _, _ = s.Write([]byte(text)) }

// reachPrompt says that the program is at the prompt "$ ".
func (s *stream) reachPrompt() {
	s.pollPrompt(func(now progress) (shownPrompt, bool) {
		return shownPrompt{text: "$ ", mark: now.mark}, true
	})
	_ = s.output.flush()
}

func numbers(count int, end string) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "%d%s", i, end)
	}
	return lines.String()
}

// Each case has the bytes that such a program writes between Enter and its next wait.
func TestTheOutputIsWhatComesBetweenEchoAndPrompt(t *testing.T) {
	plain := echo.Sent{Prompt: "$ ", Text: "show all"}
	editor := echo.Sent{Prompt: "$ ", Text: "show all", InEditor: true}
	silent := echo.Sent{Prompt: "$ ", Text: "show all", IsHidden: true}
	const readline = "\r\n" + pasteOff + "\r"
	zshPad := "\x1b[1m\x1b[7m%\x1b[27m\x1b[0m" + strings.Repeat(" ", 39) + "\r \r\r\x1b[0m\x1b[27m" + zshBegins
	for _, c := range []struct {
		name        string
		echo        echo.Sent
		bytes, want string
	}{
		{"no output", plain, "\r\n$ ", ""},
		{"blanks up to the margin", editor, readline + "a\r\n" + strings.Repeat(" ", 40) + pasteOn + "$ ", "a\n" + strings.Repeat(" ", 40) + "\n"},
		{"blanks", plain, "\r\n\r\na\tb  \r\n\r\nc  $ ", "\na\tb  \n\nc  \n"},
		{"more than is held back", plain, "\r\n" + numbers(20000, "\r\n") + "$ ", numbers(20000, "\n")},
		{"one long line", plain, "\r\n" + strings.Repeat("日本 ", 30000) + "$ ", strings.Repeat("日本 ", 30000) + "\n"},
		{"a look-alike", plain, "\r\n$ \r\n$ $ ", "$ \n$ \n"},
		{"progress", plain, "\r\n10%\r100%\r\na 0\r\nb 0\r\n\x1b[2Aa 9\r\nb 9\r\n$ ", "100%\na 9\nb 9\n"},
		{"a cleared screen", plain, "\r\n" + numbers(9, "\r\n") + "\x1b[H\x1b[2J\x1b[3Jafter\r\n$ ", numbers(9, "\n") + "after\n"},
		{"apt's status line", plain, "\r\nGet\r\n\x1b7\x1b[6;0fProgress: 5%\x1b8Unpack\r\n$ ", "Get\nUnpack\n"},
		{"a saved cursor that is never restored", plain, "\r\n\x1b7\x1b[2;1Hkept\r\n$ ", "kept\n"},
		{"no autowrap", plain, "\r\n\x1b[?7l" + strings.Repeat("x", 50) + "\r\n$ ", strings.Repeat("x", 50) + "\n"},
		{"a switch that deletes its top line", plain, "\x1b[1;1H\x1b[1M\x1b[6;1H\x1b[2K1\r\n\x1b[6;1H\x1b[2K$ \x1b[6;3H", "1\n"},
		{"no echo", silent, "unknown command: show all\r\n$ ", "unknown command: show all\n"},
		{"an echo only at Enter", silent, "show all\r\nok\r\n$ ", "ok\n"},
		{"no line end after the echo", plain, "42\r\n$ ", "42\n"},
		{"linenoise draws a wrapped line again", plain, "\r\x1b[0K\x1b[1A\r\x1b[0K$ show all\r\nOK\r\n\r$ \x1b[0K", "OK\n"},
		{"Node erases its preview", plain, "\r\n42\x1b[4G\x1b[1A\x1b[1B\x1b[2K\x1b[1A\r\r\n42\r\n\x1b[1G\x1b[0J$ \x1b[3G", "42\n"},
		{"irb erases its menu", plain, "\x1b[1Bshow\x1b[1Bshown\x1b[2A\x1b[1G$ show all\x1b[1B\x1b[1G=> 1\r\n$ ", "=> 1\n"},
		{"readline, with two lines of prompt", editor, readline + "b" + pasteOn + "~/src\r\n$ ", "b\n"},
		{"readline on a narrower console", editor, "\x1b[A\r$ show \rall" + readline + "33\r\n" + pasteOn + "$ ", "33\n"},
		{"zsh", editor, "\x1b[8Dshow all" + pasteOff + "\r\r\nb  " + zshPad + "~\r\n$ \x1b[K" + pasteOn, "b  \n"},
		{"zsh colours a word anew", editor, pasteOff + "\b\b\b\x1b[24mall\r\r\nok\r\n" + zshPad + "$ " + pasteOn, "ok\n"},
		{"zsh draws a shorter prompt", editor, pasteOff + "\r\x1b[A" + zshBegins + "> show all\r\r\nok\r\n" + zshPad + "~\r\n$ " + pasteOn, "ok\n"},
		{"zsh draws its prompt twice", editor, pasteOff + "\r\r\nb" + zshPad + "$ \r\r" + pasteOn + zshBegins + "$ ", "b\n"},
		{"rlwrap lets the program echo", editor, pasteOff + "\r\x1b[2C\x1b[K" + pasteOn + "show all\r\r\nok\r\r\nb$ \r\r\x1b[K\rb$ ", "ok\nb\n"},
		{"irb scrolls a tall line", plain, "\x1b[Ax\x1b[1By\x1b[1Bz\x1b[1Bshow all\x1b[1G\x1b[1B=> 1\r\n$ ", "=> 1\n"},
		{"semantic marks", plain, "\r\n" + commandBegins + "\aok" + promptBegins + "\a\r\n~\r\n$ ", "ok\n"},
		{"a recording with marks is printed", editor, readline + promptBegins + "\aold\r\n" + pasteOn + "$ ", "old\n"},
		{"an editor that leaves pastes on", editor, "\r\nok\r\n$ ", "ok\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for _, longest := range []int{len(c.bytes), 4096, 7} {
				synctest.Test(t, func(t *testing.T) {
					s, written, _ := entering(c.echo)
					for rest := c.bytes; rest != ""; {
						n := min(1+random.IntN(longest), len(rest))
						s.say(rest[:n])
						rest = rest[n:]
					}
					s.reachPrompt()
					if got := written.String(); got != c.want {
						t.Errorf("in writes of up to %d bytes: got %.200q, want %.200q", longest, got, c.want)
					}
				})
			}
		})
	}
}

func TestLinesAreWrittenAsTheyCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, written, _ := entering(echo.Sent{Text: "make"})
		wantAfter := func(bytes string, pause time.Duration, want string) {
			t.Helper()
			s.say(bytes)
			time.Sleep(pause)
			synctest.Wait()
			if got := written.String(); got != want {
				t.Errorf("after %q: got %q, want %q", bytes, got, want)
			}
		}
		wantAfter("\r\none\r\ntw", time.Second, "one\n")
		wantAfter("o\r\nlayer: 0%\r\n", 100*time.Millisecond, "one\n")
		wantAfter("\x1b[Alayer: 50%\r\n", time.Minute, "one\n") // it may rewrite any of its lines now
		s.say("\x1b[Alayer: done\r\n$ ")
		s.reachPrompt()
		wantAfter("", 0, "one\ntwo\nlayer: done\n")
	})
}

func TestALineThatIsRewrittenTooLateIsNoted(t *testing.T) {
	for isJSON, want := range map[bool]string{false: "a 0\na done\n", true: `a done\n`} {
		synctest.Test(t, func(t *testing.T) {
			s, written, _ := entering(echo.Sent{Text: "pull"})
			s.output.json = isJSON
			s.say("\r\na 0\r\n")
			time.Sleep(time.Minute)
			s.say("\x1b[Aa done\r\n$ ")
			s.reachPrompt()
			if written.String() != want || s.hasRewritten() == isJSON {
				t.Errorf("got %q, and hasRewritten is %t", written, s.hasRewritten())
			}
		})
	}
}

func TestWhatComesBetweenCommandsIsAStray(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, written, strays := entering(echo.Sent{Text: "job &"})
		s.say("\r\n$ ")
		s.reachPrompt()
		s.say("job failed\r\n\r$ ")
		s.leavePrompt(typing, smallScreen)
		s.say("lsmail has come\r\n")
		s.expect(echo.Sent{Text: "ls"}, upperLines{}, nil)
		if got := strings.Join(*strays, "|"); got != "job failed|mail has come" || written.Len() > 0 {
			t.Errorf("the strays are %q, and the output is %q", got, written)
		}
	})
}

func TestARepaintedScreenIsNoOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, _ := entering(echo.Sent{Text: "hi", InEditor: true})
		s.say("\x1b[?2026h\x1b[1;4r\x1b[4;1H\r\nanswer\x1b[r\x1b[6;1H$ \x1b[?2026l")
		s.reachPrompt()
		if !strings.Contains(s.fault(), "redraw the screen") {
			t.Errorf("the fault is %q", s.fault())
		}
	})
}

func TestOutputAfterAGuessedPromptIsNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		atPrompt, whileTyping, afterEnter string
		hasContinued                      bool
	}{
		"nothing more":                          {"", "show all", "\r\n2\r\n$ ", false},
		"a job's message":                       {"done\r\n", "show all", "\r\n2\r\n$ ", false},
		"an editor redraws after a return":      {"", "show\r$ show all", "\r$ show all\r\n2\r\n$ ", false},
		"an editor redraws after a move":        {"", "\x1b[1G$ show all", "\r\n2\r\n$ ", false},
		"the rest, and the real prompt":         {"rest\r\n$ ", "show all", "\r\n2\r\n$ ", true},
		"only the real prompt":                  {"$ ", "show all", "\r\n2\r\n$ ", true},
		"a newline, and the real prompt":        {"\r\n$ ", "show all", "\r\n2\r\n$ ", true},
		"the real prompt precedes the echo":     {"", "$ show all", "\r\n2\r\n$ ", true},
		"the real prompt is between two echoes": {"", "show all$ ", "show all\r\n2\r\n$ ", true},
		"Node previews the result":              {"", "show all\r\n2\x1b[A\x1b[1G$ show all", "\r\n2\r\n$ ", false},
		"Node echoes after an await":            {"", "rest\r\n\x1b[1G\x1b[0J$ \x1b[3Gshow all", "\r\n2\r\n$ ", true},
		"Node finishes an await at the prompt":  {"rest\r\n\x1b[1G\x1b[0J$ \x1b[3G", "show all", "\r\n2\r\n$ ", true},
		"the rest follows the echo":             {"", "show allrest\r\n$ ", "\r\n2\r\n$ ", true},
		"the next command is typed ahead":       {"", "show all", "\r\nrest\r\n$ show all\r\n2\r\n$ ", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := atGuessedPrompt("$ ")
			s.say(c.atPrompt)
			s.leavePrompt(typing, smallScreen)
			s.say(c.whileTyping)
			line := echo.Sent{Prompt: "x$ ", Text: "show all"}
			isNoticedEarly := s.hasContinuedDuring(line)
			s.expect(line, upperLines{}, nil)
			s.say(c.afterEnter)
			s.reachPrompt()
			if got := isNoticedEarly || s.hasContinued(); got != c.hasContinued {
				t.Errorf("%s: got %t", name, got)
			}
		})
	}
}

func TestOutputMayResembleTheLastLineOfItsBlock(t *testing.T) {
	for _, c := range []struct {
		primary, line, output string
		isTypedAhead          bool
	}{
		{"> ", "}", "{ a: <Buffer 61> }", false},
		{"# ", "done", "# done", false},
		{">>> ", "6*7", "rest\r\n>>> 6*7\r\n42", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := atGuessedPrompt(c.primary)
			s.pollPrompt(func(progress) (shownPrompt, bool) {
				return shownPrompt{text: "... ", isContinuation: true, isGuess: true}, true
			})
			s.leavePrompt(typing, smallScreen)
			s.expect(echo.Sent{Prompt: "... ", Text: c.line}, upperLines{}, nil)
			s.say("\r\n" + c.output + "\r\n$ ")
			s.reachPrompt()
			if got := s.hasContinued(); got != c.isTypedAhead {
				t.Errorf("%q after %q: got %t", c.output, c.line, got)
			}
		})
	}
}

// atGuessedPrompt returns a stream in which a command has printed x and then a text that is assumed to be the prompt.
func atGuessedPrompt(prompt string) *stream {
	s, _, _ := entering(echo.Sent{Prompt: prompt, Text: "first"})
	s.say("\r\nx" + prompt)
	s.pollPrompt(func(progress) (shownPrompt, bool) { return shownPrompt{text: prompt, isGuess: true}, true })
	return s
}

func TestPromptTextInACommandIsNotARepeatedPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := atGuessedPrompt("> ")
		s.leavePrompt(typing, smallScreen)
		const text = "list.length - 1 > list.length - 1" // it has the prompt and then its own first keys
		s.say(text)
		s.expect(echo.Sent{Prompt: "> ", Text: text}, upperLines{}, nil)
		s.say("\r\nfalse\r\n> ")
		s.pollPrompt(func(progress) (shownPrompt, bool) { return shownPrompt{text: "> ", isGuess: true}, true })
		s.leavePrompt(leaving, smallScreen)
		s.say("\r\n")
		if s.hasContinuedAtEnd(true) {
			t.Error("the prompt's text in a command counts as a prompt")
		}
	})
}

func TestOutputAfterAGuessedVariantOfThePromptIsNoticed(t *testing.T) {
	for late, want := range map[string]bool{"\r\napp> ": false, "two\r\napp> ": true} {
		synctest.Test(t, func(t *testing.T) {
			s := atGuessedPrompt("app> ")
			s.pollPrompt(func(progress) (shownPrompt, bool) { return shownPrompt{text: "app(x)> ", isGuess: true}, true })
			s.leavePrompt(leaving, smallScreen)
			s.say(late)
			if got := s.hasContinuedAtEnd(false); got != want {
				t.Errorf("%q: got %t", late, got)
			}
		})
	}
}

func TestARepeatOfTheLastGuessedPromptIsNoticed(t *testing.T) {
	for _, c := range []struct {
		prompt, late string
		want         bool
	}{
		{">>> ", "\r\n", false},
		{">>> ", ">>> \r\n", true},
		{">>> ", "\r\n>>> \r\n", true},
		{">>> ", "\r\nnow exiting InteractiveConsole...\r\n>>> \r\n", false},
		{"> ", "\x1b[1G\x1b[0J> \r\n", false},
		{"$ ", "$ \r\n", true},
		{"$ ", "rest\r\n$ exit\r\n", true},
		{"$ ", "exit\r\n$ exit\r\n", false},
		{"$ ", "\r\n$ \r\n", false}, // a nested dash exits
		{"$ ", "^D\r\n$ \r\n", false},
		{"$ ", "You have stopped jobs.\r\n$ \r\n", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := atGuessedPrompt(c.prompt)
			s.leavePrompt(leaving, smallScreen)
			s.say(c.late)
			if got := s.hasContinuedAtEnd(true); got != c.want {
				t.Errorf("%q after %q: got %t", c.late, c.prompt, got)
			}
		})
	}
}

func TestOutputAfterTheLastGuessedPromptIsNoticed(t *testing.T) {
	for late, want := range map[string]bool{"\r\nType exit to leave\r\n": false, "more\r\n": true, "more\r\nexit code 3\r\n": true} {
		synctest.Test(t, func(t *testing.T) {
			s := atGuessedPrompt("db> ")
			s.leavePrompt(leaving, smallScreen)
			s.say(late + "db> ")
			if got := s.hasContinuedAtEnd(false); got != want {
				t.Errorf("%q: got %t", late, got)
			}
		})
	}
}
