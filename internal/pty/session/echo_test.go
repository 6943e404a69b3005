package session

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
)

const (
	pastesOn   = "\x1b[?2004h"
	hideCursor = "\x1b[?25l"
)

// shell plays a line editor, which shows what it has read as show gives it.
func shell(setUp string, waitsAs child.Activity, show func(keys string) string) func(*scripted) {
	return func(p *scripted) {
		p.waitAs(waitsAs)
		p.say(setUp + "$ ")
		for {
			if keys := p.read(); keys == "\r" {
				p.say("\r\n$ ")
			} else if shown := show(keys); shown != "" {
				p.say(shown)
			}
		}
	}
}

func asTyped(keys string) string { return keys }

// box plays a program that draws its text anew in a frame of that width, with a cursor of its own.
func box(width int) func(*scripted) { return boxThatKeeps(width, asTyped) }

// boxThatKeeps is box for a program that keeps only a part of each read.
func boxThatKeeps(width int, keep func(keys string) string) func(*scripted) {
	return func(p *scripted) {
		p.say(pastesOn + hideCursor + "│ │")
		text := ""
		for {
			text += keep(p.read())
			p.say(clearScreen)
			for row := range slices.Chunk([]byte(text), width) {
				p.say("│ \x1b[32m" + string(row) + "\x1b[m │\r\n")
			}
		}
	}
}

func TestTextGoesTogetherOnlyWithProof(t *testing.T) {
	masked := func(keys string) string { return strings.Repeat("*", len(keys)) }
	long := strings.Repeat("x", maxBatch-1)
	readline := func(p *scripted) {
		p.setMode(child.Discipline{Raw: true, HasLineEditor: true})
		shell("", inRead, asTyped)(p)
	}
	for _, c := range []struct {
		name    string
		program func(*scripted)
		input   input.Input
		reads   string
	}{
		{"it echoes, and takes pastes", shell(pastesOn, inRead, asTyped), input.Text("echo hi"), "e|c|h|o hi"},
		{"the system shows nothing", shell(pastesOn, unseen, asTyped), input.Text("echo hi"), "e|c|h|o hi"},
		{"the echo is in a box, wrapped and coloured", box(5), input.Text("what? no!"), "w|h|a|t? no!"},
		{"a box gets no file's name whole", box(30), input.Text("see a.png"), "s|e|e| a.pn|g"},
		{"Bubble Tea takes a word for the key of that name", box(30), input.Text("popup or delete it"), "p|o|p|u|p or |d|elete it"},
		{"a control key goes alone", shell(pastesOn, inRead, asTyped), input.Text("echo a\tb"), "e|c|h|o a|\t|b"},
		{"it has readline, with no bracketed paste", readline, input.Text("print(1)"), "p|r|i|nt(1)"},
		{"it may take a read for one key", shell("", inRead, asTyped), input.Text("echo"), "e|c|h|o"},
		{"it shows other text", shell(pastesOn, inRead, masked), input.Text("plums"), "p|l|u|m|s"},
		{"it shows nothing", shell(pastesOn, inRead, func(string) string { return "" }), input.Text("plums"), "p|l|u|m|s"},
		{"a long text is not taken for a paste", shell(pastesOn, inRead, asTyped), input.Text("abc" + long + "e\u0301z"), "a|b|c|" + long + "|e\u0301z"},
		{"a secret", box(30), input.Secret("plums"), "p|l|u|m|s"},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, c.program, func(r *rig) {
				r.send(c.input)
				r.wantReads(strings.Split(c.reads, "|")...)
			})
		})
	}
}

func TestALineAtAKnownPromptGoesAtOnce(t *testing.T) {
	drive(t, shell(pastesOn, onMacOS, asTyped), func(r *rig) {
		r.send(input.Line("false")...)
		before := r.program.age()
		r.send(input.Line("echo hi")...)
		if took := r.program.age() - before; took > 10*ms {
			t.Errorf("the second line took %v", took)
		}
		r.wantReads("f", "a", "l", "se", "\r", "echo hi", "\r")
	})
}

