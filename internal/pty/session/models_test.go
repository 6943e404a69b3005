package session

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

// Each test here plays a habit of real programs, with the time that they take, and checks
// what the program makes of its input. So it fails if a delay in timing.go is too short.

// discard throws away what has been typed, as tcflush does.
func (p *scripted) discard() { p.locked(func() { p.input = "" }) }

// afterKey plays a program that has drawn, and reads one key before it goes on.
func afterKey(waitsAs child.Activity, then func(*scripted)) func(*scripted) {
	return func(p *scripted) {
		p.waitAs(waitsAs)
		p.say("menu")
		p.read()
		then(p)
		p.listen()
	}
}

// deafFor draws, and discards what is typed in the time that follows.
func deafFor(d time.Duration, state child.Activity) func(*scripted) {
	return func(p *scripted) {
		p.say("drawn")
		p.spend(d, state)
		p.discard()
	}
}

// deafWhileSpinning draws a spinner for that long, and then discards what has been typed.
func deafWhileSpinning(d time.Duration, state child.Activity) func(*scripted) {
	const tick = 8 * ms
	return func(p *scripted) {
		for range d / tick {
			p.spend(tick, state)
			p.say("\r*")
		}
		p.discard()
	}
}

func TestNoKeyIsDiscarded(t *testing.T) {
	computesInAThread := child.Activity{Known: true, Busy: true, Waiting: child.Yes}
	for name, program := range map[string]func(*scripted){
		"a dialog ignores keys as it opens":   afterKey(inEventLoop, deafFor(150*ms, inEventLoop)),
		"macOS hides a sleep before the read": afterKey(onMacOS, deafFor(40*ms, onMacOS)),
		"it sleeps after a command":           afterKey(inRead, deafFor(2*time.Second, asleep)),
		"it waits for a core":                 afterKey(inRead, deafFor(20*time.Second, running)),
		"a spinner turns":                     afterKey(inEventLoop, deafWhileSpinning(1500*ms, inEventLoop)),
		"another thread loads":                afterKey(inRead, deafFor(700*ms, computesInAThread)),
		"it computes": afterKey(inRead, func(p *scripted) {
			p.compute(4 * time.Second)
			p.discard()
		}),
		"ssh has the echo after a round trip": afterKey(inRead, func(p *scripted) {
			p.spend(20*ms, inRead)
			p.discard()
			p.say("a")
		}),
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, program, func(r *rig) {
				r.send(r.key("a"), r.key("b"))
				r.wantReads("a", "b")
			})
		})
	}
}

// Gemini CLI takes a key that comes before the last is drawn as if its box were empty.
func TestAKeyWaitsForTheNextTick(t *testing.T) {
	for name, c := range map[string]struct {
		waitsAs child.Activity
		tick    time.Duration
	}{"an event loop": {inEventLoop, 8 * ms}, "macOS": {onMacOS, 1500 * time.Microsecond}} {
		t.Run(name, func(t *testing.T) {
			drive(t, afterKey(c.waitsAs, deafFor(c.tick, c.waitsAs)), func(r *rig) {
				r.send(input.Text("ab"))
				r.wantReads("a", "b")
			})
		})
	}
}

func TestTheFirstKeyIsNotDiscarded(t *testing.T) {
	for _, c := range []struct {
		name    string
		mode    child.Discipline
		drawn   string
		looksAs child.Activity
		setUp   time.Duration
	}{
		{"it asks the terminal something", rawMode, "> ", inRead, 6 * ms},
		{"it has drawn, and sets up its keys", rawMode, "> ", inEventLoop, 70 * ms},
		{"it sleeps after a banner", lineMode, "Welcome", onMacOS, 200 * ms},
		{"it waits for its server with a blank screen", rawMode, "", inEventLoop, 400 * ms},
		{"it loads where nothing can be seen", lineMode, "", unseen, 1500 * ms},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.setMode(c.mode)
				p.say("\x1b[m" + c.drawn)
				p.spend(c.setUp, c.looksAs)
				p.discard()
				p.listen()
			}, func(r *rig) {
				r.send(r.key("a"))
				r.wantReads("a")
			})
		})
	}
}

// joining plays a program that takes what follows the text within the window for a part of it.
func joining(text string, window time.Duration, waitsAs child.Activity, keys *[]string) func(*scripted) {
	return func(p *scripted) {
		p.waitAs(waitsAs)
		p.say("editor")
		var joinsUntil time.Time
		for {
			key := p.read()
			if time.Now().Before(joinsUntil) {
				key = "joined " + key
			}
			if key == text {
				joinsUntil = time.Now().Add(window)
			}
			p.locked(func() { *keys = append(*keys, key) })
			p.say(clearScreen + "drawn")
		}
	}
}

