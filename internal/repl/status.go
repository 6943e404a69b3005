package repl

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/drive"
)

// A commandFailure ends a run because --status has given a number other than 0.
type commandFailure struct {
	label  string
	status int
}

func (f *commandFailure) Error() string {
	return fmt.Sprintf("%s has failed with status %d", f.label, f.status)
}

// exit returns the failure with the run's status, which is the command's if a process can have that.
func (f *commandFailure) exit() error {
	const largest = 255
	if f.status < 0 || f.status > largest {
		return &cli.ExitError{Status: drive.StatusUnmet, Err: f}
	}
	return &cli.ExitError{Status: f.status, Err: f}
}

// askStatus sends the command of --status, and returns its number. Other lines, such as a shell's news of its jobs, are strays.
func (r *run) askStatus(ctx context.Context, label string) (int, error) {
	r.pending = fmt.Sprintf("the prompt %s after the --status of %s", r.prompts.describe(), label)
	var reply strings.Builder
	if err := r.withTimeout(ctx, func(ctx context.Context) error { return r.enterCommand(ctx, r.Status, &reply) }); err != nil {
		return 0, err
	}
	var numbers []int
	var others []string
	for line := range strings.Lines(reply.String()) {
		line = strings.TrimSpace(line)
		if number, err := strconv.Atoi(line); err == nil {
			numbers = append(numbers, number)
		} else if line != "" {
			others = append(others, line)
		}
	}
	if len(numbers) != 1 {
		return 0, drive.Failure(fmt.Errorf("--status %q gave %s after %s, which is not one number",
			r.Status, r.records.Quote(reply.String()), label))
	}
	for _, line := range others {
		r.noteStray(line)
	}
	return numbers[0], nil
}

// checkStatus returns a *commandFailure, unless the command has succeeded or the run is to go on.
func (r *run) checkStatus(label string, status int) error {
	if status == 0 {
		return nil
	}
	failure := &commandFailure{label: label, status: status}
	if r.KeepGoing {
		r.records.Notice(failure.Error())
		return nil
	}
	return failure
}