func TestAPromptThatTakesOneKeyAReadGetsEachAlone(t *testing.T) {
	drive(t, shell("", inRead, asTyped), func(r *rig) {
		r.send(input.Line("true")...)
		r.send(input.Line("false")...)
		r.wantReads(strings.Split("true\rfalse\r", "")...)
	})
}

// A line is no proof for the next unless several of its keys have come back from one read, at a plain prompt.
func TestALineStartsKeyByKeyWithoutProof(t *testing.T) {
	inUpdates := func(keys string) string { return beginUpdate + keys + endOfUpdate }
	for _, c := range []struct {
		name    string
		program func(*scripted)
		first   string
		reads   string
	}{
		{"each key went alone", shell(pastesOn, inRead, asTyped), "true", "t|r|u|e"},
		{"it hides the cursor", shell(pastesOn+hideCursor, inRead, asTyped), "false", "f|a|l|se"},
		{"it draws in updates", shell(pastesOn, inRead, inUpdates), "false", "f|a|l|se"},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, c.program, func(r *rig) {
				r.send(input.Line(c.first)...)
				r.send(input.Text("?hi!!"))
				r.wantReads(strings.Split(c.reads+"|\r|?|h|i|!!", "|")...)
			})
		})
	}
}

func TestEnterIsRefusedAfterKeysThatAreLost(t *testing.T) {
	const line = "rm -r /tmp/x/and/all/that/is/below/it"
	dropsLongReads := func(keys string) string { return keys[:1] }
	overruns := func(keys string) string { return strings.Replace(keys, "p/x", "px", 1) }
	for name, program := range map[string]func(*scripted){
		"a prompt takes one key a read": shell(pastesOn, inRead, dropsLongReads),
		"a box does":                    boxThatKeeps(30, dropsLongReads),
		"a serial line loses one key":   shell(pastesOn, inRead, overruns),
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, program, func(r *rig) {
				if err := r.Keyboard.Send(r.ctx, input.Sending{}, input.Line(line)...); !errors.Is(err, echo.ErrLostKeys) {
					t.Errorf("got %v, not echo.ErrLostKeys", err)
				}
				r.send(r.key("Ctrl+U"))
				r.wantReads("r", "m", " ", "-", line[4:], "\x15")
			})
		})
	}
}

// Here the screen lacks the end of the text, although the program has it all.
func TestEnterIsNotRefusedForAnEchoThatIsOnlyDrawnOtherwise(t *testing.T) {
	const line = "one two three four five six seven eight nine ten"
	redraws := func(setUp string, draw func(text string) string) func(*scripted) {
		return func(p *scripted) {
			p.say(pastesOn + setUp + draw(""))
			for text := ""; ; p.say(clearScreen + draw(text)) {
				text += p.read()
			}
		}
	}
	for name, c := range map[string]struct {
		program func(*scripted)
		notice  string
	}{
		"IPython wraps it, with a gutter": {redraws("", func(text string) string {
			if len(text) > 38 {
				text = text[:38] + "\r\n ...: " + text[38:]
			}
			return "> " + text
		}), ""},
		"a field is cropped at the margin": {redraws(hideCursor, func(text string) string { return "> " + text[:min(len(text), 38)] }), "keys may be lost"},
		"vim takes its last keys for a command": {redraws("\x1b[?1049h", func(text string) string {
			if typed, isMapped := strings.CutSuffix(text, " ten"); isMapped {
				return typed
			}
			return "\x1b[5H-- INSERT --\x1b[H" + text
		}), "keys may be lost"},
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, c.program, func(r *rig) {
				r.send(input.Line(line)...)
				r.wantNotice(c.notice)
			})
		})
	}
}

