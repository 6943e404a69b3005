package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"terminal-capture/internal/vt/screen"
)

// A terminal is our two ends of a pseudo-terminal, both non-blocking.
type terminal struct {
	master *os.File
	// probe is the program's side, held open to ask about its input. It also
	// keeps the terminal alive while a program closes and reopens it.
	probe *os.File
	// holding means that the last read returned output, or is under way.
	holding atomic.Bool
}

// openTerminal also returns the program's own end, for the caller to close.
func openTerminal(size screen.Size) (t *terminal, tty *os.File, err error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return nil, nil, explainOpen(err)
	}
	defer blocking.Close()
	t = new(terminal)
	if err := t.adopt(blocking, tty, size); err != nil {
		t.hangUp()
		tty.Close()
		return nil, nil, err
	}
	return t, tty, nil
}

func explainOpen(err error) error {
	switch {
	case errors.Is(err, errNoTerminal):
		return fmt.Errorf("the system has none left (%w)", err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; if this is a sandbox, allow pseudo-terminals in it, or run this command outside it", err)
	}
	return err
}

func (t *terminal) adopt(blocking, tty *os.File, size screen.Size) error {
	// creack/pty's file is blocking, so nothing could interrupt a read or a write.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	err = unix.SetNonblock(fd, true)
	t.master = os.NewFile(uintptr(fd), "pty")
	if err != nil {
		return err
	}
	// Opened blocking, the probe stays out of Go's poller, which its every change would wake.
	if fd, err = unix.Open(tty.Name(), unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0); err != nil {
		return err
	}
	t.probe = os.NewFile(uintptr(fd), tty.Name())
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return errors.Join(unix.IoctlSetTermios(fd, setTermios, settings), unix.SetNonblock(fd, true), t.Resize(size))
}

// withFd calls use with the descriptor of a file, unless it is closed.
func withFd(file *os.File, use func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}

func (t *terminal) hangUp() {
	t.master.Close()
	t.probe.Close()
}

// Resize sets the size, which sends the program SIGWINCH.
func (t *terminal) Resize(size screen.Size) error {
	err := os.ErrClosed
	withFd(t.master, func(fd int) {
		err = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{
			Row:    uint16(size.Rows),
			Col:    uint16(size.Cols),
			Xpixel: uint16(size.Cols * screen.CellWidth),
			Ypixel: uint16(size.Rows * screen.CellHeight),
		})
	})
	return err
}

// Read returns output. With none by the deadline, which may be zero, it returns
// 0 and nil. It returns io.EOF when the program has ended and its output has
// been drained, even if a descendant holds the terminal open. Only one
// goroutine may read.
func (c *Child) Read(buf []byte, deadline time.Time) (int, error) {
	notify(c.stirred)
	c.holding.Store(false)
	_ = c.master.SetReadDeadline(deadline) // if it is closed, the read says so
	if !c.hasExited() {
		if n, err := c.awaitRead(buf); !errors.Is(err, os.ErrDeadlineExceeded) {
			return endOfOutput(n, err)
		}
	}
	// A deadline may pass with output waiting, so look once more. The kernel
	// hands over all that was written before it says that there is nothing.
	exited, n, err := c.hasExited(), 0, io.EOF
	withFd(c.master, func(fd int) { n, err = c.readNow(fd, buf) })
	if !exited && errors.Is(err, unix.EAGAIN) {
		return 0, nil
	}
	return endOfOutput(n, err)
}

// awaitRead reads as soon as there is output.
func (t *terminal) awaitRead(buf []byte) (n int, err error) {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return 0, err
	}
	waitErr := conn.Read(func(fd uintptr) bool {
		n, err = t.readNow(int(fd), buf)
		return !errors.Is(err, unix.EAGAIN)
	})
	return n, cmp.Or(waitErr, err)
}

func (t *terminal) readNow(fd int, buf []byte) (int, error) {
	t.holding.Store(true)
	for {
		n, err := unix.Read(fd, buf)
		if !errors.Is(err, unix.EINTR) {
			t.holding.Store(n > 0)
			return n, err
		}
	}
}

// OutputPending reports whether there is output that has not been dealt with:
// it is unread, or the caller of Read has not yet come back for more.
func (t *terminal) OutputPending() (pending bool) {
	withFd(t.master, func(fd int) { pending = readable(fd) })
	return pending || t.holding.Load()
}

// readable asks select, because the poll of macOS does not work on terminals.
func readable(fd int) bool {
	if fd >= unix.FD_SETSIZE {
		return inputPending(fd)
	}
	var set unix.FdSet
	set.Set(fd)
	n, _ := unix.Select(fd+1, &set, nil, nil, new(unix.Timeval))
	return n != 0
}

// endOfOutput takes every failure for the end: EIO is how Linux reports it.
func endOfOutput(n int, err error) (int, error) {
	if err != nil || n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (t *terminal) interruptRead() { _ = t.master.SetReadDeadline(time.Now()) }

func (c *Child) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

// Write sends input, and blocks while the program does not take it, until ctx
// ends. It returns how much has gone. Calls must not overlap.
func (c *Child) Write(ctx context.Context, data []byte) (int, error) {
	if !hasSubreaper {
		c.monitor.remembered() // input may end a parent
		notify(c.stirred)
	}
	return c.write(ctx, data)
}

func (t *terminal) write(ctx context.Context, data []byte) (int, error) {
	n, err := 0, os.ErrClosed
	withFd(t.master, func(fd int) { n, err = unix.Write(fd, data) })
	n = max(n, 0)
	if n == len(data) || errors.Is(err, os.ErrClosed) {
		return n, err
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = t.master.SetWriteDeadline(time.Now())
		close(interrupted)
	})
	more, err := t.master.Write(data[n:])
	if !stop() {
		<-interrupted
		_ = t.master.SetWriteDeadline(time.Time{})
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = context.Cause(ctx)
	}
	return n + more, err
}
