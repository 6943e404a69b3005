package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
)

// act sends a request's inputs, and then waits. Whatever goes wrong, the screen comes back.
func act(ctx context.Context, program *session.Session, request Request) (Response, error) {
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	if len(request.Inputs) > 0 {
		switch err := sendInputs(limited, program, request); {
		case errors.Is(err, context.DeadlineExceeded):
			return glance(ctx, program), fmt.Errorf("the program had not taken the input after %v", request.Timeout)
		case errors.Is(err, session.ErrNotShown):
			return glance(ctx, program), fmt.Errorf("nothing was sent: %q is not on the screen", request.If.Text)
		case err != nil:
			return glance(ctx, program), err
		}
	}
	if request.Wait == nil {
		return describe(program), nil
	}
	outcome := Met
	switch err := request.Wait.run(limited, program); {
	case errors.Is(err, context.DeadlineExceeded):
		outcome = TimedOut
	case errors.Is(err, session.ErrEnded):
		outcome = Exited
	case err != nil:
		return Response{}, err
	}
	elapsed, response := time.Since(start), describe(program)
	if outcome != Met || len(request.Inputs) > 0 {
		response.Text = glance(ctx, program).Text
	}
	response.Outcome, response.Elapsed = outcome, elapsed
	return response, nil
}

// Pattern compiles the text.
func (t Text) Pattern() (session.Pattern, error) {
	if t.Regex {
		return session.Regexp(t.Text)
	}
	return session.Literal(t.Text)
}

func (w *Wait) run(ctx context.Context, program *session.Session) error {
	switch w.Goal {
	case Exit:
		if err := program.Sleep(ctx, math.MaxInt64); describe(program).ExitCode == nil {
			return errors.Join(err, session.ErrEnded) // it is being killed
		}
		return nil
	case Stable:
		masks := make([]session.Pattern, len(w.Ignore))
		for i, expr := range w.Ignore {
			var err error
			if masks[i], err = session.Regexp(expr); err != nil {
				return err
			}
		}
		return program.WaitStable(ctx, w.For, masks)
	case Present, New, Gone:
		pattern, err := w.Pattern()
		if err != nil {
			return err
		}
		return program.Wait(ctx, map[Goal]session.Goal{Present: session.Present, New: session.New, Gone: session.Gone}[w.Goal], pattern)
	}
	return mismatch("it cannot wait for %q", w.Goal)
}

func sendInputs(ctx context.Context, program *session.Session, request Request) error {
	var only *session.Pattern
	if request.If != nil {
		pattern, err := request.If.Pattern()
		if only = &pattern; err != nil {
			return err
		}
	}
	var all []session.Input
	for _, input := range request.Inputs {
		more, err := input.translate(ctx, program)
		if err != nil {
			return err
		}
		all = append(all, more...)
	}
	return program.Send(ctx, only, all...)
}

func (in Input) translate(ctx context.Context, program *session.Session) ([]session.Input, error) {
	switch in.Kind {
	case Type:
		return []session.Input{session.Text(string(in.Data))}, nil
	case Paste:
		return []session.Input{session.Paste(string(in.Data))}, nil
	case Line:
		return session.Line(string(in.Data)), nil
	case Forward:
		return []session.Input{session.Forward(string(in.Data))}, nil
	case Key:
		key, err := keys.Parse(in.Name)
		return []session.Input{session.Key(key)}, err
	case Click, Scroll:
		return in.mouse(ctx, program)
	}
	return nil, mismatch("it cannot send %q", in.Kind)
}

// mouse turns the wheel into arrow keys for a program that has not turned the mouse on, as terminals do.
func (in Input) mouse(ctx context.Context, program *session.Session) ([]session.Input, error) {
	if err := program.AwaitStart(ctx); err != nil {
		return nil, err
	}
	buttons := map[string]keys.Button{"left": keys.Left, "middle": keys.Middle, "right": keys.Right}
	if in.Kind == Scroll {
		if program.Modes().Mouse == 0 {
			return Input{Kind: Key, Name: in.Name}.translate(ctx, program)
		}
		buttons = map[string]keys.Button{"up": keys.WheelUp, "down": keys.WheelDown, "left": keys.WheelLeft, "right": keys.WheelRight}
	}
	button, ok := buttons[in.Name]
	if !ok {
		return nil, mismatch("it has no button %q", in.Name)
	}
	size := program.Size()
	row, col := size.Rows/2, size.Cols/2
	if in.Row != nil {
		row = *in.Row
	}
	if in.Col != nil {
		col = *in.Col
	}
	return []session.Input{session.Click(button, row, col)}, nil
}
