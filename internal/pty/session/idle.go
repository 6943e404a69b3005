package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/state"
)

// AwaitSilence returns once there has been no output for d, counted from the call.
func (s *Session) AwaitSilence(ctx context.Context, d time.Duration) error {
	return s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.SilentFor(d) })
}

// AwaitTurnEnd returns when a program that has the terminal in raw mode has
// nothing more to do, and waits for it. Either it has reported so, or it has
// been silent for idle, with text on its screen and no work reported.
// Behind a relay, that screen must also look as if it waited for a key.
func (s *Session) AwaitTurnEnd(ctx context.Context, idle time.Duration) (reported bool, err error) {
	var reports int
	var reportedAt, workedAt time.Duration // as values of observation.elapsed
	farWorkAt := -1                        // the version of a screen that has been found to show work behind a relay
	err = s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if o.Report.Reports != reports {
			reports = o.Report.Reports
			reportedAt = o.Elapsed
		}
		if o.WhyAtWork() != "" {
			workedAt = o.Elapsed
		}
		reported = o.Report.TurnEnded
		v := o.TurnOver(o.Elapsed-workedAt, o.Elapsed-reportedAt, idle)
		switch {
		case !v.IsOver || reported:
			return v
		case !s.hasText():
			return state.NotYet("its screen is blank")
		case o.Version == farWorkAt || s.mayRelay(o) && !s.looksReady(o):
			farWorkAt = o.Version
			return state.NotYet("it may be a relay, and the far command shows no prompt")
		}
		return v
	})
	return reported, err
}

// mayRelay reports whether the program passes its terminal on, as ssh -t does, or is hidden from us.
// A relay waits for its terminal whatever the far command is doing.
func (s *Session) mayRelay(o state.Observation) bool { return !o.Known || s.program.Relays() }

func (s *Session) looksReady(o state.Observation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshot(o).LooksReady()
}