func TestEnterWaitsForAnEchoThatIsSlow(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say(pastesOn + "$ ")
		for {
			keys := p.read()
			if len(keys) > 1 {
				p.spend(3*time.Second, inRead) // the link stalls
				p.discard()
			}
			p.say(keys)
		}
	}, func(r *rig) {
		r.send(input.Line("echo hi")...)
		r.wantReads("e", "c", "h", "o hi", "\r")
	})
}

// fish replaces an abbreviation as it is typed.
func TestEnterFollowsAnEchoThatIsRewritten(t *testing.T) {
	expands := func(keys string) string { return strings.Replace(keys, "g log", "git log", 1) }
	drive(t, shell(pastesOn, inRead, expands), func(r *rig) {
		r.send(slices.Concat(input.Line("false"), input.Line("g log"))...)
		r.wantReads("f", "a", "l", "se", "\r", "g log", "\r")
		r.wantNotice("some keys may be lost")
	})
}

func TestALateEchoIsNotNewText(t *testing.T) {
	for _, c := range []struct {
		name          string
		prompt, later string
		inputs        []input.Input
	}{
		{"one line", "far$ ", "echo DONE; sleep 1", input.Line("echo DONE; sleep 1")},
		{"the second of a paste", "far$ ", "cd\r\n> echo DONE", input.Line("cd\necho DONE")},
		{"after a line that is late too", "far$ ", "cd\r\nfar$ echo DONE", slices.Concat(input.Line("cd"), input.Line("echo DONE"))},
		{"the prompt is late too", "Welcome\r\n", "far$ echo DONE", input.Line("echo DONE")},
		{"the program repeats its input", "Welcome\r\n", "DONE", input.Line("DONE")},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.locked(func() { p.relays = true })
				p.say(c.prompt)
				for typed := ""; !strings.Contains(typed, "DONE") || !strings.HasSuffix(typed, "\r"); {
					typed += p.read()
				}
				for _, key := range c.later {
					p.spend(50*ms, inRead)
					p.say(string(key))
				}
				p.spend(time.Second, inRead)
				p.say("\r\nDONE")
				p.listen()
			}, func(r *rig) {
				r.send(c.inputs...)
				r.must(r.tryExpect("DONE"))
				r.wantText(strings.ReplaceAll(c.prompt+c.later, "\r", "") + "\nDONE")
			})
		})
	}
}

func TestALineThatIsDrawnAfterItsEnterIsNotNewText(t *testing.T) {
	readLine := func(p *scripted) {
		for keys := p.read(); keys != "\r"; keys = p.read() {
			if !strings.ContainsFunc(keys, unicode.IsControl) {
				p.say(keys)
			}
		}
	}
	for name, c := range map[string]struct {
		before func(*scripted)
		inputs func(*rig) []input.Input
	}{
		"it was typed ahead": {func(p *scripted) {
			for range 2 {
				readLine(p)
				p.say("\r\n")
			}
			p.spend(2*time.Second, inRead)
			p.say("$ ")
		}, func(*rig) []input.Input { return slices.Concat(input.Line("sleep"), input.Line("echo DONE")) }},
		"it was recalled": {readLine, func(r *rig) []input.Input { return []input.Input{r.key("Up"), r.key("Enter")} }},
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.locked(func() { p.relays = true })
				p.say(pastesOn + "$ ")
				c.before(p)
				p.say("echo DONE\r\n")
				p.spend(time.Second, inRead)
				p.say("DONE")
				p.listen()
			}, func(r *rig) {
				r.send(c.inputs(r)...)
				r.must(r.tryExpect("DONE"))
				if !strings.HasSuffix(r.text(), "\nDONE") {
					t.Errorf("it was met on the screen %q", r.text())
				}
			})
		})
	}
}

