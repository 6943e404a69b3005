package child

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// An identity distinguishes a process from a later process with the same pid.
type identity struct {
	pid     int
	started uint64 // in the system's own units
}

// A process is one row of the system's process table.
type process struct {
	identity
	parent  int
	group   int
	session int
	zombie  bool
	stopped bool
}

// String names the process for a message.
func (p process) String() string {
	return fmt.Sprintf("%s (pid %d)", strings.Trim(strconv.Quote(cmp.Or(nameOf(p.pid), "a process")), `"`), p.pid)
}

func (p process) ignoresHangUp() bool { return ignoredSignals(p.pid)&(1<<(syscall.SIGHUP-1)) != 0 }

// exists reports whether there is such a process, even a zombie or a hidden one.
func exists(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// Alive reports whether a process exists and has not ended.
func Alive(pid int) bool {
	if p, ok := inspect(pid); ok {
		return !p.zombie
	}
	return exists(pid)
}

// DetachedChildren returns the live children of a process that lead sessions of their own.
func DetachedChildren(pid int) []int {
	return slices.DeleteFunc(childrenOf(pid), func(child int) bool {
		p, ok := inspect(child)
		return !ok || p.session != p.pid || p.zombie
	})
}

// current returns the process as it is now, unless it has ended.
func (id identity) current() (process, bool) {
	p, ok := inspect(id.pid)
	return p, ok && p.identity == id && !p.zombie
}

// IsShell reports whether the foreground program does job control, as an interactive shell does: it ignores
// SIGTSTP and SIGTTOU. The result is false if the system does not expose ignored signals.
func (c *Child) IsShell() bool {
	const stopSignals = 1<<(syscall.SIGTSTP-1) | 1<<(syscall.SIGTTOU-1)
	return ignoredSignals(c.jobLeader())&stopSignals == stopSignals
}

// Foreground identifies the leader of the foreground job. Name is "" where the system does not show it.
type Foreground struct {
	Pid  int
	Name string
}

// Foreground returns the program that has the terminal now.
func (c *Child) Foreground() Foreground {
	leader := c.jobLeader()
	return Foreground{Pid: leader, Name: nameOf(leader)}
}

// jobLeader returns the leader of the foreground job.
func (c *Child) jobLeader() int { return cmp.Or(c.foreground(), c.tree.Leader) }

// childrenByScan lists a process's children the slow way, from the whole process table. If the system
// refuses to list the table, only children in the parent's own group are found.
func childrenByScan(parent int) (pids []int) {
	candidates, err := processes()
	if err != nil {
		if p, ok := inspect(parent); ok {
			candidates = p.groupMates()
		}
	}
	for _, p := range candidates {
		if p.parent == parent {
			pids = append(pids, p.pid)
		}
	}
	return pids
}

// groupMates returns the live processes of p's group, as far as the system shows them. p may have ended.
func (p process) groupMates() []process {
	members, err := groupMembers(p.group)
	if err != nil {
		return nil
	}
	hasReusedID := func(member process) bool { return member.session != p.session }
	return slices.DeleteFunc(members, hasReusedID)
}
