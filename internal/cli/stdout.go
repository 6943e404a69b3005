package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
		if more, err = unix.Write(int(s), data[n:]); errors.Is(err, unix.EAGAIN) { // another process made it non-blocking
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLOUT}}, -1)
		}
		if n += max(more, 0); errors.Is(err, unix.EINTR) {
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

// awaitHangup blocks until the other end of a pipe or socket is closed. It
// returns false at once for any other kind of file.
func awaitHangup(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return false
	}
	conn, err := file.SyscallConn()
	if err != nil {
		return false
	}
	// macOS reports nothing for an empty set of events; POLLRDBAND never occurs.
	const pollRdBand = 0x80
	fds := []unix.PollFd{{Events: pollRdBand}}
	_ = conn.Control(func(fd uintptr) { fds[0].Fd = int32(fd) })
	for {
		if _, err := unix.Poll(fds, -1); !errors.Is(err, unix.EINTR) {
			return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		}
	}
}
