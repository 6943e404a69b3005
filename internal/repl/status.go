package repl

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/match"
)

// A commandFailure ends a run because --status has given a number other than 0.
type commandFailure struct {
	label  string
	status int
}

func (f *commandFailure) Error() string {
	return fmt.Sprintf("%s failed with status %d", f.label, f.status)
}

// exit wraps the failure in an error that sets the run's exit status.
func (f *commandFailure) exit() error { return &cli.ExitError{Status: ExitStatus(f.status), Err: f} }

// ExitStatus returns a command's status if it is a valid process exit status, and otherwise 1.
func ExitStatus(status int) int {
	const largest = 255
	if status < 0 || status > largest {
		return drive.StatusUnmet
	}
	return status
}

// askStatus sends the --status command, and returns the number that it prints. Other lines, such as job messages, go to addStray.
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
		return 0, drive.Failure(fmt.Errorf("--status %q gave %s after %s, which is not one number; "+
			"give a command in this program's language, or omit --status",
			r.Status, r.records.Quote(reply.String()), label))
	}
	for _, line := range others {
		r.stream.addStray(line)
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
		r.notice(failure.Error())
		return nil
	}
	return failure
}

// ParseFlags checks the values of --prompt and --status, each of which is nil if the flag was not given.
func ParseFlags(prompt, status *string) (re *regexp.Regexp, statusCommand string, err error) {
	if status != nil {
		if statusCommand = *status; strings.TrimSpace(statusCommand) == "" {
			return nil, "", errors.New("--status needs a command that prints a number, such as 'echo $?'")
		}
	}
	if prompt != nil {
		if re, err = match.CompileRegexp(*prompt); err != nil {
			return nil, "", fmt.Errorf("--prompt: %w", err)
		}
	}
	return re, statusCommand, nil
}
