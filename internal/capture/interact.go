package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	tty "golang.org/x/term"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/console"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/scriptrec"
	"terminal-capture/internal/vt/term"
)

// interact connects the program to the user's terminal until the program exits.
func (r *run) interact(ctx context.Context) (status int, err error) {
	before, err := tty.MakeRaw(syscall.Stdin)
	if err != nil {
		return 0, fmt.Errorf("cannot connect your terminal to the program: %w", err)
	}
	defer tty.Restore(syscall.Stdin, before) //nolint:errcheck // it fails only if the terminal has been closed
	modes := func() term.Modes { return live.Get(r.driver.Terminal, live.Screen.Modes) }
	if err := r.Console.Mirror(modes); err != nil {
		return 0, err
	}
	if r.SaveScript != "" {
		r.script = scriptrec.New(r.Masks.Text)
		r.script.Resize(live.Get(r.driver.Terminal, live.Screen.Size))
		defer func() { err = cmp.Or(r.saveScript(), err) }()
	}
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go r.forwardKeys(ctx, stop) // a read cannot be interrupted, so this goroutine may last until the process exits
	resized := make(chan os.Signal, 1)
	resized <- syscall.SIGWINCH // the size may have changed since the start
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	for {
		select {
		case <-resized:
			r.matchTerminalSize()
		case <-r.driver.Terminal.Drained():
			status, _ = r.driver.Terminal.Status()
			return status, nil
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

// saveScript writes the user's input as a script, however the run ended.
func (r *run) saveScript() error {
	_, hasEnded := r.driver.Terminal.Status()
	if err := cli.Replace(r.SaveScript, []byte(r.script.Script(r.driver.Terminal.UserView(), hasEnded))); err != nil {
		return fmt.Errorf("--save-script %s: %w", r.SaveScript, cli.Cause(err))
	}
	return nil
}

// matchTerminalSize gives the program the size of the user's terminal.
func (r *run) matchTerminalSize() {
	size, ok := console.Size(os.Stdout)
	if !ok || size == live.Get(r.driver.Terminal, live.Screen.Size) {
		return
	}
	// If either call fails, the next write or the end of the run reports the error.
	_ = r.records.Resize(size)
	_ = r.driver.Terminal.Resize(size)
	if r.script != nil {
		r.script.Resize(size)
	}
}

// forwardKeys sends stdin to the program until stdin closes, the program exits or ctx ends.
func (r *run) forwardKeys(ctx context.Context, fail func(error)) {
	buf := make([]byte, 4096)
	for ctx.Err() == nil {
		n, err := os.Stdin.Read(buf)
		if err != nil {
			fail(errors.New("your terminal was closed"))
			return
		}
		if r.script != nil {
			r.script.Take(string(buf[:n]), r.driver.Terminal.UserView())
		}
		if r.driver.Keyboard.Send(ctx, input.Sending{}, input.Forward(string(buf[:n]))) != nil {
			return // the program has ended
		}
	}
}
