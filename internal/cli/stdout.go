package cli

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrReaderGone means that nobody reads stdout any more. It is not a failure.
var ErrReaderGone = errors.New("the reader of the output has gone")

type outputError struct{ error }

func (e outputError) Unwrap() error { return e.error }

// A stream is a standard descriptor. Unlike os.Stdout, it reports a broken pipe
// instead of ending the process.
type stream int

// Stdout is not buffered. Its errors name the cause.
const (
	Stdout stream = 1
	stderr stream = 2
)

func (s stream) Write(data []byte) (n int, err error) {
	for n < len(data) && err == nil {
		var more int
		more, err = unix.Write(int(s), data[n:])
		n += max(more, 0)
		if errors.Is(err, unix.EAGAIN) { // another process made it non-blocking
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLOUT}}, -1)
		}
		if errors.Is(err, unix.EINTR) {
			err = nil
		}
	}
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, syscall.EPIPE), errors.Is(err, syscall.ECONNRESET):
		return n, outputError{ErrReaderGone}
	}
	return n, outputError{fmt.Errorf("cannot write the output: %w", err)}
}
