package drive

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

// isFailure reports whether a run's error should be reported. A closed stdout is not a failure, and neither is an exit step with status 0.
func isFailure(err error) bool {
	exit, isExit := errors.AsType[*cli.ExitError](err)
	return err != nil && !errors.Is(err, cli.ErrReaderGone) && (!isExit || exit.Status != 0)
}

// statusOf returns the exit status for the result of a run.
func statusOf(status int, err error) int {
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		return unfinished.Status
	}
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		return failure.Status()
	}
	if exit, ok := errors.AsType[*cli.ExitError](err); ok { // as after a signal
		return exit.Status
	}
	if isFailure(err) {
		return StatusOwn
	}
	return status
}

// Exit converts the result of a run to the error that a command's Run returns. It prints an Unfinished
// error itself, so that the screen follows the message.
func Exit(env *cli.Env, status int, err error) error {
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		return exit
	}
	exit := &cli.ExitError{Status: statusOf(status, err)}
	if isFailure(err) {
		exit.Err = err
	}
	unfinished, ok := errors.AsType[*Unfinished](err)
	if !ok {
		return exit
	}
	env.Fail(exit)
	if unfinished.Diff != "" {
		env.ShowDiff(unfinished.Diff)
		return nil
	}
	env.Show(unfinished.Screen)
	return nil
}
