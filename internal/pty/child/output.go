package child

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Read returns output, or 0 and nil if none arrives by the deadline. A zero deadline means no limit. Read returns io.EOF when
// the program has exited and its output is drained, even if a descendant keeps the terminal open. Only one goroutine may read.
func (c *Child) Read(buf []byte, deadline time.Time) (int, error) {
	notify(c.hadIO)
	c.delivering.Store(false)
	_ = c.master.SetReadDeadline(deadline) // if the file is closed, the read reports that
	if !c.hasExited() {
		if n, err := c.awaitRead(buf); !errors.Is(err, os.ErrDeadlineExceeded) {
			return endOfOutput(n, err)
		}
	}
	// The deadline may pass while output is pending, so read once more. The kernel delivers everything that was
	// written before it returns EAGAIN.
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

// endOfOutput treats every error as the end of the output, which Linux reports as EIO.
func endOfOutput(n int, err error) (int, error) {
	if err != nil || n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (t *terminal) interruptRead() { _ = t.master.SetReadDeadline(time.Now()) }

// OutputPending reports whether output is unread, or the caller of Read is still processing it and has not called Read again.
func (t *terminal) OutputPending() (pending bool) {
	withFd(t.master, func(fd int) { pending = readable(fd) })
	return pending || t.delivering.Load()
}

// readable uses select, because on macOS poll does not work on terminals.
func readable(fd int) bool {
	if fd >= unix.FD_SETSIZE {
		return inputPending(fd)
	}
	for {
		var set unix.FdSet
		set.Set(fd)
		// The Go runtime's signals interrupt this call. EINTR must not count as output, which would restart a wait for silence.
		if n, err := unix.Select(fd+1, &set, nil, nil, new(unix.Timeval)); !errors.Is(err, unix.EINTR) {
			return n != 0
		}
	}
}
