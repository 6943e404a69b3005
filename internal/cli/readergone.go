package cli

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"golang.org/x/sys/unix"
)

// This file decides what happens to a command when the reader of its stdout exits.

// streams reports whether the command may stop when its reader exits.
func (e *Env) streams() bool { return e.tool.Streams == nil || e.tool.Streams(e.Parsed) }

// mayAbandon reports whether to exit without waiting for a command whose reader has exited. A filter whose input is certain
// to end runs until that end, or until its next write fails, so that an error in the input still affects the exit status.
func (e *Env) mayAbandon() bool {
	switch {
	case e.tool.CleansUp:
		return false
	case e.tool.Streams != nil:
		return true
	}
	return slices.ContainsFunc(inputNames(e.Parsed), mayBeEndless)
}

// inputNames returns a filter's operands, or "-" if it has none.
func inputNames(parsed *kong.Context) (names []string) {
	for _, step := range parsed.Path {
		if step.Positional == nil {
			continue
		}
		switch operand := parsed.Value(step).Interface().(type) {
		case string:
			names = append(names, operand)
		case []string:
			names = append(names, operand...)
		}
	}
	if len(names) == 0 {
		return []string{"-"}
	}
	return names
}

// mayBeEndless reports whether an input is a device, or a pipe that may still receive data.
func mayBeEndless(name string) bool {
	if name != "-" {
		info, err := os.Stat(name)
		return err == nil && !info.Mode().IsRegular() && !info.IsDir()
	}
	if fileType(unix.Stdin) == unix.S_IFREG {
		return false
	}
	fds := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}
	_, _ = unix.Poll(fds, 0) // a failed poll sets no events
	writerHasGone := fds[0].Revents&unix.POLLHUP != 0
	return !writerHasGone
}

// readerOptional discards output after the reader has exited, so that the command runs to its end.
type readerOptional struct{ io.Writer }

func (w readerOptional) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	if errors.Is(err, ErrReaderGone) {
		return len(data), nil
	}
	return n, err
}
