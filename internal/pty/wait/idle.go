package wait

import (
	"cmp"
	"context"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// Silence returns once there has been no output for d, counted from the call.
func Silence(ctx context.Context, t *live.Terminal, d time.Duration) error {
	return t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.SilentFor(d) })
}

// End returns when the program has reported the end of its turn, or is silent in a state where state.Snapshot.Ending ends
// a run. silent is the last snapshot of the silent program, or nil if a report came first. If the program needs input, the error
// is a *state.NeedsInput. askedFor is the count of printed characters at which the last step's wait matched, or -1.
func End(ctx context.Context, t *live.Terminal, answersQuestions bool, askedFor int) (silent *state.Snapshot, err error) {
	var reports int
	var reportedAt, busyAt time.Duration // as values of Observation.Elapsed
	var failure error
	err = t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) (v state.Verdict) {
		if o.Report.Reports != reports {
			reports, reportedAt = o.Report.Reports, o.Elapsed
		}
		if !o.MayWait() || o.HasOpenTrigger {
			busyAt = o.Elapsed
		}
		if v = o.Quiet(o.Elapsed-busyAt, o.Elapsed-reportedAt); !v.IsOver || o.HasFinishedTurn() {
			return v
		}
		t.With(func(s live.Screen) {
			at := s.Snapshot(o)
			v = at.SilentUntilEnd()
			if v.IsOver && s.FireBeforeInput() {
				v = state.NotYet("a rule is still running")
			}
			if v.IsOver {
				silent = &at
				v, failure = at.Ending(state.Goal{AnswersQuestions: answersQuestions, AskedForScreen: s.Printed() == askedFor}, s.HasText())
			}
		})
		return v
	})
	return silent, cmp.Or(err, failure)
}

// UntilStuck returns a context that is also cancelled when decide returns an error, with that error as the cause. decide is
// called while the program is idle and no trigger is open. A rule's own wait sets isOfRule, which ignores open triggers.
func UntilStuck(ctx context.Context, t *live.Terminal, isOfRule bool, decide func(state.Snapshot) error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	// Most waits are over before this timer, and so need no polls.
	timer := time.AfterFunc(state.BlockedDelay/4, func() {
		_ = t.Observe(ctx, live.WakeOnTurnEnd, func(o state.Observation) bool {
			if o.Idle < state.BlockedDelay {
				return false
			}
			t.With(func(s live.Screen) {
				if s.Version() == o.Version && (isOfRule || !s.FireBeforeInput()) {
					if err := decide(s.Snapshot(o)); err != nil {
						cancel(err)
					}
				}
			})
			return ctx.Err() != nil
		})
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}
