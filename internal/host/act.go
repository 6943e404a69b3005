package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
)

// act carries out a request's actions. Whatever goes wrong, the screen comes back.
func (s *server) act(ctx context.Context, program *session.Session, request Request) (Response, error) {
	var response Response
	actions, runner, err := s.prepare(program, request)
	if err != nil {
		return response, err
	}
	runner.Notice = func(_ action.Action, message string) { response.Notices = append(response.Notices, message) }
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, request.limit())
	defer cancel()
	for i, a := range actions {
		if isWait := request.Wait != nil && i == len(actions)-1; isWait {
			limited, cancel = context.WithTimeout(ctx, request.Timeout)
			defer cancel()
		}
		matched, err := runner.Run(limited, a)
		if a.Waits() {
			response.Match, response.Outcome = &matched, outcomeOf(err)
		}
		if err == nil {
			continue
		}
		response.Match, response.Step, response.Elapsed = nil, i+1, time.Since(start)
		response.Text = new(excerpt(ctx, program))
		if a.Waits() && response.Outcome != "" {
			return describe(program, response), nil
		}
		response.Outcome = ""
		return response, errors.New(program.Mask(explainFailure(err, request, actions[:i+1])))
	}
	response.Elapsed = time.Since(start)
	if request.Show || request.Wait != nil && len(request.Inputs) > 0 {
		response.Text = new(visibleText(ctx, program, !actions[len(actions)-1].Waits()))
	}
	return describe(program, response), nil
}

// minForInput is the least time that a command's own input gets, because pacing is never cut short.
const minForInput = 10 * time.Second

// limit returns the time for all but the request's Wait, which has Timeout to itself.
func (r Request) limit() time.Duration {
	if r.Show && r.Wait == nil { // the steps of do share the limit
		return r.Timeout
	}
	return max(r.Timeout, minForInput)
}

func (s *server) prepare(program *session.Session, request Request) ([]action.Action, *action.Runner, error) {
	actions, err := request.actions()
	if err != nil {
		return nil, nil, err
	}
	for _, a := range actions {
		if err := a.Check(); errors.Is(err, action.ErrUnknown) {
			return nil, nil, mismatch("it has no step %q", a.Name)
		} else if err != nil {
			return nil, nil, err
		}
	}
	runner := &action.Runner{Session: program, TypeDelay: request.TypeDelay, Brisk: request.Brisk, Resized: s.recorder.Resize}
	ignore := request.Ignore
	if request.Wait != nil {
		ignore = slices.Concat(ignore, request.Wait.Ignore)
	}
	runner.Ignore, err = match.CompileAll(ignore)
	return actions, runner, err
}

func outcomeOf(err error) Outcome {
	switch {
	case err == nil:
		return Met
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	case errors.Is(err, session.ErrEnded):
		return Exited
	}
	return ""
}

// NotShown ends the message of a request whose guard has failed.
const NotShown = "is not on the screen"

// explainFailure says why the last of the actions, which is no wait, has failed.
func explainFailure(err error, request Request, taken []action.Action) string {
	last := len(taken) - 1
	message := err.Error()
	switch {
	case errors.Is(err, context.DeadlineExceeded) && taken[last].Types():
		message = fmt.Sprintf("the program had not taken the input after %v", request.limit())
	case errors.Is(err, context.DeadlineExceeded):
		message = fmt.Sprintf("timed out after %v", request.Timeout)
	case errors.Is(err, session.ErrNotShown):
		message = fmt.Sprintf("nothing was sent: %q %s", taken[last-1].Text, NotShown)
	}
	if len(request.Steps) > 1 {
		return fmt.Sprintf("step %d (%v): %s", last+1, taken[last], message)
	}
	return message
}

// actions parses a request into the one vocabulary.
func (r Request) actions() (all []action.Action, err error) {
	if r.If != nil {
		all = append(all, r.If.action("if"))
	}
	for _, input := range r.Inputs {
		a, err := input.action()
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	all = append(all, r.Steps...)
	if r.Wait != nil {
		a, err := r.Wait.Action()
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	if len(all) == 0 {
		return nil, errors.New("there is no step to take")
	}
	return all, nil
}

func (t Text) action(name string) action.Action {
	if t.Regex {
		name += "-regex"
	}
	return action.New(name, t.Text)
}

// Action returns the wait as an action.
func (w *Wait) Action() (action.Action, error) {
	switch w.Goal {
	case Present:
		return w.action("wait"), nil
	case New:
		return w.action("expect"), nil
	case Gone:
		return w.action("wait-gone"), nil
	case Stable:
		return action.New("wait-stable", w.For.String()), nil
	case Exit:
		return action.New("wait-exit", ""), nil
	case Status:
		return action.New("wait-status", w.Text.Text), nil
	case Title:
		return action.New("wait-title", w.Text.Text), nil
	}
	return action.Action{}, mismatch("it cannot wait for %q", w.Goal)
}

func (in Input) action() (action.Action, error) {
	place := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	switch in.Kind {
	case Type:
		return action.Action{Name: "send", Text: in.Data}, nil
	case Paste, Line, Forward:
		return action.Action{Name: string(in.Kind), Text: in.Data}, nil
	case Key:
		return action.New("key", in.Name), nil
	case Click:
		return action.New("click", fmt.Sprintf("%s,%s,%s", place(in.Row), place(in.Col), in.Name)), nil
	case Scroll:
		return action.New("scroll", fmt.Sprintf("%s,1,%s,%s", in.Name, place(in.Row), place(in.Col))), nil
	}
	return action.Action{}, mismatch("it cannot send %q", in.Kind)
}
