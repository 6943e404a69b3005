package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// sending returns the runFunc for inputs that are known in advance.
func sending(inputs ...input.Input) runFunc {
	return func(ctx context.Context, r *Runner) error {
		return r.send(ctx, inputs...)
	}
}

func line(a Action) (runFunc, error)      { return sending(input.Line(string(a.Text))...), nil }
func paste(a Action) (runFunc, error)     { return sending(input.Paste(string(a.Text))), nil }
func pasteFile(a Action) (runFunc, error) { return sending(input.Paste(string(a.Value))), nil }
func sendEnv(a Action) (runFunc, error)   { return sending(input.Secret(string(a.Value))), nil }
func forward(a Action) (runFunc, error)   { return sending(input.Forward(string(a.Text))), nil }

func lineEnv(a Action) (runFunc, error) {
	return sending(input.Secret(string(a.Value)), input.Key(keys.Enter)), nil
}

func send(a Action) (runFunc, error) {
	if a.Stdin {
		return sendStdin, nil
	}
	return sending(input.Text(string(a.Text))), nil
}

// sendStdin sends stdin as it arrives.
func sendStdin(ctx context.Context, r *Runner) error {
	buf := make([]byte, 32<<10)
	for {
		next := readStdin(buf)
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-r.Terminal.Ended():
			return unsentStdin(next)
		case read := <-next:
			if errors.Is(read.err, io.EOF) {
				return nil
			}
			if read.err != nil {
				return fmt.Errorf("cannot read stdin: %w", errors.Unwrap(read.err))
			}
			if err := r.send(ctx, input.Text(read.text)); err != nil {
				return err
			}
		}
	}
}

// unsentStdin returns live.ErrEnded if stdin still had data for a program that has ended.
func unsentStdin(next <-chan readResult) error {
	select {
	case read := <-next:
		if read.text != "" {
			return live.ErrEnded
		}
	case <-time.After(state.MaxPoll): // stdin has no data ready
	}
	return nil
}

type readResult struct {
	text string
	err  error
}

// readStdin makes one read in the background. A read cannot be interrupted, so if no input arrives, the
// goroutine lasts until the process exits.
func readStdin(buf []byte) <-chan readResult {
	result := make(chan readResult, 1)
	go func() {
		n, err := os.Stdin.Read(buf)
		result <- readResult{text: string(buf[:n]), err: err}
	}()
	return result
}

// maxPresses is the most presses of a key in one action.
const maxPresses = 10000

// key takes NAME, or NAME and a count.
func key(a Action) (runFunc, error) {
	name, count := string(a.Text), 1
	if fields := strings.Fields(name); len(fields) == 2 {
		var err error
		if count, err = strconv.Atoi(fields[1]); err != nil || count < 1 || count > maxPresses {
			return nil, fmt.Errorf("%q is not a count from 1 to %d, as in 'Down 3'", fields[1], maxPresses)
		}
		name = fields[0]
	}
	pressed, err := keys.Parse(name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) (err error) {
		for i := 0; i < count && err == nil; i++ { // a rule may run between two presses
			err = r.send(ctx, input.Key(pressed))
		}
		return err
	}, nil
}

// guard only stores its pattern. The next input checks the pattern at the moment it is sent.
func guard(pattern match.Pattern) runFunc {
	return func(_ context.Context, r *Runner) error {
		r.guard = &pattern
		return nil
	}
}

func resize(a Action) (runFunc, error) {
	size, err := parseSize(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		if err := wait.Start(ctx, r.Terminal); err != nil {
			return err
		}
		wait.Reaction(ctx, r.Terminal)
		if r.Resized != nil {
			if err := r.Resized(size); err != nil {
				return err
			}
		}
		return r.Terminal.Resize(size)
	}, nil
}

func parseSize(text string) (screen.Size, error) {
	rowsText, colsText, _ := strings.Cut(strings.ToLower(text), "x")
	rows, rowsErr := strconv.Atoi(rowsText)
	cols, colsErr := strconv.Atoi(colsText)
	if rowsErr != nil || colsErr != nil {
		return screen.Size{}, errors.New("not a size of the form ROWSxCOLS, such as 24x80")
	}
	size := screen.Size{Rows: rows, Cols: cols}
	return size, size.Check()
}
