package session

import (
	"errors"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/keys"
)

func TestInputWaitsForTheReactionToTheLast(t *testing.T) {
	for _, test := range []struct {
		name  string
		react func(*scripted)
		gap   time.Duration
	}{
		{"draws at once", func(p *scripted) { p.say("drawn") }, 0},
		{"computes and then draws", func(p *scripted) {
			p.compute(700 * ms)
			p.say("drawn")
		}, 700 * ms},
		{"draws and then computes", func(p *scripted) {
			p.say("drawn")
			p.compute(700 * ms)
		}, 700 * ms},
		{"draws and then sleeps", func(p *scripted) {
			p.say("drawn")
			p.spend(700*ms, asleep)
		}, 700 * ms},
		{"waits for a core for longer than it may compute", func(p *scripted) {
			p.say("drawn")
			p.spend(2*maxComputing, running)
		}, 2 * maxComputing},
		{"waits with a synchronized update open", func(p *scripted) {
			p.say(beginUpdate + "half")
			p.spend(700*ms, inRead)
			p.say(endOfUpdate)
		}, 700 * ms},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("menu")
				p.read()
				test.react(p)
				p.listen()
			}, func(r *rig) {
				r.send(r.key("a"), r.key("b"))
				r.wantGap("a", "b", test.gap)
				r.wantReads("a", "b")
				r.wantNotice("")
			})
		})
	}
}

func TestInputWaitsUntilTheLastIsRead(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("menu")
		p.spend(time.Second, inRead) // it looks ready, and leaves its input unread
		p.echo()
	}, func(r *rig) {
		r.send(r.key("a"), r.key("b"))
		r.wantTime("the time of the second key", r.sentAt("b"), time.Second)
		r.wantReads("a", "b")
	})
}

func TestAQueryIsAnsweredBeforeTheNextInput(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("menu")
		p.read()
		p.say("\x1b[6n")
		p.listen()
	}, func(r *rig) {
		r.send(r.key("a"), r.key("b"))
		r.wantReads("a", "\x1b[1;5R", "b")
	})
}

func TestInputGoesAllTheSameAtALimit(t *testing.T) {
	for _, test := range []struct {
		name   string
		work   func(*scripted)
		key    string
		sent   string
		gap    time.Duration
		notice string
	}{
		{"asleep", func(p *scripted) { p.spend(timeLimit, asleep) }, "b", "b", state.MaxReaction, "typed ahead"},
		{"computing", func(p *scripted) { p.compute(timeLimit) }, "b", "b", maxComputing, "typed ahead"},
		{"never given a core", func(p *scripted) { p.spend(timeLimit, running) }, "b", "b", state.MaxStart, "typed ahead"},
		{"turning a spinner", turnSpinner, "b", "b", state.MaxAnimation, ""},
		{"interrupted as it computes", func(p *scripted) { p.compute(timeLimit) }, "Ctrl+C", "\x03", maxBeforeSignal, ""},
		{"interrupted as a spinner turns", turnSpinner, "Escape", escape, state.DialogDelay, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("menu")
				p.read()
				p.say("working")
				test.work(p)
			}, func(r *rig) {
				r.send(r.key("a"), r.key(test.key))
				r.wantGap("a", test.sent, test.gap)
				r.wantNotice(test.notice)
			})
		})
	}
}

func turnSpinner(p *scripted) {
	for {
		p.spend(80*ms, inEventLoop)
		p.say("\r*")
	}
}

func TestALimitIsNotWaitedForTwice(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("working")
		p.spend(timeLimit, asleep)
	}, func(r *rig) {
		r.send(r.key("a"), r.key("b"))
		r.wantGap("a", "b", maxAfterLimit)
		r.wantNotice("typed ahead")
	})
}

