package ask

import (
	"errors"
	"fmt"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
)

// An ExitError means that Claude Code exited by itself before answering.
type ExitError struct{ Status int }

func (e *ExitError) Error() string {
	return fmt.Sprintf("no answer: Claude Code ended with status %d", e.Status)
}

// A RefusedError means that the session cannot be used in the requested way.
type RefusedError struct{ error }

func refusef(format string, args ...any) error { return &RefusedError{fmt.Errorf(format, args...)} }

// Explain reports a run's failure, if any, and sets the exit status. It returns whether there is a result to write.
func Explain(env *cli.Env, result *Result, err error) (hasResult bool) {
	_, isSignal := errors.AsType[*cli.ExitError](err)
	switch {
	case isSignal || errors.Is(err, cli.ErrReaderGone):
		env.Fail(err)
		return false
	case err != nil:
		env.Fail(WithStatus(err))
	default:
		env.Fail(result.Problem)
	}
	if result != nil {
		env.Show(result.Screen)
	}
	return result != nil
}

// WithStatus gives an error of this package its exit status.
func WithStatus(err error) error {
	if _, isSignal := errors.AsType[*cli.ExitError](err); err == nil || isSignal {
		return err
	}
	return &cli.ExitError{Status: statusOf(err), Err: err}
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		return failure.Status()
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return max(exit.Status, 1)
	}
	if failure, ok := errors.AsType[*wire.Error](err); ok && failure.Status() != 0 {
		return failure.Status()
	}
	if _, refused := errors.AsType[*RefusedError](err); refused {
		return 1
	}
	if errors.Is(err, drive.ErrTimeout) {
		return drive.StatusTimeout
	}
	return drive.StatusOwn
}
