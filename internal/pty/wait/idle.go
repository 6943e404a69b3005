package wait

import (
	"context"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// Silence returns once there has been no output for d, counted from the call.
func Silence(ctx context.Context, t *live.Terminal, d time.Duration) error {
	return t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.SilentFor(d) })
}

// TurnEnd returns when a program that has the terminal in raw mode has
// nothing more to do, and waits for it. Either it has reported so, or it has
// been silent for idle, with text on its screen and no work reported.
// Behind a relay, that screen must also look as if it waited for a key.
func TurnEnd(ctx context.Context, t *live.Terminal, idle time.Duration) (reported bool, err error) {
	var reports int
	var reportedAt, workedAt time.Duration // as values of Observation.Elapsed
	remoteWorkAt := -1                     // the version of a screen that has been found to show work behind a relay
	err = t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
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
		case !live.Get(t, live.Screen.HasText):
			return state.NotYet("its screen is blank")
		case o.Version == remoteWorkAt || t.MayRelay(o) && !live.Get(t, func(s live.Screen) bool { return s.Snapshot(o).LooksReady() }):
			remoteWorkAt = o.Version
			return state.NotYet("it may be a relay, and the remote command shows no prompt")
		}
		return v
	})
	return reported, err
}
