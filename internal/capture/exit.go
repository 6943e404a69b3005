package capture

import (
	"errors"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/child"
)

// The exit statuses that are not the program's own. The last two are those of timeout(1).
const (
	StatusUnmet   = 1
	StatusTimeout = 124
	StatusOwn     = 125
)

// Exit turns the result of a run into what a command's Run returns. It reports an
// Unfinished error itself, so that the screen comes after the message.
func Exit(env *cli.Env, status int, err error) error {
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		status = StatusUnmet
		if unfinished.TimedOut {
			status = StatusTimeout
		}
		env.Fail(&cli.ExitError{Status: status, Err: err})
		env.Show(unfinished.Screen)
		return nil
	}
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		return &cli.ExitError{Status: failure.Status(), Err: err}
	}
	if err == nil || errors.Is(err, cli.ErrReaderGone) {
		return &cli.ExitError{Status: status}
	}
	return err
}
