package action

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/wait"

	"golang.org/x/sys/unix"
)

func signal(a Action) (runFunc, error) {
	name := "SIG" + strings.TrimPrefix(strings.ToUpper(string(a.Text)), "SIG")
	number := unix.SignalNum(name)
	if number == 0 {
		return nil, errors.New("not the name of a signal, such as TERM, INT, HUP, KILL, TSTP, CONT or WINCH")
	}
	return func(ctx context.Context, r *Runner) error {
		err := r.Signal(ctx, number)
		if errors.Is(err, live.ErrEnded) {
			return &Unmet{Reason: "the program had ended, so no signal was sent"}
		}
		return err
	}, nil
}

// An Exit is the error with which the exit step ends a run.
type Exit struct{ Status int }

func (e *Exit) Error() string { return fmt.Sprintf("the run exits with status %d", e.Status) }

func parseStatus(text []byte) (int, error) {
	status, err := strconv.ParseUint(string(text), 10, 8)
	if err != nil {
		return 0, errors.New("not an exit status from 0 to 255; a program that is killed by a signal has status 128 plus the signal's number")
	}
	return int(status), nil
}

func exit(a Action) (runFunc, error) {
	status, err := parseStatus(a.Text)
	return func(context.Context, *Runner) error { return &Exit{Status: status} }, err
}

func checkExit(a Action) (runFunc, error) {
	want, err := parseStatus(a.Text)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		if err := awaitExit(ctx, r); err != nil {
			return err
		}
		if condition := r.Terminal.Condition(); condition.Status != want {
			return &Unmet{Reason: fmt.Sprintf("the program has ended with status %d, not %d", condition.Status, want)}
		}
		r.met.Text = string(a.Text)
		r.HasCheckedExit = true
		return nil
	}, nil
}

func checkRestored(Action) (runFunc, error) {
	return func(ctx context.Context, r *Runner) error {
		left, err := wait.Leaving(ctx, r.Terminal)
		if err != nil {
			return err
		}
		if !left.HasSettings {
			r.notice("this system discards a terminal's settings when its program ends, so only the modes were checked")
		}
		var faults []string
		if len(left.Modes) > 0 {
			faults = append(faults, "did not turn off "+strings.Join(left.Modes, ", "))
		}
		if len(left.Settings) > 0 {
			faults = append(faults, "did not restore the terminal's settings for "+strings.Join(left.Settings, ", "))
		}
		if faults != nil {
			return &Unmet{Reason: "the program " + strings.Join(faults, ", and ")}
		}
		return nil
	}, nil
}
