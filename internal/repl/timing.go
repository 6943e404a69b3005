package repl

import (
	"context"
	"time"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/state"
)

const (
	// streamDelay is how long a complete line is buffered, in case the program rewrites it:
	//
	//	"layer 1: 0%", newline → 100 ms → cursor up, "layer 1: done": only that is output
	streamDelay = 500 * time.Millisecond

	// bannerPause is how long to wait for more output after a key or text unlike a prompt, if the process state is hidden:
	//
	//	"Connecting... " → 1 s → "done", newline, "db> "
	//	Ctrl+D → a console draws nothing → bannerPause → Enter → its prompt again
	bannerPause = 2 * time.Second
)

// withTimeout applies Options.Timeout, which does not count the time spent waiting for the reader of the output.
func (r *run) withTimeout(ctx context.Context, do func(context.Context) error) error {
	if r.Timeout == 0 {
		return do(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	start, timeout := time.Now(), r.Timeout // the goroutine may outlive this command, and the next command changes r.Timeout
	blockedBefore := r.output.blocked.Total()
	timeLeft := func() time.Duration {
		elapsed := time.Since(start)
		blocked := r.output.blocked.Total() - blockedBefore
		return timeout - elapsed + blocked
	}
	go func() { // ends with ctx
		for left := timeout; left > 0; left = timeLeft() {
			select {
			case <-time.After(max(left, state.Tick)): // the minimum prevents spinning while the clock is stopped
			case <-ctx.Done():
				return
			}
		}
		cancel(drive.ErrTimeout)
	}()
	return do(ctx)
}
