package session

import (
	"context"
	"time"
)

// AwaitSilence returns once there has been no output for d, counted from the call.
func (s *Session) AwaitSilence(ctx context.Context, d time.Duration) error {
	return s.await(ctx, wakeOnTurnEnd, func(o observation) verdict { return silent(o, d) })
}

// AwaitTurnEnd returns when a program that has the terminal in raw mode has
// nothing more to do, and waits for it. Either it has reported so, or it has
// been silent for idle, with text on its screen and no work reported.
func (s *Session) AwaitTurnEnd(ctx context.Context, idle time.Duration) (reported bool, err error) {
	var reports int
	var reportedAt, workedAt time.Duration // as values of observation.elapsed
	err = s.await(ctx, wakeOnTurnEnd, func(o observation) verdict {
		if o.report.Reports != reports {
			reports = o.report.Reports
			reportedAt = o.elapsed
		}
		if whyAtWork(o) != "" {
			workedAt = o.elapsed
		}
		reported = o.report.TurnEnded
		v := turnOver(o, o.elapsed-workedAt, o.elapsed-reportedAt, idle)
		if v.isOver && !reported && !s.hasText() {
			return notYet("its screen is blank")
		}
		return v
	})
	return reported, err
}
