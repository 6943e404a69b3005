package capture

import (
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

// errIdle ends the wait for --until when --idle comes first.
var errIdle = errors.New("idle")

// followPlan takes the steps, and then waits for the end.
func (r *run) followPlan(ctx context.Context) (status int, err error) {
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()
	if r.Warmup > 0 {
		r.driver.Terminal.SkipStart()
	}
	steps := r.driver.Sequence(r.style())
	steps.Before = r.pauseBefore
	steps.GoesOn = r.goesOn()
	if err := r.takeSteps(ctx, steps); err != nil || r.Interact {
		return 0, err
	}
	ctx, account := live.WithAccount(ctx)
	defer func() { r.why = r.whyEnded(account.Why()) }()
	if steps.HasCheckedExit() && r.Until == nil {
		return 0, nil
	}
	if r.Until != nil {
		r.pending = r.records.Name(*r.Until)
		return r.awaitUntil(ctx, steps)
	}
	r.pending = "the program to end"
	return r.awaitEnd(ctx)
}

// takeSteps takes them all. Where a question would hang the run, one ends the step that is waiting.
func (r *run) takeSteps(ctx context.Context, steps *drive.Sequence) error {
	for _, step := range r.Steps {
		stepCtx, stop := ctx, func() {}
		if needsProgram := step.IsWait() && !step.Has(action.MetBySilence); needsProgram {
			stepCtx, stop = r.untilQuestion(ctx)
		}
		err := steps.Take(stepCtx, []action.Action{step})
		stop()
		if err != nil {
			return err
		}
	}
	return nil
}

// untilQuestion returns a context that also ends at a question that nothing answers, if nobody can see the terminal.
func (r *run) untilQuestion(ctx context.Context) (context.Context, func()) {
	if !r.SharesStdin() {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() { // ends with ctx
		if question, ok := errors.AsType[*state.Question](wait.Question(live.WithoutAccount(ctx), r.driver.Terminal)); ok {
			cancel(question)
		}
	}()
	return ctx, func() { cancel(nil) }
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

// goesOn returns what to do if the program ends before a step: a wait fails, and the first input gets a notice.
func (r *run) goesOn() func(*drive.StepError) bool {
	noticed := false
	return func(failure *drive.StepError) bool {
		ended := errors.Is(failure, live.ErrEnded)
		_, isMismatch := errors.AsType[*action.Mismatch](failure)
		switch {
		case !ended, isMismatch:
			return false
		case r.OptionalSteps:
			return true
		case failure.Step.IsWait():
			return false
		case !noticed:
			noticed = true
			r.records.Notice("the program ended before " + failure.Label())
		}
		return true
	}
}

// whyEnded takes the reasons of the last wait, which knows nothing of the program's own end.
func (r *run) whyEnded(why trace.Why) trace.Why {
	if _, exited := r.driver.Terminal.Status(); exited {
		why.Reason = "the program has ended"
	}
	return why
}

// awaitUntil waits for --until or its like, or for --idle if that is given and comes first.
func (r *run) awaitUntil(ctx context.Context, steps *drive.Sequence) (status int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if r.Idle != nil && *r.Idle > 0 {
		go func() { // ends with ctx
			if r.awaitIdle(live.WithoutAccount(ctx)) == nil {
				cancel(errIdle)
			}
		}()
	}
	err = steps.Await(ctx, *r.Until)
	if errors.Is(err, errIdle) {
		r.records.Notice(fmt.Sprintf("--idle ended the capture before %s was met", r.pending))
		return 0, nil
	}
	if r.Until.Has(action.MetBySilence) { // the screen of a program that has failed is stable too
		status, _ = r.driver.Terminal.ExitStatus()
	}
	return status, err
}

// awaitIdle returns when the program has been silent for --idle, or by default has
// finished its turn. If the program ends first, the error is live.ErrEnded.
func (r *run) awaitIdle(ctx context.Context) error {
	if len(r.Steps) == 0 {
		if err := r.driver.Terminal.Sleep(ctx, r.Warmup); err != nil {
			return err
		}
	}
	switch {
	case r.Idle == nil && r.endsWithLook():
		return nil
	case r.Idle == nil:
		reported, err := wait.TurnEnd(ctx, r.driver.Terminal, DefaultIdle)
		if err == nil && !reported {
			r.records.Notice(fmt.Sprintf("ended after %v of silence, with the program still running; see --idle and --until", DefaultIdle))
		}
		return err
	case *r.Idle > 0:
		wait.Reaction(ctx, r.driver.Terminal)
		return wait.Silence(ctx, r.driver.Terminal, *r.Idle)
	}
	ctx, stop := r.untilQuestion(ctx)
	defer stop()
	select {
	case <-r.driver.Terminal.Ended():
		return live.ErrEnded
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// endsWithLook reports whether the last step has seen all that was wanted of a program that will not end by itself.
func (r *run) endsWithLook() bool {
	if len(r.Steps) == 0 {
		return false
	}
	last := r.Steps[len(r.Steps)-1]
	if _, exited := r.driver.Terminal.Status(); exited {
		return false
	}
	isStopped := last.Has(action.AwaitsEnd)
	return isStopped || last.Has(action.WholeScreen) && r.driver.Terminal.Listening()
}

// awaitEnd waits for the program to end, or to be idle.
func (r *run) awaitEnd(ctx context.Context) (status int, err error) {
	err = r.awaitIdle(ctx)
	status, exited := r.driver.Terminal.Status()
	if exited && errors.Is(err, live.ErrEnded) {
		return status, nil
	}
	return 0, err
}
