package child

import (
	"context"
	"syscall"
	"time"
)

// AskToEnd sends SIGTERM to the program's process group, and returns when the
// program has gone or ctx has ended. The terminal stays open, and no other
// process is signalled, so the program can run what it needs to as it leaves.
func (c *Child) AskToEnd(ctx context.Context) {
	if c.hasExited() {
		return
	}
	group := -c.tree.Leader
	_ = syscall.Kill(group, syscall.SIGTERM) // it may have just ended
	select {
	case <-c.exited:
	case <-ctx.Done():
		return
	}
	// A leader that did not handle the signal may be a script that started the real program.
	for c.killed && ctx.Err() == nil && syscall.Kill(group, 0) == nil {
		select {
		case <-c.reaped:
		case <-time.After(rescanEvery):
		case <-ctx.Done():
		}
	}
}
