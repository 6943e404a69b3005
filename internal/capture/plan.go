package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/pty/wait"
)

// followPlan runs the steps, and then waits for the end of the capture.
func (r *run) followPlan(ctx context.Context) (status int, err error) {
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()
	if r.Warmup > 0 {
		r.driver.Terminal.SkipStart()
	}
	steps := r.driver.Sequence(r.style())
	steps.Before = r.pauseBefore
	steps.GoesOn = r.skipsStep
	if err := steps.Take(ctx, r.Steps); err != nil || r.Interact {
		return 0, err
	}
	ctx, account := live.WithAccount(ctx)
	defer func() { r.why = r.whyEnded(account.Why()) }()
	if steps.HasCheckedExit() && r.Until == nil {
		return 0, nil
	}
	if r.Until != nil {
		r.pending = r.records.Name(*r.Until) + r.Until.At()
		return r.awaitUntil(ctx, steps)
	}
	r.pending, r.isAwaitingEnd = "the program to end", true
	return r.awaitEnd(ctx, steps)
}

// pauseBefore applies Warmup and StepDelay.
func (r *run) pauseBefore(ctx context.Context, step int) error {
	pause := r.StepDelay
	if step == 1 {
		pause = r.Warmup
	}
	if pause == 0 {
		return nil
	}
	return r.driver.Terminal.Sleep(ctx, pause)
}

// skipsStep reports whether --optional-steps lets the run continue after a step has failed.
func (r *run) skipsStep(failure *drive.StepError) bool {
	_, isMismatch := errors.AsType[*action.Mismatch](failure)
	return r.OptionalSteps && errors.Is(failure, live.ErrEnded) && !isMismatch
}

// whyEnded returns the last wait's reason for ending, or the program's exit, which that wait does not report.
func (r *run) whyEnded(why trace.Why) trace.Why {
	if _, exited := r.driver.Terminal.Status(); exited {
		why.Reason = "the program has ended"
	}
	return why
}

// awaitUntil waits for --until or one of its variants. It fails if --idle is given and expires first.
func (r *run) awaitUntil(ctx context.Context, steps *drive.Sequence) (status int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if r.Idle != nil && *r.Idle > 0 {
		go func() { // ends with ctx
			if r.awaitSilence(live.WithoutAccount(ctx)) == nil {
				message := fmt.Sprintf("the program was silent for %v (--idle) before %s matched", *r.Idle, r.pending)
				cancel(drive.TimeoutFailure(message))
			}
		}()
	}
	err = steps.Await(ctx, *r.Until)
	hasAwaitedExit := r.Has(action.AwaitsEnd) && !steps.HasCheckedExit()
	if hasAwaitedExit || r.Until.Has(action.MatchesSilence) { // a program that has failed also has a stable screen
		status, _ = r.driver.Terminal.ExitStatus()
	}
	return status, err
}

// awaitWarmup applies Warmup to a run without steps.
func (r *run) awaitWarmup(ctx context.Context) error {
	if len(r.Steps) > 0 {
		return nil
	}
	return r.driver.Terminal.Sleep(ctx, r.Warmup)
}

// awaitSilence returns when the program has been silent for --idle.
func (r *run) awaitSilence(ctx context.Context) error {
	if err := r.awaitWarmup(ctx); err != nil {
		return err
	}
	wait.Reaction(ctx, r.driver.Terminal)
	return wait.Silence(ctx, r.driver.Terminal, *r.Idle)
}

// awaitDefaultEnd returns when the program has nothing more to do. If the program needs input, the error is a *state.NeedsInput.
func (r *run) awaitDefaultEnd(ctx context.Context, steps *drive.Sequence) error {
	if err := r.awaitWarmup(ctx); err != nil || r.endsWithScreenStep() {
		return err
	}
	askedFor := -1
	if len(r.Steps) > 0 && r.Steps[len(r.Steps)-1].IsWait() && steps.Met != nil {
		askedFor = steps.Met.Printed
	}
	silent, err := wait.End(ctx, r.driver.Terminal, r.AnswersQuestions(), askedFor)
	if err == nil && silent != nil {
		killed := "the program was killed"
		if silent.Classify() == state.AtQuestion {
			killed += " at an unanswered question"
		}
		r.records.Notice(fmt.Sprintf("the capture ended after %v of silence, and %s; to choose when it ends, give --wait-exit, --until or --idle",
			silent.EndDelay(), killed))
	}
	return err
}

// endsWithScreenStep reports whether the last step already ends the capture of a program that will not exit by itself.
func (r *run) endsWithScreenStep() bool {
	if len(r.Steps) == 0 {
		return false
	}
	last := r.Steps[len(r.Steps)-1]
	if _, exited := r.driver.Terminal.Status(); exited {
		return false
	}
	isStopped := last.Has(action.AwaitsEnd)
	return isStopped || last.Has(action.WholeScreen) && r.driver.Terminal.Snapshot().MayWait()
}

// awaitEnd waits for the program to exit, or for --idle, or for the default ending.
func (r *run) awaitEnd(ctx context.Context, steps *drive.Sequence) (status int, err error) {
	switch {
	case r.Idle == nil:
		err = r.awaitDefaultEnd(ctx, steps)
	case *r.Idle > 0:
		err = r.awaitSilence(ctx)
	default:
		err = cmp.Or(steps.Await(ctx, action.New("wait-exit", "")), live.ErrEnded)
	}
	status, exited := r.driver.Terminal.Status()
	if exited && errors.Is(err, live.ErrEnded) {
		return status, nil
	}
	return 0, err
}
