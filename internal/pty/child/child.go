package child

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"terminal-capture/internal/vt/screen"
)

// A Child is a running program. Its methods may be called concurrently.
type Child struct {
	*terminal
	tree    Tree
	monitor *monitor
	// lastReport returns what the holder wrote as it exited: the bits of changedSettings, or nothing.
	lastReport func() []byte

	exited chan struct{} // closed when the program has exited, after status and killed are set
	status int
	killed bool // the program died of a signal

	reaped    chan struct{} // receives whenever a process has been reaped
	childless chan struct{} // closed when this process has no children left
	hadIO     chan struct{} // receives whenever there has been input or output
}

// newChild wraps a program that has just been started. Its goroutines exit when the last process does, which Stop ensures.
func newChild(tree Tree, terminal *terminal) *Child {
	c := &Child{
		terminal:   terminal,
		lastReport: func() []byte { return nil },
		tree:       tree,
		monitor:    newMonitor(newSampler(tree, terminal.slave)),
		exited:     make(chan struct{}),
		reaped:     make(chan struct{}, 1),
		childless:  make(chan struct{}),
		hadIO:      make(chan struct{}, 1),
	}
	go c.reap()
	if !tree.adoptsOrphans {
		go c.track()
	}
	return c
}

// reap waits for the program and for every orphan that is reparented to this process. It returns when no child is left.
func (c *Child) reap() {
	defer close(c.childless)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		if pid == c.tree.Leader && !c.hasExited() { // a later process may get the same id
			c.recordExit(status)
		}
		if beside := takeBeside(pid); beside != nil {
			beside <- status
		}
		notify(c.reaped)
	}
}

func (c *Child) recordExit(status syscall.WaitStatus) {
	c.status = status.ExitStatus()
	c.killed = status.Signaled()
	if c.killed {
		c.status = 128 + int(status.Signal())
	}
	close(c.exited)
	c.interruptRead()
}

// Resize sets the size, which sends the program SIGWINCH.
func (c *Child) Resize(size screen.Size) error {
	changes := c.size() != size
	if err := c.resize(size); err != nil {
		return err
	}
	// gVisor's terminals neither report the foreground group nor send it SIGWINCH.
	if changes && c.foreground() == unknownGroup {
		for _, s := range c.foregroundProcesses() {
			if s.session == c.tree.Leader {
				_ = syscall.Kill(s.pid, syscall.SIGWINCH) // it may have just ended
			}
		}
	}
	return nil
}

// Signal sends a signal to the foreground job.
func (c *Child) Signal(signal syscall.Signal) error {
	group := c.foreground()
	if group == unknownGroup {
		processes := c.foregroundProcesses() // parents first
		group = c.tree.Leader
		if len(processes) > 0 {
			group = processes[len(processes)-1].group
		}
	}
	if signal == syscall.SIGTSTP && group == c.tree.Leader {
		return errors.New("the system does not let TSTP stop a program that leads its session; send STOP, or run it from a shell")
	}
	if err := syscall.Kill(-group, signal); err != nil && !errors.Is(err, syscall.ESRCH) { // it may have just ended
		return fmt.Errorf("cannot signal the program: %w", err)
	}
	return nil
}

// IsSuspended reports whether the foreground job is stopped, or a job is stopped and its shell has taken the terminal back.
func (c *Child) IsSuspended() bool {
	foreground := c.foreground()
	return slices.ContainsFunc(c.tree.members(nil), func(p process) bool {
		leadsStoppedJob := p.stopped && p.pid == p.group
		return leadsStoppedJob && (p.group == foreground || foreground == unknownGroup || c.IsShell())
	})
}

// Tree identifies the program's processes.
func (c *Child) Tree() Tree { return c.tree }

// Exited is closed when the program itself has ended.
func (c *Child) Exited() <-chan struct{} { return c.exited }

func (c *Child) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

// Status waits for the program to end, and returns its exit status, or 128
// plus the number of the signal that ended it.
func (c *Child) Status() int {
	<-c.exited
	return c.status
}

// notify sends on a channel of capacity one, without blocking.
func notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
