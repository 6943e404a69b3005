package child

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Read returns output. With none by the deadline, which may be zero, it returns
// 0 and nil. It returns io.EOF when the program has ended and its output has
// been drained, even if a descendant holds the terminal open. Only one
// goroutine may read.
func (c *Child) Read(buf []byte, deadline time.Time) (int, error) {
	notify(c.hadIO)
	c.delivering.Store(false)
	_ = c.master.SetReadDeadline(deadline) // if it is closed, the read says so
	if !c.hasExited() {
		if n, err := c.awaitRead(buf); !errors.Is(err, os.ErrDeadlineExceeded) {
			return endOfOutput(n, err)
		}
	}
	// A deadline may pass with output waiting, so look once more. The kernel
	// hands over all that was written before it says that there is nothing.
	exitedBeforeRead := c.hasExited()
	var n int
	err := io.EOF
	withFd(c.master, func(fd int) { n, err = c.readNow(fd, buf) })
	if !exitedBeforeRead && errors.Is(err, unix.EAGAIN) {
		return 0, nil
	}
	return endOfOutput(n, err)
}

// awaitRead reads as soon as there is output.
func (t *terminal) awaitRead(buf []byte) (int, error) {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return 0, err
	}
	var n int
	var readErr error
	waitErr := conn.Read(func(fd uintptr) (done bool) {
		n, readErr = t.readNow(int(fd), buf)
		return !errors.Is(readErr, unix.EAGAIN)
	})
	return n, cmp.Or(waitErr, readErr)
}

// readNow does not wait. It sets delivering before it reads, so that OutputPending
// cannot miss output that has left the kernel and not yet reached the caller.
func (t *terminal) readNow(fd int, buf []byte) (int, error) {
	t.delivering.Store(true)
	for {
		n, err := unix.Read(fd, buf)
		if !errors.Is(err, unix.EINTR) {
			t.delivering.Store(n > 0)
			return n, err
		}
	}
}

// endOfOutput takes every failure for the end: EIO is how Linux reports it.
func endOfOutput(n int, err error) (int, error) {
	if err != nil || n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (t *terminal) interruptRead() { _ = t.master.SetReadDeadline(time.Now()) }

// OutputPending reports whether there is output that has not been dealt with:
// it is unread, or the caller of Read has not yet come back for more.
func (t *terminal) OutputPending() (pending bool) {
	withFd(t.master, func(fd int) { pending = readable(fd) })
	return pending || t.delivering.Load()
}

// readable asks select, because the poll of macOS does not work on terminals.
func readable(fd int) bool {
	if fd >= unix.FD_SETSIZE {
		return inputPending(fd)
	}
	for {
		var set unix.FdSet
		set.Set(fd)
		// The Go runtime's own signals interrupt this call, which must not look like output and restart a silence.
		if n, err := unix.Select(fd+1, &set, nil, nil, new(unix.Timeval)); !errors.Is(err, unix.EINTR) {
			return n != 0
		}
	}
}
