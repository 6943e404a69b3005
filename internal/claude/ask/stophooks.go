package ask

import (
	"cmp"
	"context"
	"slices"

	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// awaitStopHooks waits for Stop hooks that run in the background, and reports whether one has woken Claude again.
// Claude Code reports that it is done while such a hook runs, but claude -p waits for a hook with asyncRewake.
//
// Each hook is a child of Claude Code and a session leader. If there is no such child, the wait for the transcript is skipped.
func (r *run) awaitStopHooks(ctx context.Context) (hasWoken bool, err error) {
	hooks := child.DetachedChildren(cmp.Or(r.program.process().Pid, r.program.pid))
	if r.LeaveBackground || !r.usesTranscript() || r.view.isAsking() || len(hooks) == 0 {
		return false, nil
	}
	isClosed := func() bool { return r.candidates.only() != nil && r.candidates.only().Answer().Closed }
	if _, err := r.pollUntil(ctx, exact.MaxLag, isClosed); err != nil {
		return false, err
	}
	turn := r.candidates.only()
	if turn == nil || !turn.Answer().HookRuns {
		return false, nil
	}
	r.plugin.AbandonAll() // the hook of a request that a person has answered would count as a running hook
	wakes := func() bool {
		answer := turn.Answer()
		return r.terminal.Report().State == screen.Working || !answer.Spoke || !answer.HookRuns
	}
	for isLast := false; !isLast && !hasWoken && err == nil; {
		isLast = !slices.ContainsFunc(hooks, child.Alive)
		hasWoken, err = r.pollUntil(ctx, finalSettles, wakes)
	}
	return hasWoken, err
}