func TestTextIsSplitAsAPersonWouldTypeIt(t *testing.T) {
	long := strings.Repeat("x", maxTyped)
	for _, test := range []struct {
		name  string
		mode  child.Discipline
		input input.Input
		reads []string
	}{
		{"key by key", rawMode, input.Text("ok?!"), []string{"o", "k", "?", "!"}},
		{"a character with its accent", rawMode, input.Text("e\u0301日"), []string{"e\u0301", "日"}},
		{"an escape sequence whole", rawMode, input.Text("a\x1b[1;5Cb"), []string{"a", "\x1b[1;5C", "b"}},
		{"line by line in canonical mode", lineMode, input.Text("one\ntwo\n"), []string{"one\n", "two\n"}},
		{"a long text after its first key", rawMode, input.Text("a" + long), []string{"a", long}},
		{"a paste at once", rawMode, input.Paste("ok?!"), []string{keys.PasteStart + "ok?!" + keys.PasteEnd}},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.setMode(test.mode)
				p.say("\x1b[?2004h> ")
				for {
					p.read()
					p.compute(50 * ms)
					p.say(".")
				}
			}, func(r *rig) {
				r.send(test.input)
				r.wantReads(test.reads...)
			})
		})
	}
}

func TestTypeDelayFollowsEachCharacter(t *testing.T) {
	drive(t, func(p *scripted) {
		p.setMode(lineMode)
		p.say("> ")
		p.echo()
	}, func(r *rig) {
		r.must(r.Keyboard.Send(r.ctx, input.Sending{TypeDelay: 400 * ms}, input.Text("abc")))
		r.wantGap("a", "b", 400*ms)
		r.wantGap("b", "c", 400*ms)
	})
}

func TestEnterIsNotHeldBackWithoutNeed(t *testing.T) {
	for _, test := range []struct {
		name string
		draw string // before each key
		how  input.Sending
		gap  time.Duration
	}{
		{"a line editor needs no pause", "", input.Sending{}, 0},
		{"nor does a program that is known not to", clearScreen, input.Sending{SkipPauses: true}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("> ")
				for {
					p.say(test.draw + p.read())
				}
			}, func(r *rig) {
				r.must(r.Keyboard.Send(r.ctx, test.how, input.Line("hi")...))
				r.wantGap("i", "\r", test.gap)
			})
		})
	}
}

func TestASecretWaitsForEchoToGoOff(t *testing.T) {
	for _, test := range []struct {
		name    string
		input   input.Input
		echoFor time.Duration
		sentAt  time.Duration
	}{
		{"echo goes off late", input.Secret("plum"), 400 * ms, 400 * ms},
		{"echo stays on", input.Secret("plum"), timeLimit, state.UnsureDelay + echo.ShortTimeout},
		{"other text does not wait", input.Text("plum"), 400 * ms, state.Tick},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.setMode(lineMode)
				p.say("Password: ")
				p.spend(test.echoFor, inRead)
				p.setMode(noEcho)
				p.listen()
			}, func(r *rig) {
				r.send(test.input)
				r.wantTime("the time of the input", r.sentAt("plum"), test.sentAt)
			})
		})
	}
}

func TestAConditionIsCheckedAsTheInputGoes(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("Delete?")
		p.compute(300 * ms)
		p.say(clearScreen + "Format the disk?")
		p.listen()
	}, func(r *rig) {
		r.wait("Delete?")
		question := r.pattern("Delete?")
		if err := r.Keyboard.Send(r.ctx, input.Sending{Only: &question}, input.Text("y")); !errors.Is(err, input.ErrNotShown) {
			r.t.Errorf("got %v, not input.ErrNotShown", err)
		}
		r.wantReads()
	})
}

func TestInputFailsWhenTheProgramEndsFirst(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("menu")
		p.read()
		p.compute(100 * ms)
	}, func(r *rig) {
		if err := r.Keyboard.Send(r.ctx, input.Sending{}, input.Text("ab")); !errors.Is(err, live.ErrEnded) {
			r.t.Errorf("got %v, not live.ErrEnded", err)
		}
		r.wantReads("a")
	})
}
