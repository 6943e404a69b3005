package wire

import (
	"errors"
	"fmt"
)

// A Class is a kind of failure. A client treats an unknown class as Failed.
type Class string

// The classes.
const (
	Failed     Class = "failed"
	NotShown   Class = "not_shown"  // the text that guards an input is not on the screen
	Unfinished Class = "unfinished" // a command has timed out, or is waiting at a question
	NoSession  Class = "no_session"
	Taken      Class = "taken"   // a session with that id already exists
	Silent     Class = "silent"  // the host is alive, but does not answer
	Denied     Class = "denied"  // a sandbox refuses the connection
	Unsafe     Class = "unsafe"  // the folder is not private, or cannot be made
	Mismatch   Class = "version" // the host is from another release
	NotFound   Class = "not_found"
	CannotExec Class = "cannot_exec"
)

// The exit statuses that env(1) and the shells use for a program that does not start.
const (
	StatusCannotExec = 126
	StatusNotFound   = 127
)

// An Error is a failure with its class.
type Error struct {
	Class   Class  `json:"class"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Status returns the exit status for a program that did not start, or 0 for any other failure.
func (e *Error) Status() int {
	switch e.Class {
	case CannotExec:
		return StatusCannotExec
	case NotFound:
		return StatusNotFound
	}
	return 0
}

// Errorf returns a failure of a class.
func Errorf(class Class, format string, args ...any) *Error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// Mismatchf returns the error for a request that the host's release does not support.
func Mismatchf(format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return Errorf(Mismatch, "the session's host is from another release of ptyctl: %s; kill the session, and start it again", reason)
}

// IsClass reports whether err is a failure of that class.
func IsClass(err error, class Class) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Class == class
}
