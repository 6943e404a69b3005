package ask

import (
	"context"
	"errors"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
)

// errScreenChanged means that a key was not sent, because its input box or dialog was no longer on the screen.
var errScreenChanged = errors.New("nothing more was typed, because Claude Code's screen has changed")

// A terminal is what Claude Code runs on: an ownSession or a keptSession.
type terminal interface {
	// These methods behave like their counterparts in packages live and wait.
	AwaitChange(ctx context.Context, seen int) int
	AwaitReportedScreen(ctx context.Context)
	Report() state.Report
	Frame(ctx context.Context, withScrollback bool) live.Frame
	Listening() bool

	// Act runs the steps in order. If a guard step does not match the screen, Act stops with errScreenChanged.
	Act(ctx context.Context, steps ...action.Action) error
	// Failure returns why nothing more will be drawn, or nil.
	Failure() error
}

// An ownSession is a session that belongs to this process, and ends with the run.
type ownSession struct {
	*live.Terminal
	driver *drive.Driver
}

func (s ownSession) AwaitReportedScreen(ctx context.Context) { wait.ReportedScreen(ctx, s.Terminal) }

func (s ownSession) Act(ctx context.Context, steps ...action.Action) error {
	err := s.driver.Sequence(drive.Style{}).Take(ctx, steps)
	if errors.Is(err, input.ErrNotShown) {
		return errScreenChanged
	}
	return err
}

func (s ownSession) Failure() error {
	select {
	case <-s.Ended():
	default:
		return nil
	}
	if status, exited := s.Status(); exited {
		return &ExitError{Status: status}
	}
	<-s.Drained()
	return s.OutputErr()
}
