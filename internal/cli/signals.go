package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// signalGrace is how long a filter gets, after a signal, to write its remaining output. If vtrender gets SIGTERM
// while the pager that it writes to is not reading, the last write blocks, and vtrender must still exit.
const signalGrace = 5 * time.Second

// Interruptible returns a context that is cancelled by SIGINT, SIGTERM, SIGQUIT or SIGHUP. The cause is a silent
// ExitError whose status is 128 plus the signal's number. Under nohup, SIGHUP is ignored.
func Interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	nohup := signal.Ignored(syscall.SIGHUP)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
	go func() { // ends with ctx
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case received := <-signals:
				if nohup && received == syscall.SIGHUP {
					continue
				}
				if number, ok := received.(syscall.Signal); ok {
					cancel(&ExitError{Status: 128 + int(number)})
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// UntilSignal runs a filter with a context that a signal cancels. After a signal it waits at most signalGrace
// for the filter, and fails with that signal's status.
func UntilSignal(filter func(ctx context.Context) error) error {
	ctx, cancel := Interruptible(context.Background())
	defer cancel()
	var err error
	done := make(chan struct{})
	go func() { // may last until the process exits
		err = filter(ctx)
		close(done)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(signalGrace):
		}
	}
	return context.Cause(ctx)
}
