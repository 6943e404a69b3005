package session

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
)

func TestAWaitSeesAFrameWhenItIsWhole(t *testing.T) {
	for _, test := range []struct {
		name  string
		draw  func(*scripted)
		whole time.Duration
		text  string
	}{
		{"added text at once", func(p *scripted) { p.say(" new") }, 0, "old new"},
		{"a synchronized update at its end", func(p *scripted) {
			p.say(beginUpdate + clearScreen + "new")
			p.spend(time.Second, asleep)
			p.say(" frame" + endOfUpdate)
		}, time.Second, "new frame"},
		{"an update that is left open at a limit", func(p *scripted) {
			p.say(beginUpdate + clearScreen + "new")
		}, maxUpdate, "new"},
		{"a repaint when it pauses", func(p *scripted) {
			p.say(clearScreen + "new")
			p.spend(3*ms, asleep)
			p.say(" frame")
		}, 3*ms + live.FramePause, "new frame"},
		{"but not while it waits for a core", func(p *scripted) {
			p.say(clearScreen + "new")
			p.spend(502*ms, running)
			p.say(" frame")
		}, 502*ms + live.FramePause, "new frame"},
		{"half a sequence when the rest comes", func(p *scripted) {
			p.say(" new\x1b[3")
			p.spend(60*ms, asleep)
			p.say("1m frame")
		}, 60 * ms, "old new frame"},
	} {
		t.Run(test.name, func(t *testing.T) {
			drive(t, func(p *scripted) {
				p.say("old")
				p.read()
				test.draw(p)
				p.listen()
			}, func(r *rig) {
				r.send(input.Text("a"))
				r.wait("new")
				r.wantTime("the wait", r.program.age()-r.sentAt("a"), test.whole)
				r.wantText(test.text)
			})
		})
	}
}

func TestTextThatIsInNoWholeFrameMeetsNoWait(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say(beginUpdate + "draft")
		p.spend(time.Second, asleep)
		p.say(clearScreen + "final" + endOfUpdate)
		p.listen()
	}, func(r *rig) {
		r.wantTimeout(r.tryWait("draft"))
	})
}

func TestEachUpdateInOneWriteIsAFrame(t *testing.T) {
	drive(t, func(p *scripted) {
		p.spend(time.Second, asleep)
		p.say(update("first") + update("second") + update("third"))
		p.listen()
	}, func(r *rig) {
		r.must(wait.Cut(r.ctx, r.Terminal, r.pattern("second"), 0))
		r.wantText("second")
	})
}

func update(text string) string { return beginUpdate + clearScreen + text + endOfUpdate }

func TestTheLastFrameIsSeenThoughItIsNotWhole(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say(beginUpdate + "crashed")
	}, func(r *rig) {
		r.wait("crashed")
		if err := r.tryWait("never"); !errors.Is(err, live.ErrEnded) {
			r.t.Errorf("got %v, not live.ErrEnded", err)
		}
		r.wantAge(0)
	})
}

// neverRest repaints a counter, with no pause that would end a frame.
func neverRest(p *scripted) {
	for count := 0; ; count++ {
		p.say(fmt.Sprint(clearScreen, "count ", count))
		p.compute(ms)
	}
}

func TestAScreenThatNeverRests(t *testing.T) {
	t.Run("meets a wait", func(t *testing.T) {
		drive(t, neverRest, func(r *rig) {
			time.Sleep(10 * ms)
			r.wait("count")
			r.wantAge(state.MaxRepaint)
		})
	})
	t.Run("meets a wait that has time for one look", func(t *testing.T) {
		drive(t, neverRest, func(r *rig) {
			time.Sleep(10 * ms)
			ctx, cancel := context.WithTimeout(r.ctx, 0)
			defer cancel()
			_, err := wait.Text(ctx, r.Terminal, r.pattern("count"), 0)
			r.must(err)
		})
	})
	t.Run("is not stable", func(t *testing.T) {
		drive(t, neverRest, func(r *rig) {
			ctx, cancel := context.WithTimeout(r.ctx, 5*time.Second)
			defer cancel()
			r.wantTimeout(wait.Stable(ctx, r.Terminal, 300*ms, golden.Masks{}))
		})
	})
}

func TestTextThatFlickersIsNotGone(t *testing.T) {
	const rounds, shown, erased = 10, 100 * ms, state.Flicker / 2
	drive(t, func(p *scripted) {
		for range rounds {
			p.say("Loading")
			p.spend(shown, asleep)
			p.say(clearScreen)
			p.spend(erased, asleep)
		}
		p.listen()
	}, func(r *rig) {
		r.wait("Loading")
		r.must(wait.Gone(r.ctx, r.Terminal, r.pattern("Loading")))
		r.wantAge(rounds*(shown+erased) - erased + state.Flicker)
	})
}

func TestACutWaitsForTheReactionToTheLastInput(t *testing.T) {
	drive(t, func(p *scripted) {
		p.say("Menu: one")
		p.read()
		p.compute(500 * ms)
		p.say(clearScreen + "Menu: two")
		p.listen()
	}, func(r *rig) {
		r.send(r.key("Down"))
		r.must(wait.Cut(r.ctx, r.Terminal, r.pattern("Menu"), 0))
		r.wantText("Menu: two")
	})
}
