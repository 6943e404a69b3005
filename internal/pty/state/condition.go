package state

import (
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"terminal-capture/internal/pty/child"
)

// A Condition is how the program stands, to explain a failure.
type Condition struct {
	// Status is its exit status, if it HasEnded by itself.
	Status   int
	HasEnded bool
	// IsStopped means that it, or a process that it has started, is suspended.
	IsStopped bool
	child.Activity
}

// crashSignal returns the signal by which a program with that exit status has crashed, or 0.
// A shell that has run the program passes on the same status.
func crashSignal(status int) syscall.Signal {
	const signalled = 128
	crashes := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP, syscall.SIGSYS}
	if signal := syscall.Signal(status - signalled); slices.Contains(crashes, signal) {
		return signal
	}
	return 0
}

// HasCrashed reports whether a fault of the program's own has ended it.
func (c Condition) HasCrashed() bool { return c.HasEnded && crashSignal(c.Status) != 0 }

// String follows the words "the program".
func (c Condition) String() string {
	switch {
	case c.HasCrashed():
		return fmt.Sprintf("has crashed (%s)", unix.SignalName(crashSignal(c.Status)))
	case c.HasEnded:
		return fmt.Sprintf("has ended with status %d", c.Status)
	case c.IsStopped:
		return "is stopped, as by Ctrl+Z, or one of its jobs is stopped"
	case !c.Known:
		return "may be working or waiting; the system does not show which"
	case c.Busy:
		return "is computing"
	case c.Waiting == child.Yes:
		return "is waiting for input"
	case c.Waiting == child.No:
		return "is waiting for something other than its terminal"
	}
	return "is waiting, perhaps for input"
}

// Remark is the end of a message, for a condition that the screen does not show. For any other it is "".
func (c Condition) Remark() string {
	if c.HasCrashed() || c.IsStopped {
		return "; the program " + c.String()
	}
	return ""
}
