package session

import (
	"context"
	"testing"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/wait"
)

func (r *rig) tryCheck(want string) error {
	ctx, cancel := context.WithTimeout(r.ctx, 20*time.Second)
	defer cancel()
	_, err := wait.Screen(ctx, r.Terminal, wait.Query{Key: render.Text, Want: &want})
	return err
}

func TestTheScreenFromBeforeTheKeyDoesNotMeetACheck(t *testing.T) {
	for _, c := range []struct {
		name    string
		pause   time.Duration
		looksAs child.Activity
		relays  bool
	}{
		{"it computes", 5 * time.Second, running, false},
		{"it sleeps", 5 * time.Second, asleep, false},
		{"a read with a timeout has it draw late", 50 * ms, inEventLoop, false},
		{"an event loop draws on a timer", 400 * ms, inEventLoop, false},
		{"it does so on macOS", 400 * ms, onMacOS, false},
		{"it is behind a slow link", time.Second, inRead, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			drive(t, afterKey(inPlainRead, func(p *scripted) {
				p.locked(func() { p.relays = c.relays })
				p.spend(c.pause, c.looksAs)
				p.say(clearScreen + "next")
			}), func(r *rig) {
				r.send(r.key("Down"))
				r.wantTimeout(r.tryCheck("menu\n"))
				r.must(r.tryCheck("next\n"))
			})
		})
	}
}

func TestAScreenThatIsDrawnWithoutPauseMeetsACheck(t *testing.T) {
	drive(t, func(p *scripted) {
		for {
			p.say(clearScreen + "busy")
			p.spend(ms, inEventLoop)
		}
	}, func(r *rig) { r.must(r.tryCheck("busy\n")) })
}

func TestAKeyThatChangesNothingMeetsACheck(t *testing.T) {
	for _, waitsAs := range []child.Activity{inPlainRead, inEventLoop, unseen} {
		drive(t, afterKey(waitsAs, func(*scripted) {}), func(r *rig) {
			r.send(r.key("Down"))
			r.must(r.tryCheck("menu\n"))
		})
	}
}

func TestAScreenOnTheWayToAnotherDoesNotMeetACheck(t *testing.T) {
	drive(t, afterKey(inEventLoop, func(p *scripted) {
		p.say(clearScreen + "list")
		p.spend(16*ms, inEventLoop)
		p.say(" error")
	}), func(r *rig) {
		r.send(r.key("Down"))
		r.wantTimeout(r.tryCheck("list\n"))
	})
}

func TestAGoldenScreenIsOneThatHasStoodStill(t *testing.T) {
	drive(t, afterKey(inEventLoop, func(p *scripted) {
		for _, text := range []string{"one", "two", "last"} {
			p.spend(200*ms, inEventLoop)
			p.say(clearScreen + text)
		}
	}), func(r *rig) {
		r.send(r.key("Down"))
		shown, err := wait.Screen(r.ctx, r.Terminal, wait.Query{Key: render.Text, ForUpdate: true})
		if got := render.Text(shown); err != nil || got != "last\n" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
