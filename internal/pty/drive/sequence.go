package drive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/pty/wait"
)

// A Sequence is one series of steps, numbered from 1. Each wait starts searching where the previous wait matched.
type Sequence struct {
	// Before, if set, is called before each step, with the step's number. If it returns an error, the step fails.
	Before func(ctx context.Context, number int) error
	// Expand, if set, returns the actions to run in place of a step.
	Expand func(action.Action) ([]action.Action, error)
	// GoesOn, if set, reports whether to continue after a step has failed.
	GoesOn func(*StepError) bool

	// Met is what the last wait matched, or nil if there has been no wait.
	Met *action.Met

	driver *Driver
	runner action.Runner
	stuck  func(state.Snapshot) error // see Style
	rule   string                     // the rule that the steps belong to, or ""
	count  int
}

// A StepError says which step has failed.
type StepError struct {
	Number int
	Step   action.Action
	Err    error
	name   string // of Step, with its secrets masked
}

// Label says which step it was, as in: step 3 (--wait "Saved") at save.steps:7.
func (e *StepError) Label() string {
	return fmt.Sprintf("step %d (%s)%s", e.Number, e.name, e.Step.At())
}

// Error does not name the step, because each command has its own format for that.
func (e *StepError) Error() string { return e.Err.Error() }

func (e *StepError) Unwrap() error { return e.Err }

// ErrTimeout means that a run has timed out.
var ErrTimeout = errors.New("timed out")

// A StepTimeout means that a step exceeded the limit set by --step-timeout.
type StepTimeout struct{ Limit time.Duration }

func (e *StepTimeout) Error() string { return fmt.Sprintf("%v after %v", ErrTimeout, e.Limit) }

func (e *StepTimeout) Unwrap() error { return ErrTimeout }

// Sequence begins a series of steps.
func (d *Driver) Sequence(style Style) *Sequence {
	notice := func(a action.Action, message string) {
		step := d.records.Name(a)
		d.records.Notice(step + ": " + message)
		if style.Notice != nil {
			style.Notice(step, message)
		}
	}
	return &Sequence{driver: d, stuck: style.Stuck, runner: action.Runner{
		Session:    d.Session,
		Masks:      style.Masks,
		Update:     style.Update,
		TypeDelay:  style.TypeDelay,
		SkipPauses: style.SkipPauses,
		Resized:    d.records.Resize,
		Notice:     notice,
	}}
}

// Take runs the steps in order. It stops at the first failure, and returns a *StepError.
func (q *Sequence) Take(ctx context.Context, steps []action.Action) error {
	if err := q.driver.records.AddSecrets(steps); err != nil {
		return err
	}
	for _, step := range steps {
		q.count++
		err := q.takeOne(ctx, step)
		if err == nil {
			continue
		}
		failure := &StepError{Number: q.count, Step: step, Err: err, name: q.driver.records.Name(step)}
		if q.GoesOn == nil || !q.GoesOn(failure) {
			return failure
		}
	}
	return nil
}

// HasCheckedExit reports whether a check-exit step has passed.
func (q *Sequence) HasCheckedExit() bool { return q.runner.HasCheckedExit }

// Await runs an action that ends a run, such as --until. The action is not a step, so it has no number and no step timeout.
func (q *Sequence) Await(ctx context.Context, end action.Action) error {
	_, err := q.runAction(ctx, end)
	return err
}

// runAction runs an action. A wait that depends on the program also fails if the program is stuck waiting for input.
func (q *Sequence) runAction(ctx context.Context, a action.Action) (action.Met, error) {
	if q.stuck != nil && a.IsWait() && !a.Has(action.MatchesSilence) {
		var stop func()
		ctx, stop = wait.UntilStuck(ctx, q.driver.Terminal, q.runner.ForRule, q.stuck)
		defer stop()
	}
	return q.runner.Run(ctx, a)
}

// takeOne runs a step, marks it in the recording, and traces it.
func (q *Sequence) takeOne(ctx context.Context, step action.Action) error {
	if q.Before != nil {
		if err := q.Before(ctx, q.count); err != nil {
			return err
		}
	}
	if step.Has(action.FromPerson) { // what a person types may be a password
		return q.run(ctx, step)
	}
	if q.rule == "" {
		if err := q.driver.records.recorder.Mark(fmt.Sprintf("%d %s", q.count, step.Name)); err != nil {
			return err
		}
	}
	event := &trace.Step{Number: q.count, Rule: q.rule}
	return q.driver.traced(ctx, event, step, func(ctx context.Context) error {
		err := q.run(ctx, step)
		if err == nil && step.IsWait() {
			event.Match = q.Met.Text
		}
		return err
	})
}

// Traced calls do, and traces the call as the given step. It is for callers that implement a step themselves.
func (d *Driver) Traced(ctx context.Context, number int, step action.Action, do func(context.Context) error) error {
	return d.traced(ctx, &trace.Step{Number: number}, step, do)
}

func (d *Driver) traced(ctx context.Context, event *trace.Step, step action.Action, do func(context.Context) error) error {
	if d.records.trace == nil {
		return do(ctx)
	}
	ctx, account := live.WithAccount(ctx)
	start := time.Now()
	err := do(ctx)
	event.Took = time.Since(start)
	event.Text = d.records.Name(step)
	event.Why = account.Why()
	if err != nil {
		condition := d.Terminal.Condition()
		event.Failure = &trace.Failure{Error: plainly(err, condition), Program: condition.String(), Screen: d.ScreenExcerpt()}
	}
	d.records.trace.Step(*event)
	return err
}

// plainly describes an error for the trace, rewording a cancelled context or the end of the capture for a user.
func plainly(err error, program state.Condition) string {
	captureEnded := errors.Is(err, live.ErrEnded) && !program.HasEnded
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return ErrTimeout.Error()
	case errors.Is(err, context.Canceled) || captureEnded:
		return "the run ended before this step did"
	}
	return err.Error()
}

// run runs a step, with the step timeout.
func (q *Sequence) run(ctx context.Context, step action.Action) (err error) {
	if limit := q.runner.StepLimit; limit > 0 {
		// This is not a context deadline, because input would be typed ahead in order to meet a deadline.
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		defer time.AfterFunc(limit, func() { cancel(&StepTimeout{Limit: limit}) }).Stop()
	}
	actions := []action.Action{step}
	if q.Expand != nil {
		if actions, err = q.Expand(step); err != nil {
			return err
		}
	}
	for _, a := range actions {
		met, err := q.runAction(ctx, a)
		if err != nil {
			return err
		}
		if a.IsWait() {
			q.Met = &met
		}
	}
	return nil
}
