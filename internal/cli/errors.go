package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
)

// An ExitError is a failure with a status of its own. With no Err it is silent.
type ExitError struct {
	Status int
	Err    error
}

func (e *ExitError) Error() string {
	if e.Err == nil {
		return "exit status " + strconv.Itoa(e.Status)
	}
	return e.Err.Error()
}

func (e *ExitError) Unwrap() error { return e.Err }

type usageError struct{ error }

// Usagef returns an error that is the command line's fault.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Fail reports err, if it is a failure, and makes it the exit status unless an
// earlier one has. The command may go on, to write what it has.
func (e *Env) Fail(err error) {
	if err == nil || errors.Is(err, ErrReaderGone) {
		return
	}
	e.status.CompareAndSwap(0, int32(e.statusOf(err)))
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Err == nil {
		return
	}
	e.Warn(err.Error())
}

// Failed reports whether Fail has recorded a failure.
func (e *Env) Failed() bool { return e.status.Load() != 0 }

func (e *Env) statusOf(err error) int {
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Status
	}
	if errors.As(err, new(usageError)) {
		return cmp.Or(e.tool.UsageStatus, 2)
	}
	return cmp.Or(e.tool.FailureStatus, 1)
}

// Warn writes one line on stderr. Control characters in it are escaped.
func (e *Env) Warn(message string) {
	fmt.Fprintf(stderr, "%s: %s\n", e.tool.Name, escaped(message))
}

// Show writes lines of a screen on stderr, to explain a failure.
func (e *Env) Show(lines []string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight("  | "+escaped(line), " ") + "\n")
	}
	fmt.Fprint(stderr, text.String())
}

// ShowDiff writes a diff to stderr as it is, for patch to read. Its text must be known to have no escape sequences.
func (e *Env) ShowDiff(diff string) { fmt.Fprint(stderr, diff) }

func escaped(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Cause strips the operation and the path from a file error, for a message that names them itself.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