func TestAnEchoThatHasComeBackHidesNoLaterText(t *testing.T) {
	drive(t, func(p *scripted) {
		p.locked(func() { p.relays = true })
		p.say("far$ ")
		for p.read() != "\r" {
		}
		p.say("ready\r\nfar$ ")
		p.read()
		p.say("\r\nServer ready")
		p.listen()
	}, func(r *rig) {
		r.send(input.Line("ready")...)
		r.send(r.key("Enter"))
		r.must(r.tryExpect("ready"))
	})
}

func TestTheReplyOfALocalProgramThatDoesNotEchoIsNewText(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("> ")
		for p.read() != "\r" {
		}
		p.say("hello")
		p.listen()
	}, func(r *rig) {
		r.send(input.Line("hello")...)
		r.must(r.tryExpect("hello"))
	})
}

// Each of these would otherwise be given time to draw on its timer, or to finish its work, after every key.
func TestAKeyThatHasComeBackHoldsUpNoOther(t *testing.T) {
	searching := child.Activity{Known: true, Busy: true, Waiting: child.Yes}
	editor := func(whileIdle child.Activity) func(*scripted) {
		return func(p *scripted) {
			p.say("> ")
			p.say(p.read())
			p.waitAs(whileIdle)
			p.echo()
		}
	}
	for _, c := range []struct {
		name    string
		program func(*scripted)
		inputs  func(*rig) []input.Input
	}{
		{"an event loop echoes", editor(inEventLoop), func(*rig) []input.Input { return []input.Input{input.Text("abcdefghij")} }},
		{"fzf searches in another thread", editor(searching), func(*rig) []input.Input { return []input.Input{input.Text("abcdefghij")} }},
		{"an event loop moves its cursor", editor(inEventLoop), func(r *rig) []input.Input { return slices.Repeat([]input.Input{r.key("Right")}, 10) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, c.program, func(r *rig) {
				r.send(c.inputs(r)...)
				all := r.program.allArrivals()
				if took := all[9].at - all[4].at; took > 10*ms {
					t.Errorf("the last five keys took %v", took)
				}
			})
		})
	}
}

// vim has no guard against pastes on its command line. A box at the cursor may have one.
func TestEnterOnACommandLineNeedsNoPause(t *testing.T) {
	for row, isQuick := range map[string]bool{"5": true, "3": false} {
		drive(t, func(p *scripted) {
			p.say("\x1b[?1049htext")
			line := ""
			for {
				line += p.read()
				p.say("\x1b[H\x1b[" + row + ";1H\x1b[K" + line)
			}
		}, func(r *rig) {
			r.send(input.Line(":wq")...)
			gap := r.sentAt("\r") - r.sentAt("q")
			if wasQuick := gap < 10*ms; wasQuick != isQuick {
				t.Errorf("in row %s, Enter came after %v", row, gap)
			}
		})
	}
}

// fzf has its query in the last row, and shows the matches only some time after it has searched.
func TestEnterAfterASearchWaitsForItsResult(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("\x1b[?1049h\x1b[5H> ")
		for query := p.read(); ; query += p.read() {
			p.compute(20 * ms)
			p.say("\x1b[H\x1b[5H> " + query)
		}
	}, func(r *rig) {
		r.send(input.Line("2999")...)
		all := r.program.allArrivals()
		if gap := all[4].at - all[3].at; gap < 150*ms {
			t.Errorf("Enter came after %v", gap)
		}
	})
}

// After stty -echo, readline still draws its prompt and asks for pastes.
func TestALineGoesAfterTheEchoIsTurnedOff(t *testing.T) {
	sent := ""
	untilOff := func(keys string) string {
		if sent += keys; len(sent) > len("noecho") {
			return ""
		}
		return keys
	}
	drive(t, shell(pastesOn, inRead, untilOff), func(r *rig) {
		r.send(slices.Concat(input.Line("noecho"), input.Line("one"), input.Line("two"))...)
		r.wantNotice("keys may be lost")
		r.wantReads("n", "o", "e", "cho", "\r", "one", "\r", "t", "w", "o", "\r")
	})
}
