package cli

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// ErrReaderGone means that nobody reads stdout any more. It is not a failure.
var ErrReaderGone = errors.New("stdout was closed by its reader")

// An outputError is a write error. Unlike a read error, it ends the whole command.
type outputError struct{ error }

func (e outputError) Unwrap() error { return e.error }

// A stream is a standard descriptor. Unlike os.Stdout, it returns an error for a broken pipe instead of killing the process.
type stream int

// Stdout is not buffered. Its errors name the cause.
const (
	Stdout stream = 1
	stderr stream = 2
)

func (s stream) Write(data []byte) (int, error) {
	written := 0
	for written < len(data) {
		n, err := unix.Write(int(s), data[written:])
		written += max(n, 0)
		if errors.Is(err, unix.EAGAIN) { // another process made the descriptor non-blocking
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLOUT}}, -1)
		}
		switch {
		case err == nil, errors.Is(err, unix.EINTR):
			continue
		case errors.Is(err, unix.EPIPE), errors.Is(err, unix.ECONNRESET):
			return written, outputError{ErrReaderGone}
		default:
			return written, outputError{fmt.Errorf("cannot write the output: %w", err)}
		}
	}
	return written, nil
}
