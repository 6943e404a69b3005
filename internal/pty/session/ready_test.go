package session

import (
	"testing"
	"time"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
)

func TestFirstInputWaitsLongerTheLessIsKnown(t *testing.T) {
	const loading = 4 * time.Second
	for _, test := range []struct {
		name    string
		mode    child.Discipline
		prompt  string
		waitsAs child.Activity
		calm    time.Duration
	}{
		{"reads at a prompt", rawMode, "> ", inRead, state.Tick},
		{"reads a line with no prompt", lineMode, "", inRead, state.Tick},
		{"has drawn in an event loop", rawMode, "> ", inEventLoop, 100 * ms},
		{"has drawn on macOS", rawMode, "> ", onMacOS, 100 * ms},
		{"has drawn in canonical mode on macOS", lineMode, "> ", onMacOS, 300 * ms},
		{"is blank in raw mode", rawMode, "", inRead, 500 * ms},
		{"is blank and cannot be seen", rawMode, "", unseen, 2 * time.Second},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.setMode(test.mode)
				p.waitAs(test.waitsAs)
				p.compute(loading)
				p.say("\x1b[m" + test.prompt)
				p.listen()
			}, func(r *rig) {
				r.send(input.Text("a"))
				r.wantAge(loading + test.calm)
				r.wantNotice("")
			})
		})
	}
}

func TestAMetWaitDoesNotMakeABusyProgramReady(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("Name: ")
		p.compute(800 * ms)
		p.listen()
	}, func(r *rig) {
		r.wait("Name:")
		if !r.program.Activity().Busy {
			r.t.Error("the wait was not met while the program was busy")
		}
		r.send(input.Text("a"))
		r.wantAge(800 * ms)
	})
}

func TestAMetWaitEndsStartUp(t *testing.T) {
	drive(t, func(p *scripted) {
		p.setMode(lineMode)
		p.waitAs(onMacOS)
		p.say("Name: ")
		p.listen()
	}, func(r *rig) {
		r.wait("Name:")
		r.send(input.Text("a"))
		r.wantAge(state.UnsureDelay) // and not 300 * ms
	})
}

func TestAWorkingProgramIsNotIdle(t *testing.T) {
	const work = 10 * time.Second
	for name, doWork := range map[string]func(*scripted){
		"computing": func(p *scripted) { p.compute(work) },
		"sleeping":  func(p *scripted) { p.spend(work, asleep) },
		"in canonical mode": func(p *scripted) {
			p.setMode(lineMode)
			p.spend(work, inRead) // as ssh without -t
			p.setMode(rawMode)
		},
		"in an event loop": func(p *scripted) {
			p.say("...")
			p.spend(work, inEventLoop)
		},
		"reporting work": func(p *scripted) {
			p.say(report("working"))
			p.spend(work, inEventLoop)
			p.say(report("clear"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("started")
				doWork(p)
				p.say("\r\x1b[Kfinished\r\n$ ")
				p.listen()
			}, func(r *rig) {
				silent, err := wait.End(r.ctx, r.Terminal, false, -1)
				r.must(err)
				r.wantAge(work + state.DefaultIdle)
				r.wantText("finished\n$")
				if silent == nil {
					r.t.Error("silence was taken for a report")
				}
			})
		})
	}
}

func report(state string) string { return "\x1b]7501;state=" + state + "\x1b\\" }

func TestAReportEndsTheTurnOnceItIsDrawn(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say(report("working"))
		p.spend(time.Second, inEventLoop)
		p.say(report("done"))
		p.spend(100*ms, inEventLoop) // until its next frame
		p.say("the answer")
		p.listen()
	}, func(r *rig) {
		silent, err := wait.End(r.ctx, r.Terminal, false, -1)
		r.must(err)
		r.wantAge(time.Second + 100*ms + state.Tick)
		r.wantText("the answer")
		if silent != nil {
			r.t.Error("the report was missed")
		}
	})
}

// A slowReader takes that long over each write.
type slowReader time.Duration

func (d slowReader) Write(data []byte) (int, error) {
	time.Sleep(time.Duration(d))
	return len(data), nil
}

func TestTimeInWhichWeHoldTheProgramUpDoesNotCount(t *testing.T) {
	const held, quiet = 5 * time.Second, time.Second
	for name, wait := range map[string]func(*rig) error{
		"silence":   func(r *rig) error { return wait.Silence(r.ctx, r.Terminal, quiet) },
		"stability": func(r *rig) error { return wait.Stable(r.ctx, r.Terminal, quiet, golden.Masks{}) },
	} {
		t.Run(name, func(t *testing.T) {
			driveWith(t, Options{Output: slowReader(held)}, func(p *scripted) {
				p.say("one")
				p.say(" two")
				p.listen()
			}, func(r *rig) {
				r.wait("one")
				r.must(wait(r))
				r.wantAge(2*held + quiet)
				r.wantText("one two")
			})
		})
	}
}
