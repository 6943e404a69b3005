package session

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/term"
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
func box(width int) func(*scripted) {
	return func(p *scripted) {
		p.say(pastesOn + hideCursor + "│ │")
		text := ""
		for {
			text += p.read()
			p.say(clearScreen)
			for row := range slices.Chunk([]byte(text), width) {
				p.say("│ \x1b[32m" + string(row) + "\x1b[m │\r\n")
			}
		}
	}
}

func TestTextGoesTogetherOnlyWithProof(t *testing.T) {
	masked := func(keys string) string { return strings.Repeat("*", len(keys)) }
	readline := func(p *scripted) {
		p.setMode(child.Discipline{Raw: true, HasLineEditor: true})
		shell("", inRead, asTyped)(p)
	}
	for _, c := range []struct {
		name    string
		program func(*scripted)
		input   Input
		reads   string
	}{
		{"it echoes, and takes pastes", shell(pastesOn, inRead, asTyped), Text("echo hi"), "e|c|h|o hi"},
		{"the system shows nothing", shell(pastesOn, unseen, asTyped), Text("echo hi"), "e|c|h|o hi"},
		{"the echo is in a box, wrapped and coloured", box(5), Text("what? no!"), "w|h|a|t? no!"},
		{"a box gets no file's name whole", box(30), Text("see a.png"), "s|e|e| a.pn|g"},
		{"a control key goes alone", shell(pastesOn, inRead, asTyped), Text("echo a\tb"), "e|c|h|o a|\t|b"},
		{"it has readline, with no bracketed paste", readline, Text("print(1)"), "p|r|i|nt(1)"},
		{"it may take a read for one key", shell("", inRead, asTyped), Text("echo"), "e|c|h|o"},
		{"it shows other text", shell(pastesOn, inRead, masked), Text("plums"), "p|l|u|m|s"},
		{"it shows nothing", shell(pastesOn, inRead, func(string) string { return "" }), Text("plums"), "p|l|u|m|s"},
		{"a secret", shell(pastesOn, inRead, asTyped), Secret("plums"), "p|l|u|m|s"},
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
		r.send(Line("true")...)
		before := r.program.age()
		r.send(Line("echo hi")...)
		if took := r.program.age() - before; took > 10*ms {
			t.Errorf("the second line took %v", took)
		}
		r.wantReads("t", "r", "u", "e", "\r", "echo hi", "\r")
	})
}

func TestAPromptThatTakesOneKeyAReadGetsEachAlone(t *testing.T) {
	drive(t, shell("", inRead, asTyped), func(r *rig) {
		r.send(Line("true")...)
		r.send(Line("false")...)
		r.wantReads(strings.Split("true\rfalse\r", "")...)
	})
}

func TestEnterIsRefusedAfterKeysThatAreLost(t *testing.T) {
	dropsLongReads := func(keys string) string { return keys[:1] }
	drive(t, shell(pastesOn, inRead, dropsLongReads), func(r *rig) {
		if err := r.Send(r.ctx, Sending{}, Line("rm -r /tmp/x")...); !errors.Is(err, ErrNotEchoed) {
			t.Errorf("got %v, not ErrNotEchoed", err)
		}
		r.send(r.key("Ctrl+U"))
		r.wantReads("r", "m", " ", "-", "r /tmp/x", "\x15")
	})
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
		r.send(Line("echo hi")...)
		r.wantReads("e", "c", "h", "o hi", "\r")
	})
}

// fish replaces an abbreviation as it is typed.
func TestEnterFollowsAnEchoThatIsRewritten(t *testing.T) {
	expands := func(keys string) string { return strings.Replace(keys, " main", "\r$ git checkout main", 1) }
	drive(t, shell(pastesOn, inRead, expands), func(r *rig) {
		r.send(Line("gco main")...)
		r.wantReads("g", "c", "o", " main", "\r")
	})
}

func TestALateEchoIsNotNewText(t *testing.T) {
	const command = "echo DONE; sleep 1"
	drive(t, func(p *scripted) {
		p.say("far$ ")
		for p.read() != "\r" {
		}
		for _, key := range command {
			p.spend(50*ms, inRead)
			p.say(string(key))
		}
		p.spend(time.Second, inRead)
		p.say("\r\nDONE")
		p.listen()
	}, func(r *rig) {
		r.send(Line(command)...)
		r.must(r.tryExpect("DONE"))
		r.wantText("far$ " + command + "\nDONE")
	})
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
			r.send(Line(":wq")...)
			if gap := r.sentAt("\r") - r.sentAt("q"); gap < 10*ms != isQuick {
				t.Errorf("in row %s, Enter came after %v", row, gap)
			}
		})
	}
}

func TestLooksReady(t *testing.T) {
	for before, want := range map[string]bool{
		"far$ ": true, "host% ": true, "Password:": true, "switch>": true,
		"": false, "  ": false, "Copying... ": false, "Copying…": false, "[==>  ] 42%": false, "(42%) ": false,
	} {
		if looksReady(false, term.Modes{}, before) != want {
			t.Errorf("%q: got %t", before, !want)
		}
	}
	if !looksReady(true, term.Modes{}, "") || !looksReady(false, term.Modes{BracketedPaste: true}, "") {
		t.Error("a full-screen program or a line editor is taken to be at work")
	}
}

// After stty -echo, readline still draws its prompt and asks for pastes.
func TestALineGoesAfterTheEchoIsTurnedOff(t *testing.T) {
	sent := ""
	untilOff := func(keys string) string {
		if sent += keys; len(sent) > len("stty") {
			return ""
		}
		return keys
	}
	drive(t, shell(pastesOn, inRead, untilOff), func(r *rig) {
		r.send(slices.Concat(Line("stty"), Line("one"), Line("two"))...)
		r.wantReads("s", "t", "t", "y", "\r", "one", "\r", "t", "w", "o", "\r")
	})
}

func TestSilenceBehindARelayEndsOnlyAtAPrompt(t *testing.T) {
	for name, waitsAs := range map[string]child.Activity{"ssh": inRead, "sudo, which is hidden": unseen} {
		t.Run(name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.locked(func() { p.relays = waitsAs.Known })
				p.waitAs(waitsAs)
				p.say("start\r\n")
				p.spend(20*time.Second, waitsAs)
				p.say("far$ ")
				p.listen()
			}, func(r *rig) {
				_, err := r.AwaitTurnEnd(r.ctx, time.Second)
				r.must(err)
				r.wantText("start\nfar$")
			})
		})
	}
}
