package session

import (
	"context"
	"time"

	"terminal-capture/internal/vt/screen"
)

// AwaitSilence returns once there has been no output for d, counted from the call.
func (s *Session) AwaitSilence(ctx context.Context, d time.Duration) error {
	return s.observe(ctx, wakeOnTurnEnd, func(o observation) bool { return o.silent >= d && !s.hasOpenAlert() })
}

// AwaitTurnEnd returns when a program that has the terminal in raw mode has
// nothing more to do, and waits for it. Either it has reported so, or it has
// been silent for idle, with text on its screen and no work reported.
func (s *Session) AwaitTurnEnd(ctx context.Context, idle time.Duration) (reported bool, err error) {
	var reports int
	var reportedAt, workedAt time.Duration // as values of observation.elapsed
	err = s.observe(ctx, wakeOnTurnEnd, func(o observation) bool {
		progress := s.Progress()
		if progress.Reports != reports {
			reports = progress.Reports
			reportedAt = o.elapsed
		}
		if !o.Raw || !o.mayWait() || s.hasOpenAlert() {
			workedAt = o.elapsed
			return false
		}
		reported = progress.TurnEnded
		if reported {
			onlyAnimates := o.elapsed-reportedAt >= maxAfterReport && !o.Busy
			return s.hasDrawnReport(o) || onlyAnimates
		}
		isIdle := o.silent >= idle && o.elapsed-workedAt >= beforeDrawing && !o.Busy
		return isIdle && progress.State != screen.Working && s.hasText()
	})
	return reported, err
}
