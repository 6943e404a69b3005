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

// An ExitError is a failure with its own exit status. If Err is nil, no message is printed.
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

// Usagef returns an error for a mistake in the command line.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Fail prints err, if it is a failure, and sets the exit status unless an earlier failure has set it. The
// command may continue, for example to write partial output.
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

// ShowDiff writes a diff to stderr unescaped, so that patch can read it. The diff must contain no escape sequences.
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
