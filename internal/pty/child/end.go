package child

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"
)

const (
	// DefaultGrace is how long a tree has between the hang-up and the kill.
	DefaultGrace = 500 * time.Millisecond
	// killPatience is how long a killed process may take to go.
	killPatience = 5 * time.Second
	// rescanEvery is for the ends that no event tells of: those of other parents' children.
	rescanEvery = 10 * time.Millisecond
)

// Stop hangs up the terminal, and ends the whole tree: SIGHUP, then SIGKILL for
// whatever is left after grace. It returns when all are gone, or names those
// that cannot be killed.
func (c *Child) Stop(grace time.Duration) error {
	defer c.monitor.close()
	if c.hasExited() && !hasChildren() {
		c.hangUp()
		<-c.alone
		return nil
	}
	// Without a subreaper, a process is easier to find while its parent lives.
	left := c.members(nil)
	c.hangUp()
	e := ending{grace: grace, find: c.members, reaped: c.reaped}
	if hasSubreaper {
		e.alone = c.alone
	}
	if err := e.run(left); err != nil || len(c.tree.earlier) > 0 {
		return err
	}
	select { // so that not even a zombie is left
	case <-c.alone:
		return nil
	case <-time.After(killPatience):
		return errors.New("cannot end a process that the program started: it cannot be found")
	}
}

// Release is Stop for a program that has ended by itself. It hangs up the terminal, and leaves whatever outlives that.
func (c *Child) Release() {
	c.hangUp()
	c.monitor.close()
}

// members is the tree's, with what only its owner can find.
func (c *Child) members(known []process) []process {
	found := c.tree.members(slices.Concat(known, c.monitor.remembered()))
	if len(found) == 0 {
		return c.tree.unlistedChildren()
	}
	return found
}

// End ends a tree for an owner that cannot. If the owner still exists, pass its
// id, and kill it only afterwards: orphans are found through it. Otherwise pass 0.
func (t Tree) End(owner int, grace time.Duration) error {
	if t.Leader < 2 || len(t.Mark) <= len(markPrefix) {
		return nil
	}
	if !canList() {
		return fmt.Errorf("cannot look for what process %d started; mount /proc, and try again", t.Leader)
	}
	t.owner = owner
	return ending{grace: grace, find: t.members}.run(t.members(nil))
}

// An ending signals processes until none is found.
type ending struct {
	grace time.Duration
	// find returns the processes that are left, given those that were.
	find func(known []process) []process
	// reaped, if set, prompts a new search. alone, if set, says that none is needed.
	reaped, alone <-chan struct{}
}

func (e ending) run(left []process) error {
	start := time.Now()
	hungUp := map[identity]bool{}
	for wasEmpty := false; ; left = e.find(left) {
		// One scan can miss a process that is forked while it runs.
		if len(left) == 0 && wasEmpty {
			return nil
		}
		wasEmpty = len(left) == 0
		elapsed := time.Since(start)
		for _, p := range left { // whether a signal worked shows in the next scan
			if elapsed >= e.grace {
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			} else if !hungUp[p.identity] {
				hungUp[p.identity] = true
				_ = syscall.Kill(p.pid, syscall.SIGHUP)
				_ = syscall.Kill(p.pid, syscall.SIGCONT)
			}
		}
		if len(left) > 0 && elapsed > e.grace+killPatience {
			return fmt.Errorf("cannot end process %d and %d more; they may belong to another user", left[0].pid, len(left)-1)
		}
		select {
		case <-e.alone:
			return nil
		case <-e.reaped:
		case <-time.After(rescanEvery):
		}
	}
}
