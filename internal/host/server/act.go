package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/wait"
)

// act runs a request's steps. If a step fails, the response includes the screen. A wait that does not match is an Outcome, not an error.
func (s *server) act(ctx context.Context, driver *drive.Driver, request wire.Request) (wire.Response, error) {
	var response wire.Response
	err := checkSteps(request.Steps)
	if err != nil {
		return response, err
	}
	style := drive.Style{Update: request.Update, TypeDelay: request.TypeDelay, SkipPauses: request.SkipPauses}
	style.Notice = func(_, message string) { response.Notices = append(response.Notices, message) }
	style.Masks, err = action.ParseMasks(request.Ignore, request.IgnoreWhere)
	plan := action.Plan{Steps: request.Steps}
	if err := cmp.Or(err, plan.CheckSelectors(live.Get(driver.Terminal, live.Screen.Size), style.Masks)); err != nil {
		return response, err
	}
	steps := driver.Sequence(style)
	steps.Expand = s.held.expand

	start := time.Now()
	err = takeUnlessRuleFails(ctx, driver, steps, request)
	response.Elapsed = time.Since(start)
	if err != nil {
		return s.failed(ctx, driver, request, response, err)
	}
	if slices.ContainsFunc(request.Steps, func(a action.Action) bool { return a.Has(action.WholeScreen) }) && !steps.HasCheckedExit() {
		response.Notices = slices.Compact(append(response.Notices, exitNotice(driver.Terminal)...)) // a step may have warned already
	}
	if steps.Met != nil {
		response.Outcome = wire.Met
		response.Match = &steps.Met.Text
		response.Groups = steps.Met.Groups
	}
	if request.Show {
		if last := request.Steps[len(request.Steps)-1]; !last.IsWait() {
			awaitReaction(ctx, driver.Terminal)
		}
		response.Text = new(visibleText(ctx, driver.Terminal))
	}
	return describe(driver.Terminal, response), nil
}

// checkSteps refuses a request unless all of its steps are valid.
func checkSteps(steps []action.Action) error {
	if len(steps) == 0 {
		return errors.New("there is no step to take")
	}
	for _, step := range steps {
		err := step.Check()
		if errors.Is(err, action.ErrUnknown) {
			return wire.Mismatchf("the host does not know the step %q", step.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeUnlessRuleFails runs the steps, but fails if a rule has failed before or during them. An attached user can
// still type, and the screen can still be resized, to show the cause.
func takeUnlessRuleFails(ctx context.Context, driver *drive.Driver, steps *drive.Sequence, request wire.Request) error {
	onlyResizes := len(request.Steps) == 1 && request.Steps[0].Has(action.Resizes)
	if request.Steps[0].Has(action.FromPerson) || onlyResizes {
		return take(ctx, steps, request)
	}
	ctx, cancel := driver.UntilRuleFails(ctx)
	defer cancel()
	var err error
	if driver.RuleFailure() == nil {
		err = take(ctx, steps, request)
	}
	if failure := driver.RuleFailure(); failure != nil {
		return fmt.Errorf("%w; the session takes no waits or input until it is restarted", failure)
	}
	return err
}

// take runs the request's steps, each within the timeout that applies to it.
func take(ctx context.Context, steps *drive.Sequence, request wire.Request) error {
	takeWithin := func(limit time.Duration, part []action.Action) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return steps.Take(ctx, part)
	}
	inputs := len(request.Steps)
	if request.Waits {
		inputs--
	}
	if err := takeWithin(request.InputLimit(), request.Steps[:inputs]); err != nil {
		return err
	}
	return takeWithin(request.Timeout, request.Steps[inputs:])
}

// failed completes the response to a request in which a step or a rule has failed with err.
func (s *server) failed(ctx context.Context, driver *drive.Driver, request wire.Request, response wire.Response, err error) (wire.Response, error) {
	terminal := driver.Terminal
	response.Text = new(excerpt(ctx, terminal))
	response.Remark = wait.OldTextRemark(err) + terminal.Condition().Remark()
	if rule := driver.ActiveRule(); rule != "" {
		response.Remark += "; the rule " + rule + " is still running, which delays other input"
	}
	if exit, ok := errors.AsType[*action.Exit](err); ok {
		response.Status = &exit.Status
	}
	step, isOfStep := errors.AsType[*drive.StepError](err)
	if !isOfStep {
		return response, wire.Errorf(wire.Failed, "%v%s", err, response.Remark)
	}
	response.Step = step.Number
	if mismatch, ok := errors.AsType[*action.Mismatch](err); ok {
		response.Diff = mismatch.Diff
	}
	if own, ok := errors.AsType[*drive.StepTimeout](err); ok {
		response.StepLimit = own.Limit
	}
	timedOut := errors.Is(err, context.DeadlineExceeded) || response.StepLimit > 0
	switch {
	case step.Step.IsWait() && timedOut:
		response.Outcome = wire.TimedOut
		return describe(terminal, response), nil
	case step.Step.IsWait() && errors.Is(err, live.ErrEnded):
		response.Outcome = wire.Exited
		return describe(terminal, response), nil
	}
	failure := &wire.Error{Class: wire.Failed, Message: explain(step, request) + response.Remark}
	if errors.Is(err, input.ErrNotShown) {
		failure.Class = wire.NotShown
	}
	return response, failure
}

// explain says why a step has failed.
func explain(failure *drive.StepError, request wire.Request) string {
	message := failure.Error()
	switch {
	case errors.Is(failure, context.DeadlineExceeded) && failure.Step.IsInput():
		message = fmt.Sprintf("the program had not read the input after %v", request.InputLimit())
	case errors.Is(failure, context.DeadlineExceeded):
		message = fmt.Sprintf("timed out after %v", request.Timeout)
	case errors.Is(failure, input.ErrNotShown):
		guard := request.Steps[failure.Number-2]
		if guard.Has(action.Selects) { // a where step belongs to the input, so the guard is one step earlier
			guard = request.Steps[failure.Number-3]
		}
		message = fmt.Sprintf("nothing was sent: %q is not on the screen", guard.Text)
	}
	if request.SharesTimeout() && len(request.Steps) > 1 || failure.Step.Origin != "" {
		return failure.Label() + ": " + message
	}
	return message
}
