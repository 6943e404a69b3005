package session

import (
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

func TestNewTextIsWhatWasWrittenSinceTheInput(t *testing.T) {
	const before = "BUILD OK\r\n> one\r\n  two"
	for _, test := range []struct {
		name     string
		reaction string
		isNew    bool
	}{
		{"printed once more", "\r\nBUILD OK\r\n", true},
		{"printed and scrolled off", "\r\nBUILD OK\r\n1\r\n2\r\n3\r\n4\r\n5\r\n6", true},
		{"left where it was", "\r\nmore", false},
		{"scrolled off", "\r\n1\r\n2\r\n3\r\n4\r\n5\r\n6", false},
		{"repainted", clearScreen + "BUILD OK\r\n  one\r\n> two", false},
		{"back from behind a pager", "\x1b[?1049hpage\x1b[?1049l", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say(before)
				p.read()
				p.say(test.reaction)
				p.listen()
			}, func(r *rig) {
				r.send(input.Text("a"))
				time.Sleep(time.Second) // a wait that comes late sees the same
				err := r.tryExpect("BUILD OK")
				if test.isNew {
					r.must(err)
				} else {
					r.wantTimeout(err)
				}
			})
		})
	}
}

func TestTheMarkIsSetWhenTheInputGoes(t *testing.T) {
	drive(t, func(p *scripted) {
		p.compute(time.Second)
		p.say("ready\r\n") // after the call of Send, and before its write
		p.listen()
	}, func(r *rig) {
		r.send(input.Text("a"))
		r.wantTimeout(r.tryExpect("ready"))
	})
}

func TestTheMarkOfATextIsBeforeItsFirstKey(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("> ")
		p.read()
		p.say("searching ")
		p.echo()
	}, func(r *rig) {
		r.send(input.Text("/word"))
		r.must(r.tryExpect("searching"))
	})
}

func TestAResizeMakesTextOld(t *testing.T) {
	for name, size := range map[string]screen.Size{
		"pushed off the screen": {Rows: 2, Cols: 40},
		"rewrapped":             {Rows: 5, Cols: 6},
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("BUILD OK\r\n1\r\n2\r\nend")
				p.listen()
			}, func(r *rig) {
				r.must(r.tryExpect("BUILD OK"))
				r.must(r.Terminal.Resize(size))
				r.wantTimeout(r.tryExpect("BUILD OK"))
			})
		})
	}
}

func TestTheSamePromptIsNewOnceTheProgramWaitsThere(t *testing.T) {
	const work = 700 * ms
	for _, test := range []struct {
		name    string
		waitsAs child.Activity
		calm    time.Duration
	}{
		{"in a read", inRead, 0},
		{"on macOS", onMacOS, state.UnsureDelay},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.waitAs(test.waitsAs)
				p.say("page 1\r\n--More--")
				p.read()
				p.say(clearScreen + "page 2\r\n--More--")
				p.compute(work)
				p.listen()
			}, func(r *rig) {
				r.send(r.key("Space"))
				r.must(r.tryExpect("--More--"))
				r.wantTime("the wait", r.program.age()-r.sentAt(" "), work+test.calm)
				r.wantText("page 2\n--More--")
			})
		})
	}
}

func TestTextThatHasBeenSeenToGoIsNewWhenItReturns(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("Saved\r\n")
		p.read()
		p.say(clearScreen + "Writing\r\n")
		p.spend(time.Second, asleep)
		p.say(clearScreen + "Saved\r\n")
		p.listen()
	}, func(r *rig) {
		r.send(input.Text("s"))
		r.must(r.tryExpect("Saved"))
		r.wantTime("the wait", r.program.age()-r.sentAt("s"), time.Second+live.FramePause)
	})
}

func TestAStatusFromBeforeTheInputIsOld(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say(report("done") + "first")
		p.read()
		p.spend(time.Second, inEventLoop)
		p.say(report("done") + " second")
		p.listen()
	}, func(r *rig) {
		r.send(input.Text("a"))
		_, err := wait.Status(r.ctx, r.Terminal, []screen.State{screen.Done})
		r.must(err)
		r.wantText("first second")
	})
}

// A rule of ptyrepl types while its command waits for the prompt. The race detector watches this.
func TestAwaitPromptWhileAnotherTypes(t *testing.T) {
	drive(t, func(p *scripted) {
		for p.read() != "." {
		}
		p.say("> ")
		p.listen()
	}, func(r *rig) {
		typed := make(chan error)
		go func() { typed <- r.Keyboard.Send(r.ctx, input.Sending{}, input.Text("abcdefgh.")) }()
		for at := (state.Snapshot{}); at.Before != "> "; {
			var err error
			at, err = wait.Prompt(r.ctx, r.Terminal, func(state.Snapshot) string { return "any will do" })
			r.must(err)
			time.Sleep(ms)
		}
		r.must(<-typed)
		r.wantText(">")
	})
}

func TestTextThatHasBeenOverwrittenIsNewWhenItReturnsAtOnce(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("Saved\r\nmenu")
		p.read()
		p.say("\x1b[HWriting")
		p.spend(state.Flicker/2, asleep)
		p.say("\x1b[HSaved  \x1b[2;5H")
		p.listen()
	}, func(r *rig) {
		r.send(input.Text("s"))
		r.must(r.tryExpect("Saved"))
	})
}
