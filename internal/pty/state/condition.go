package state

import (
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"terminal-capture/internal/pty/child"
)

// A Condition describes the program's process, to explain a failure.
type Condition struct {
	// Status is the exit status. It is valid if HasEnded, which means that the program exited by itself.
	Status   int
	HasEnded bool
	// IsStopped means that the program, or a process that it has started, is suspended.
	IsStopped bool
	child.Activity
}

// crashSignal returns the crash signal that an exit status indicates, or 0. A shell that ran the program passes on the same status.
func crashSignal(status int) syscall.Signal {
	const signalled = 128
	crashes := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP, syscall.SIGSYS}
	if signal := syscall.Signal(status - signalled); slices.Contains(crashes, signal) {
		return signal
	}
	return 0
}

// HasCrashed reports whether the program was killed by a fault of its own, such as SIGSEGV.
func (c Condition) HasCrashed() bool { return c.HasEnded && crashSignal(c.Status) != 0 }

// String returns a phrase to follow the words "the program".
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

// Remark returns the end of a message if the program has crashed or is suspended, which the screen does not show. Otherwise it is "".
func (c Condition) Remark() string {
	if c.HasCrashed() || c.IsStopped {
		return "; the program " + c.String()
	}
	return ""
}

// LastScreenNotice returns the warning that a screen is the last one, for a program that has ended.
func (c Condition) LastScreenNotice() string {
	program := "a program that"
	if c.HasCrashed() {
		program += " " + c.String() + " and"
	}
	return fmt.Sprintf("the result comes from the last screen of %s has exited with status %d", program, c.Status)
}
