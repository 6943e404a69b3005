package child

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"syscall"
	"time"
)

// AskToEnd sends SIGTERM to the program's process group, and returns when the program has exited or ctx is
// done. The terminal stays open and no other process is signalled, so the program can run its cleanup commands.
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
	if !c.killed {
		return
	}
	// A leader that did not handle the signal may be a script that started the
	// real program, so wait for the rest of its group.
	for ctx.Err() == nil && syscall.Kill(group, 0) == nil {
		select {
		case <-c.reaped:
		case <-time.After(rescanEvery):
		case <-ctx.Done():
		}
	}
}

// Stopped names the processes that Stop terminated, each as "sleep (pid 12)".
type Stopped struct {
	// Daemons would have outlived the hang-up: they had left the program's session, or ignored SIGHUP.
	Daemons []string
	// Killed did not exit within the grace period, and were sent SIGKILL.
	Killed []string
}

// Stop hangs up the terminal and terminates the whole tree: SIGHUP, then SIGKILL for whatever is left after
// the grace period. It returns when all the processes have exited, or with an error if some cannot be killed.
func (c *Child) Stop(grace Grace) (stopped Stopped, err error) {
	defer c.monitor.close()
	if c.tree.adoptsOrphans && c.hasExited() && !hasChildren() {
		c.hangUp()
		<-c.childless
		return stopped, nil
	}
	// Without a subreaper, a process is easier to find while its parent lives.
	left := c.members(nil)
	for _, p := range left {
		if p.session != c.tree.Leader || p.ignoresHangUp() {
			stopped.Daemons = append(stopped.Daemons, p.String())
		}
	}
	k := newKiller(grace, c.members, left)
	for _, p := range left { // a daemon such as gpg-agent treats SIGHUP as a request to reload, and keeps running
		if p.session != c.tree.Leader && (p.parent == c.tree.owner || p.parent == 1) {
			k.handlers[p.identity] = false
		}
	}
	c.hangUp()
	k.rescan = c.reaped
	if c.tree.adoptsOrphans {
		k.allGone = c.childless
	}
	err = k.run(left)
	stopped.Killed = slices.Sorted(maps.Values(k.killed))
	if err != nil {
		return stopped, err
	}
	return stopped, c.awaitChildless()
}

// awaitChildless returns when not even a zombie of the tree is left.
func (c *Child) awaitChildless() error {
	if !c.tree.adoptsOrphans && !canList() {
		return errors.New("cannot find the processes that the program started: there is neither a subreaper nor /proc; mount /proc")
	}
	if len(c.tree.inherited) > 0 { // inherited children keep running, so this process will never be childless
		return nil
	}
	select {
	case <-c.childless:
		return nil
	case <-time.After(killTimeout):
		return errors.New("cannot kill a process that the program started, because the process cannot be found")
	}
}

// Release replaces Stop for a program that has exited by itself. It hangs up the terminal, and leaves any survivors running.
func (c *Child) Release() {
	c.hangUp()
	c.monitor.close()
}

// members is Tree.members, with the processes that only the tree's owner can find.
func (c *Child) members(known []process) []process {
	found := c.tree.members(slices.Concat(known, c.monitor.scan()))
	if len(found) == 0 {
		return c.tree.unlistedChildren()
	}
	return found
}

// End terminates a tree whose owner has exited.
func (t Tree) End(grace Grace) error { return t.EndWithOwner(0, func() {}, grace) }

// EndWithOwner terminates a tree whose owner is suspended. Orphans are found through the owner, so
// killOwner is called last. It is called earlier if every remaining process has survived SIGKILL: on macOS,
// a session leader cannot finish exiting until the owner has read its output.
func (t Tree) EndWithOwner(owner int, killOwner func(), grace Grace) error {
	killOwner = sync.OnceFunc(killOwner)
	defer killOwner()
	if !t.isValid() {
		return nil
	}
	t.owner = owner
	t.adoptsOrphans = false // the owner may be killed meanwhile
	left := t.members(nil)
	k := newKiller(grace, t.members, left)
	k.unblock = killOwner
	if err := k.run(left); err != nil {
		return err
	}
	if _, err := processes(); err != nil {
		return fmt.Errorf("cannot find all the descendants of process %d: %w", t.Leader, err)
	}
	return nil
}

// A killer signals processes until none is found.
type killer struct {
	grace Grace
	// handlers has the processes that existed before SIGHUP was sent. The value is false if SIGHUP is not expected to end the process.
	handlers map[identity]bool
	// killed names the processes that have been sent SIGKILL.
	killed map[identity]string
	// find returns the remaining processes, given the result of the previous scan.
	find func(known []process) []process
	// rescan, if set, receives when it is worth calling find again.
	rescan <-chan struct{}
	// allGone, if set, is closed when there is certainly nothing left to find.
	allGone <-chan struct{}
	// unblock, if set, is called when every remaining process has survived a SIGKILL.
	unblock func()
}

func newKiller(grace Grace, find func([]process) []process, first []process) killer {
	k := killer{grace: grace, find: find, handlers: map[identity]bool{}, killed: map[identity]string{}}
	for _, p := range first {
		k.handlers[p.identity] = !p.ignoresHangUp()
	}
	return k
}

func (k killer) run(left []process) error {
	start := time.Now()
	killAt := k.grace.Ignoring
	hungUp := map[identity]bool{}
	isYetToBeKilled := func(p process) bool { return k.killed[p.identity] == "" }
	isHandler := func(p process) bool { return k.handlers[p.identity] }
	wasEmpty := false
	for {
		// A scan can miss a process that is forked during the scan, so two consecutive scans must be empty.
		if len(left) == 0 && wasEmpty {
			return nil
		}
		wasEmpty = len(left) == 0

		areAllStuck := len(left) > 0 && !slices.ContainsFunc(left, isYetToBeKilled)
		if areAllStuck && k.unblock != nil {
			k.unblock()
		}

		elapsed := time.Since(start)
		isSaving := slices.ContainsFunc(left, isHandler)
		if isSaving {
			killAt = min(elapsed+k.grace.Ignoring, k.grace.Handling)
		}
		for _, p := range left { // whether a signal worked shows in the next scan
			_, isOld := k.handlers[p.identity]
			switch {
			case elapsed >= killAt:
				k.killed[p.identity] = p.String()
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			case isSaving && !isOld: // a SIGHUP handler may have started this process to save its work
			case !hungUp[p.identity]:
				hungUp[p.identity] = true
				hangUpOn(p.pid)
			}
		}
		if len(left) > 0 && elapsed > killAt+killTimeout {
			return fmt.Errorf("cannot kill process %d and %d more; they may belong to another user", left[0].pid, len(left)-1)
		}

		select {
		case <-k.allGone:
			return nil
		case <-k.rescan:
		case <-time.After(rescanEvery):
		}
		left = k.find(left)
	}
}
