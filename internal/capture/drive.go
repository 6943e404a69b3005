package capture

import (
	"context"
	"errors"
	"fmt"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/session"
)

// errIdle ends the wait for --until when --idle comes first.
var errIdle = errors.New("idle")

// drive runs the steps, and then waits for the end.
func (r *run) drive(ctx context.Context) (status int, err error) {
	runner := r.runner()
	if err := r.takeSteps(ctx, runner); err != nil {
		return 0, err
	}
	if r.Interact {
		return 0, nil
	}
	if r.Until != nil {
		r.pending = r.Until.String()
		return r.awaitUntil(ctx, runner)
	}
	r.pending = "the program to end"
	return r.awaitEnd(ctx)
}

// takeSteps takes the steps in order. If the program ends first, a wait fails, and an input gets a notice.
func (r *run) takeSteps(ctx context.Context, runner *action.Runner) error {
	if r.Warmup > 0 {
		r.session.SkipStart()
	}
	noticed := false
	for i, step := range r.Steps {
		r.pending = fmt.Sprintf("step %d (%v)", i+1, step)
		pause := r.StepDelay
		if i == 0 {
			pause = r.Warmup
		}
		if pause > 0 {
			if err := r.session.Sleep(ctx, pause); err != nil {
				return err
			}
		}
		_, err := runner.Run(ctx, step)
		ended := errors.Is(err, session.ErrEnded)
		switch {
		case ended && r.OptionalSteps:
			continue
		case ended && !step.IsWait():
			if !noticed {
				r.maskedNotice("the program ended before " + r.pending)
			}
			noticed = true
		case err != nil:
			return err
		}
	}
	return nil
}

// awaitUntil waits for --until or its like, or for --idle if that is given and comes first.
func (r *run) awaitUntil(ctx context.Context, runner *action.Runner) (status int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if r.Idle != nil && *r.Idle > 0 {
		go func() { // ends with ctx
			if r.awaitIdle(ctx) == nil {
				cancel(errIdle)
			}
		}()
	}
	_, err = runner.Run(ctx, *r.Until)
	if errors.Is(err, errIdle) {
		r.maskedNotice(fmt.Sprintf("--idle ended the capture before %v was met", r.Until))
		return 0, nil
	}
	if r.Until.Name == "until-stable" { // the screen of a program that has failed is stable too
		status, _ = r.session.ExitStatus()
	}
	return status, err
}

// awaitIdle returns when the program has been silent for --idle, or by default has
// finished its turn. If the program ends first, the error is session.ErrEnded.
func (r *run) awaitIdle(ctx context.Context) error {
	if len(r.Steps) == 0 {
		if err := r.session.Sleep(ctx, r.Warmup); err != nil {
			return err
		}
	}
	switch {
	case r.Idle == nil:
		reported, err := r.session.AwaitTurnEnd(ctx, DefaultIdle)
		if err == nil && !reported {
			r.Notice(fmt.Sprintf("ended after %v of silence, with the program still running; see --idle and --until%s",
				DefaultIdle, r.stdinHint()))
		}
		return err
	case *r.Idle > 0:
		r.session.AwaitReaction(ctx)
		return r.session.AwaitSilence(ctx, *r.Idle)
	}
	select {
	case <-r.session.Ended():
		return session.ErrEnded
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// awaitEnd waits for the program to end, or to be idle.
func (r *run) awaitEnd(ctx context.Context) (status int, err error) {
	err = r.awaitIdle(ctx)
	hint := r.stdinHint()
	endedByIdleFlag := err == nil && r.Idle != nil
	if endedByIdleFlag && hint != "" {
		r.Notice("--idle ended the capture" + hint)
	}
	status, exited := r.session.Status()
	if exited && errors.Is(err, session.ErrEnded) {
		return status, nil
	}
	return 0, err
}
