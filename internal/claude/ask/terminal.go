package ask

import (
	"context"
	"errors"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/session"
)

// errScreenChanged means that a key was held back, because what it was meant for had left the screen.
var errScreenChanged = errors.New("nothing more was typed, because Claude Code's screen has changed")

// A terminal is what Claude Code runs on: a session of this process, or one that a host keeps.
// The methods are those of session.Session.
type terminal interface {
	AwaitChange(ctx context.Context, seen int) int
	AwaitReportedScreen(ctx context.Context)
	Progress() session.Progress
	Frame(ctx context.Context, withScrollback bool) session.Frame
	Listening() bool
	// Take carries out actions. brisk is as in session.Sending.
	Take(ctx context.Context, brisk bool, steps ...action.Action) error
	// Failure returns why nothing more will be drawn, or nil.
	Failure() error
}

// own is a session of this process.
type own struct{ *session.Session }

func (o own) Take(ctx context.Context, brisk bool, steps ...action.Action) error {
	runner := action.Runner{Session: o.Session, Brisk: brisk}
	for _, step := range steps {
		_, err := runner.Run(ctx, step)
		if errors.Is(err, session.ErrNotShown) {
			return errScreenChanged
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o own) Failure() error {
	select {
	case <-o.Ended():
	default:
		return nil
	}
	if status, exited := o.Status(); exited {
		return &ExitError{status}
	}
	<-o.Drained()
	return o.OutputErr()
}
