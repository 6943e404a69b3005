package child

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

const (
	// markPrefix starts the name of a variable that a tree's processes inherit.
	markPrefix = "TERMINAL_CAPTURE_"
	// DefaultGrace is how long a tree has between the hang-up and the kill.
	DefaultGrace = 500 * time.Millisecond
	// killPatience is how long a killed process may take to go.
	killPatience = 5 * time.Second
	rescanEvery  = 10 * time.Millisecond
)

// A Tree identifies a program and all that it started. It can be stored, so
// that another process can end the tree if its owner is killed.
type Tree struct {
	Leader  int    `json:"leader"`
	Started uint64 `json:"started"` // tells the leader from a later process with its id
	Mark    string `json:"mark"`

	owned     bool      // this process is the leader's parent
	strangers []process // children that this process had before, from whatever exec'd it
}

type process struct {
	pid, parent, session int
	started, cpu         uint64 // in the system's own units
	runnable, zombie     bool
}

// members returns the tree's live processes.
func (t Tree) members() []process {
	all, self := processes(), os.Getpid()
	own, _ := inspect(self)
	leaderReplaced := slices.ContainsFunc(all, func(p process) bool { return p.pid == t.Leader && p.started != t.Started })
	children := map[int][]process{}
	var found []process
	for _, p := range all {
		switch {
		case p.pid == self, p.started < t.Started, t.owned && p.session == own.session:
		case t.owned && hasSubreaper:
			if p.parent == self && !slices.ContainsFunc(t.strangers, func(s process) bool { return s.pid == p.pid && s.started == p.started }) {
				found = append(found, p)
			} else {
				children[p.parent] = append(children[p.parent], p)
			}
		case p.session == t.Leader && !leaderReplaced, hasInEnvironment(p.pid, t.Mark):
			found = append(found, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// End ends a tree whose owner is gone.
func (t Tree) End(grace time.Duration) error {
	if t.Leader < 2 || len(t.Mark) <= len(markPrefix) {
		return nil
	}
	return t.end(grace, t.members(), nil, nil)
}

// Stop hangs up the terminal, and ends the whole tree: SIGHUP, then SIGKILL for
// whatever is left after grace. It returns when all are gone, or names those
// that cannot be killed.
func (c *Child) Stop(grace time.Duration) error {
	if c.hasExited() && hasSubreaper && !hasChildren() {
		c.hangUp()
		<-c.alone
		return nil
	}
	// Without a subreaper, a process is easier to find while its parent lives.
	members := c.tree.members()
	c.hangUp()
	if err := c.tree.end(grace, members, c.reaped, c.alone); err != nil {
		return err
	}
	if len(c.tree.strangers) == 0 {
		select { // so that not even a zombie is left
		case <-c.alone:
		case <-time.After(killPatience):
		}
	}
	return nil
}

// end rescans whenever a process is reaped, and now and then.
func (t Tree) end(grace time.Duration, left []process, reaped, alone <-chan struct{}) error {
	if !hasSubreaper {
		alone = nil // it says nothing about orphans
	}
	start, told := time.Now(), map[int]bool{}
	for emptyScans := 0; ; {
		for _, p := range left {
			if time.Since(start) >= grace {
				_ = syscall.Kill(p.pid, syscall.SIGKILL) // whether it worked shows in the next scan
			} else if !told[p.pid] {
				told[p.pid] = true
				_ = syscall.Kill(p.pid, syscall.SIGHUP)
				_ = syscall.Kill(p.pid, syscall.SIGCONT)
			}
		}
		// One scan can miss a process that is forked while it runs.
		if emptyScans++; len(left) > 0 {
			emptyScans = 0
		}
		switch {
		case emptyScans > 1 && (alone == nil || len(t.strangers) > 0):
			return nil
		case time.Since(start) > grace+killPatience && len(left) > 0:
			return fmt.Errorf("cannot end process %d and %d more; they may belong to another user", left[0].pid, len(left)-1)
		case time.Since(start) > grace+killPatience:
			return nil
		}
		select {
		case <-alone:
			return nil
		case <-reaped:
		case <-time.After(rescanEvery):
		}
		left = stillAlive(left, t.members())
	}
}

// stillAlive adds to members those of known that live on, and may have lost their link to the tree.
func stillAlive(known, members []process) []process {
	listed := make(map[int]bool, len(members))
	for _, p := range members {
		listed[p.pid] = true
	}
	for _, p := range known {
		if listed[p.pid] {
			continue
		}
		if now, ok := inspect(p.pid); ok && now.started == p.started && !now.zombie {
			members = append(members, p)
		}
	}
	return members
}

// Activity returns a number that changes as the tree uses the CPU, and whether
// any of it wants the CPU now. On macOS it reports nothing.
func (c *Child) Activity() (cpu uint64, runnable bool) {
	for _, p := range c.tree.members() {
		cpu, runnable = cpu+p.cpu, runnable || p.runnable
	}
	return cpu, runnable
}

// Alive reports whether a process exists and has not ended.
func Alive(pid int) bool {
	p, ok := inspect(pid)
	return ok && !p.zombie
}