func TestKeysThatBelongApartStayApart(t *testing.T) {
	for _, c := range []struct {
		name        string
		first, next string
		window      time.Duration
		waitsAs     child.Activity
	}{
		{"vim's ttimeoutlen is 100", escape, "x", 100 * ms, inRead},
		{"Node's readline waits 500 ms for the rest of a sequence", escape, "x", 500 * ms, inEventLoop},
		{"and does so on macOS", escape, "x", 500 * ms, onMacOS},
		{"Codex takes an early Enter for a part of a paste", "i", "\r", 200 * ms, inEventLoop},
	} {
		t.Run(c.name, func(t *testing.T) {
			var keys []string
			drive(t, joining(c.first, c.window, c.waitsAs, &keys), func(r *rig) {
				r.send(input.Text(c.first), input.Text(c.next))
				r.wantReads(c.first, c.next)
				r.program.locked(func() {
					if !slices.Equal(keys, []string{c.first, c.next}) {
						t.Errorf("the program got %q", keys)
					}
				})
			})
		})
	}
}

// A script prints its question, and only then runs stty -echo, which is slow to start on a busy machine.
func TestASecretIsNotEchoed(t *testing.T) {
	drive(t, func(p *scripted) {
		p.setMode(lineMode)
		p.say("Password: ")
		p.spend(700*ms, inRead)
		p.say(p.takeInput())
		p.setMode(noEcho)
		p.listen()
	}, func(r *rig) {
		r.send(input.Secret("plum"))
		r.wantReads("plum")
		r.wantText("Password:")
	})
}

// Behind ssh, the same script's terminal is out of sight.
func TestASecretIsNotEchoedBehindARelay(t *testing.T) {
	drive(t, func(p *scripted) {
		p.locked(func() { p.relays = true })
		p.say("Password: ")
		p.spend(700*ms, inRead)
		p.say(p.takeInput())
		p.listen()
	}, func(r *rig) {
		r.send(input.Secret("plum"))
		r.wantReads("p", "l", "u", "m")
		r.wantText("Password:")
	})
}

func TestTheScreenThatGoesWithAReportIsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		name, state string
		then        func(*scripted)
	}{
		{"it draws with its next frame", "done", func(p *scripted) { p.spend(180*ms, inEventLoop) }},
		{"it draws in two writes", "done", func(p *scripted) {
			p.say("half")
			p.spend(7*ms, inEventLoop)
		}},
		{"it closes a dialog by itself", "blocked", func(p *scripted) {
			p.say("dialog")
			p.spend(150*ms, inRead)
		}},
		{"Claude Code holds a dialog back after a key", "blocked", func(p *scripted) {
			p.say("old")
			p.spend(1400*ms, inEventLoop)
		}},
		{"it draws a long answer", "done", deafWhileSpinning(2*time.Second, inEventLoop)},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, afterKey(inRead, func(p *scripted) {
				p.say(report(c.state))
				c.then(p)
				p.say(clearScreen + "whole")
			}), func(r *rig) {
				r.send(r.key("Enter"))
				_, err := wait.Status(r.ctx, r.Terminal, []screen.State{screen.State(c.state)})
				r.must(err)
				r.wantText("whole")
			})
		})
	}
}

func title(text string) string { return "\x1b]0;" + text + "\a" }

func TestATitleFromBeforeDoesNotMeetAWait(t *testing.T) {
	// Gemini CLI takes a moment to say that it works.
	work := func(p *scripted) {
		p.spend(400*ms, inEventLoop)
		p.say(title("Working"))
		p.spend(5*time.Second, inEventLoop)
		p.say(clearScreen + "answer" + title("Ready"))
		p.listen()
	}
	waitFor := func(r *rig, titles string) {
		for wanted := range strings.FieldsSeq(titles) {
			_, err := wait.Title(r.ctx, r.Terminal, regexp.MustCompile(wanted))
			r.must(err)
		}
		r.wantText("answer")
	}
	t.Run("before the input", func(t *testing.T) {
		drive(t, func(p *scripted) {
			p.say("> " + title("Ready"))
			p.read()
			work(p)
		}, func(r *rig) {
			r.send(r.key("Enter"))
			waitFor(r, "Ready")
		})
	})
	t.Run("before the title that met the last wait", func(t *testing.T) {
		drive(t, func(p *scripted) {
			p.say(title("Ready"))
			work(p)
		}, func(r *rig) { waitFor(r, "Working Ready") })
	})
}

// Textual and lazygit lay themselves out anew before they draw.
func TestALookAfterAResizeHasTheNewLayout(t *testing.T) {
	resized := make(chan struct{}, 1)
	drive(t, func(p *scripted) {
		p.say("wide")
		for len(resized) == 0 {
			p.spend(ms, inRead)
		}
		p.compute(150 * ms)
		p.say(clearScreen + "narrow")
		p.listen()
	}, func(r *rig) {
		r.wait("wide")
		r.must(r.Terminal.Resize(screen.Size{Rows: 5, Cols: 20}))
		resized <- struct{}{}
		wait.Reaction(r.ctx, r.Terminal)
		r.wantText("narrow")
	})
}

func TestAnAccountHasWhatHeldAnInputLongest(t *testing.T) {
	drive(t, afterKey(inRead, func(p *scripted) {
		p.compute(100 * ms)
		p.spend(time.Second, asleep)
	}), func(r *rig) {
		ctx, account := live.WithAccount(r.ctx)
		r.must(r.Keyboard.Send(ctx, input.Sending{}, r.key("a"), r.key("b")))
		why := account.Why()
		if why.Reason != "the program waits for its terminal" || !strings.Contains(why.WaitedFor, "something other than its terminal") {
			t.Errorf("got %+v", why)
		}
	})
}
