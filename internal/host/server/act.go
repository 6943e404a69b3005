package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
)

// act carries out a request's actions. Whatever goes wrong, the screen comes
// back. A wait that is not met is an Outcome, and not an error.
func (s *server) act(ctx context.Context, program *session.Session, request wire.Request) (wire.Response, error) {
	var response wire.Response
	actions, err := checkedActions(request)
	if err != nil {
		return response, err
	}
	runner, err := s.newRunner(program, request)
	if err != nil {
		return response, err
	}
	runner.Notice = func(_ action.Action, message string) { response.Notices = append(response.Notices, message) }

	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, request.InputLimit())
	defer cancel()
	for i, step := range actions {
		isRequestsWait := request.Wait != nil && i == len(actions)-1
		if isRequestsWait {
			limited, cancel = context.WithTimeout(ctx, request.Timeout)
			defer cancel()
		}
		matched, err := s.held.run(limited, runner, step)
		response.Elapsed = time.Since(start)
		if err != nil {
			return failedAt(ctx, program, request, actions[:i+1], response, err)
		}
		if step.IsWait() {
			response.Outcome = wire.Met
			response.Match = &matched
		}
	}

	sentAndWaited := request.Wait != nil && len(request.Inputs) > 0
	if request.Show || sentAndWaited {
		if last := actions[len(actions)-1]; !last.IsWait() {
			awaitReaction(ctx, program)
		}
		response.Text = new(visibleText(ctx, program))
	}
	return describe(program, response), nil
}

// checkedActions returns a request's actions, if every one of them can be taken.
func checkedActions(request wire.Request) ([]action.Action, error) {
	actions, err := request.Actions()
	if err != nil {
		return nil, err
	}
	for _, step := range actions {
		err := step.Check()
		if errors.Is(err, action.ErrUnknown) {
			return nil, wire.Mismatchf("it has no step %q", step.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	return actions, nil
}

func (s *server) newRunner(program *session.Session, request wire.Request) (*action.Runner, error) {
	expressions := request.Ignore
	if request.Wait != nil {
		expressions = slices.Concat(expressions, request.Wait.Ignore)
	}
	ignore, err := match.CompileAll(expressions)
	if err != nil {
		return nil, err
	}
	return &action.Runner{
		Session:    program,
		TypeDelay:  request.TypeDelay,
		SkipPauses: request.SkipPauses,
		Ignore:     ignore,
		Resized:    s.recorder.Resize,
	}, nil
}

// failedAt finishes the response to a request whose last action taken has failed with err.
func failedAt(
	ctx context.Context, program *session.Session, request wire.Request, taken []action.Action, response wire.Response, err error,
) (wire.Response, error) {
	response.Match = nil
	response.Outcome = ""
	response.Step = len(taken)
	response.Text = new(excerpt(ctx, program))

	waited := taken[len(taken)-1].IsWait()
	switch {
	case waited && errors.Is(err, context.DeadlineExceeded):
		response.Outcome = wire.TimedOut
		return describe(program, response), nil
	case waited && errors.Is(err, session.ErrEnded):
		response.Outcome = wire.Exited
		return describe(program, response), nil
	}
	failure := &wire.Error{Class: wire.Failed, Message: program.Mask(explain(err, request, taken))}
	if errors.Is(err, session.ErrNotShown) {
		failure.Class = wire.NotShown
	}
	return response, failure
}

// explain says why the last action taken has failed.
func explain(err error, request wire.Request, taken []action.Action) string {
	last := len(taken) - 1
	message := err.Error()
	switch {
	case errors.Is(err, context.DeadlineExceeded) && taken[last].IsInput():
		message = fmt.Sprintf("the program had not taken the input after %v", request.InputLimit())
	case errors.Is(err, context.DeadlineExceeded):
		message = fmt.Sprintf("timed out after %v", request.Timeout)
	case errors.Is(err, session.ErrNotShown):
		guard := taken[last-1]
		message = fmt.Sprintf("nothing was sent: %q is not on the screen", guard.Text)
	}
	if len(request.Steps) > 1 {
		return fmt.Sprintf("step %d (%v): %s", last+1, taken[last], message)
	}
	return message
}
