package repl

import (
	"context"
	"time"

	"terminal-capture/internal/pty/drive"
)

const (
	// streamDelay is how long a whole line is held back, in case the program rewrites it:
	//
	//	"layer 1: 0%", newline → 100 ms → cursor up, "layer 1: done": only that is output
	streamDelay = 500 * time.Millisecond

	// bannerPause is how long a program whose waiting cannot be seen must stay at a text that is unlike a prompt:
	//
	//	"Connecting... " → 1 s → "done", newline, "db> "
	bannerPause = 2 * time.Second

	// ignoredKey is how long such a program gets to show that a key has done something:
	//
	//	Ctrl+D → a console draws nothing → ignoredKey → Enter → its prompt again
	ignoredKey = 2 * time.Second

	// maxEcho is how long a line with tabs gets to show as it was sent:
	//
	//	"touch a", tab → the line editor draws "touch a?" → maxEcho → the line is refused
	maxEcho = 5 * time.Second

	// minTimeoutPoll keeps the timeout from spinning when little of it is left, and its clock is stopped:
	//
	//	1 µs is left → the reader of the output stops reading → 1 µs is still left
	minTimeoutPoll = 10 * time.Millisecond
)

// withTimeout applies Options.Timeout, which does not count the time spent waiting for the reader of the output.
func (r *run) withTimeout(ctx context.Context, do func(context.Context) error) error {
	if r.Timeout == 0 {
		return do(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	start := time.Now()
	blockedBefore := r.output.blocked.Total()
	timeLeft := func() time.Duration {
		elapsed := time.Since(start)
		blocked := r.output.blocked.Total() - blockedBefore
		return r.Timeout - elapsed + blocked
	}
	go func() { // ends with ctx
		for left := r.Timeout; left > 0; left = timeLeft() {
			select {
			case <-time.After(max(left, minTimeoutPoll)):
			case <-ctx.Done():
				return
			}
		}
		cancel(drive.ErrTimeout)
	}()
	return do(ctx)
}
