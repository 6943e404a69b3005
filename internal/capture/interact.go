package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	tty "golang.org/x/term"

	"terminal-capture/internal/console"
	"terminal-capture/internal/pty/session"
)

// interact hands the program to the person at the terminal, until it ends.
func (r *run) interact(ctx context.Context) (status int, err error) {
	before, err := tty.MakeRaw(syscall.Stdin)
	if err != nil {
		return 0, fmt.Errorf("cannot hand the terminal over: %w", err)
	}
	defer tty.Restore(syscall.Stdin, before) //nolint:errcheck // it fails only if the terminal has gone
	if err := r.Console.Mirror(r.driver.Modes); err != nil {
		return 0, err
	}
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go r.forwardKeys(ctx, stop) // a read cannot be interrupted, so at worst this ends with the process
	resized := make(chan os.Signal, 1)
	resized <- syscall.SIGWINCH // the size may have changed since the start
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	for {
		select {
		case <-resized:
			r.matchTerminalSize()
		case <-r.driver.Drained():
			status, _ = r.driver.Status()
			return status, nil
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

// matchTerminalSize gives the program the size of the person's terminal.
func (r *run) matchTerminalSize() {
	size, ok := console.Size(os.Stdout)
	if !ok || size == r.driver.Size() {
		return
	}
	// The next write, or the end of the run, reports a failure of either.
	_ = r.records.Resize(size)
	_ = r.driver.Resize(size)
}

// forwardKeys sends stdin to the program, until either ends or ctx does.
func (r *run) forwardKeys(ctx context.Context, fail func(error)) {
	buf := make([]byte, 4096)
	for ctx.Err() == nil {
		n, err := os.Stdin.Read(buf)
		if err != nil {
			fail(errors.New("the terminal has gone"))
			return
		}
		if r.driver.Send(ctx, session.Sending{}, session.Forward(string(buf[:n]))) != nil {
			return // the program has ended
		}
	}
}
