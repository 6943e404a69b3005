package session

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/wait"
)

func mustRegexp(t testing.TB, expr string) match.Pattern {
	t.Helper()
	pattern, err := match.Regexp(expr)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func failOn(pattern match.Pattern) Options {
	return Options{Triggers: []live.Trigger{{Pattern: pattern, Fatal: true}}}
}

// cutWrites are ways in which the line "test_12 ok" comes in two reads.
var cutWrites = map[string]func(*scripted){
	"the rest is waiting": func(p *scripted) {
		p.say("test_1")
		p.say("2 ok\r\n")
	},
	"the rest is in colour": func(p *scripted) {
		p.say("test_12")
		p.say("\x1b[32m\x1b[K ok\r\n")
	},
	"the writer waits for a core": func(p *scripted) {
		p.say("test_1")
		p.spend(500*ms, running)
		p.say("2 ok\r\n")
	},
}

func TestTheEndOfAReadIsNotTheEndOfALine(t *testing.T) {
	halfALine := mustRegexp(t, `^test_\d+$`)
	for name, write := range cutWrites {
		t.Run(name, func(t *testing.T) {
			driveWith(t, failOn(halfALine), write, func(r *rig) {
				if m, err := wait.Text(r.ctx, r.Terminal, halfALine, 0); !errors.Is(err, live.ErrEnded) {
					r.t.Errorf("a wait got %q, %v", m.Text, err)
				}
				if _, raised := r.Terminal.FatalTrigger(); raised {
					r.t.Error("the alert was raised")
				}
			})
		})
	}
}

func TestAMatchIsNotCutShortByARead(t *testing.T) {
	for name, write := range cutWrites {
		t.Run(name, func(t *testing.T) {
			drive(t, write, func(r *rig) {
				m, err := wait.NewText(r.ctx, r.Terminal, mustRegexp(t, `test_.*`))
				if err != nil || m.Text != "test_12 ok" {
					r.t.Errorf("got %q, %v", m.Text, err)
				}
			})
		})
	}
}

func TestALineWithoutAnEndMeetsAWait(t *testing.T) {
	for _, test := range []struct {
		name   string
		script func(*scripted)
		within time.Duration
	}{
		{"at a prompt", func(p *scripted) { p.say("n=1"); p.listen() }, 2 * ms},
		{"when the program ends", func(p *scripted) { p.say("n=1") }, 2 * ms},
		{"while it computes", func(p *scripted) { p.say("n=1"); p.compute(time.Second) }, 20 * ms},
		{"while it counts in place", func(p *scripted) {
			for n := range 1000 {
				p.say(fmt.Sprint("\rn=", n))
				p.compute(ms)
			}
		}, 2 * ms},
		{"while it repaints", func(p *scripted) {
			for n := range 1000 {
				p.say(fmt.Sprint(clearScreen, "n=", n))
				p.compute(ms)
			}
		}, 110 * ms},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("ready\r\n")
				p.spend(time.Second, asleep)
				test.script(p)
			}, func(r *rig) {
				_, err := wait.Text(r.ctx, r.Terminal, mustRegexp(t, `n=\d+$`), 0)
				r.must(err)
				if age := r.program.age() - time.Second; age > test.within {
					r.t.Errorf("it took %v", age)
				}
			})
		})
	}
}

func TestAWaitForNewTextGetsEachMatchThatWasHeldBack(t *testing.T) {
	drive(t, func(p *scripted) {
		for {
			p.say("\r\n> ")
			p.compute(ms)
			p.read()
			p.spend(10*ms, asleep)
		}
	}, func(r *rig) {
		for range 30 { // watchers are shown a frame in no fixed order
			_, err := wait.NewText(r.ctx, r.Terminal, mustRegexp(t, `^> $`))
			r.must(err)
			r.must(r.ctx.Err())
			r.send(r.key("Enter"))
		}
	})
}

func TestOneLookFindsAnOldLineWithoutAnEnd(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("n=1")
		p.compute(2 * time.Second)
	}, func(r *rig) {
		r.must(r.Terminal.Sleep(r.ctx, time.Second))
		ctx, cancel := context.WithTimeout(r.ctx, 0)
		defer cancel()
		_, err := wait.Text(ctx, r.Terminal, mustRegexp(t, `n=\d+$`), 0)
		r.must(err)
	})
}
