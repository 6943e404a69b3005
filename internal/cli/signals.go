package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Interruptible returns a context that SIGINT, SIGTERM, SIGQUIT or SIGHUP ends,
// with a silent ExitError of 128 plus the signal's number as its cause. Under
// nohup, SIGHUP ends nothing.
func Interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	nohup := signal.Ignored(syscall.SIGHUP)
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
	go func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case received := <-signals:
				if number, ok := received.(syscall.Signal); ok && (number != syscall.SIGHUP || !nohup) {
					cancel(&ExitError{Status: 128 + int(number)})
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
