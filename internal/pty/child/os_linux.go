//go:build !macmodel

package child

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// MaxLine is the longest line that canonical mode accepts without truncation.
	MaxLine = 4095

	echoesEOF      = false
	revokesAtExit  = false
	keepsEOFQueued = false
	endsWithOwner  = true // see sessionLeader
)

// sessionLeader also asks the kernel to kill the program when this process dies.
func sessionLeader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: true, Pdeathsig: syscall.SIGKILL}
}

// becomeSubreaper has orphaned descendants reparented to this process, and reports success. qemu-user and older gVisor refuse.
func becomeSubreaper() bool {
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil
}

func processes() ([]process, error) { return readTable() }

// presentChildren returns the children that this process has already.
func presentChildren() (inherited []identity) {
	if !hasChildren() {
		return nil
	}
	all, err := processes()
	if err != nil {
		for pid := 1; pid < pidLimit; pid++ {
			if isChild(pid) {
				inherited = append(inherited, identity{pid: pid})
			}
		}
		return inherited
	}
	for _, p := range all {
		if p.parent == os.Getpid() {
			inherited = append(inherited, p.identity)
		}
	}
	return inherited
}

func hasChildren() bool { return canWaitFor(unix.P_ALL, 0) }

func isChild(pid int) bool { return canWaitFor(unix.P_PID, pid) }

func canWaitFor(kind, id int) bool {
	err := unix.Waitid(kind, id, nil, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return !errors.Is(err, unix.ECHILD)
}

// pidLimit is above every process id: the kernel's PID_MAX_LIMIT.
const pidLimit = 1 << 22

// unlistedChildren finds children of this process that /proc does not show, by trying each pid in turn.
// Trying every pid takes about a second, so the search starts at the leader's pid and returns the first few
// children. When those exit, their own children are reparented to this process, and a later call finds them.
func (t Tree) unlistedChildren() (found []process) {
	if canList() && len(t.inherited) > 0 { // the inherited children explain why this process still has children
		return nil
	}
	const batch = 1024
	for from := 0; from < pidLimit && len(found) == 0 && hasChildren(); from += batch {
		for i := range batch {
			pid := (t.Leader + from + i) % pidLimit
			if pid > 0 && isChild(pid) && !t.isOutsider(pid) {
				found = append(found, process{identity: identity{pid: pid}})
			}
		}
	}
	return found
}

// isOutsider reports whether a child of this process is no part of the tree: it
// is inherited, or is in our own session. It does not need /proc.
func (t Tree) isOutsider(pid int) bool {
	if slices.Contains(t.inherited, identity{pid: pid}) {
		return true
	}
	ourSession, _ := unix.Getsid(0)
	itsSession, _ := unix.Getsid(pid)
	return itsSession == ourSession
}

func visibleEnvironment(pid int) []byte { return environmentOf(pid) }

// beingRead reports whether a reader is blocked on the terminal. Such a reader holds the read lock, which
// makes a non-blocking read of zero bytes fail. In gVisor that read fails even without a reader.
func beingRead(fd int) bool {
	_, err := unix.Read(fd, nil)
	return errors.Is(err, unix.EAGAIN)
}
