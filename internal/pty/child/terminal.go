package child

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"terminal-capture/internal/vt/screen"
)

// A terminal is our two ends of a pseudo-terminal, both non-blocking.
type terminal struct {
	name   string // of the program's side, such as /dev/pts/3
	master *os.File
	// slave is the program's side, kept open to query its input queue. It also keeps the terminal alive while a
	// program closes and reopens it.
	slave *os.File
	// firstSettings are the settings when the program started.
	firstSettings *unix.Termios
	// showsReader means that beingRead is reliable: it returned false before any reader existed.
	showsReader bool
	// delivering means that the last read returned output, or is under way.
	delivering atomic.Bool
}

// openTerminal also returns the program's own end, for the caller to close.
func openTerminal(size screen.Size) (t *terminal, tty *os.File, err error) {
	blockingMaster, tty, err := pty.Open()
	if err != nil {
		return nil, nil, explainOpen(err)
	}
	defer blockingMaster.Close()
	t = &terminal{name: tty.Name()}
	if err := t.setUp(blockingMaster, tty.Name(), size); err != nil {
		t.hangUp()
		tty.Close()
		return nil, nil, err
	}
	return t, tty, nil
}

func explainOpen(err error) error {
	switch {
	case errors.Is(err, errNoTerminal):
		return fmt.Errorf("the system has no free pseudo-terminal (%w)", err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; if this is a sandbox, allow pseudo-terminals in it, or run this command outside it", err)
	}
	return err
}

func (t *terminal) setUp(blockingMaster *os.File, slavePath string, size screen.Size) error {
	if err := t.openMaster(blockingMaster); err != nil {
		return err
	}
	if err := t.openSlave(slavePath); err != nil {
		return err
	}
	return t.resize(size)
}

// openMaster makes a non-blocking copy of creack/pty's file, whose blocking reads and writes cannot be interrupted.
func (t *terminal) openMaster(blocking *os.File) error {
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return err
	}
	t.master = os.NewFile(uintptr(fd), "pty")
	return nil
}

// openSlave makes the slave non-blocking only after os.NewFile. That keeps the slave out of Go's poller,
// which would otherwise wake at every event on it.
func (t *terminal) openSlave(path string) error {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	t.slave = os.NewFile(uintptr(fd), path)
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	if err := unix.IoctlSetTermios(fd, setTermios, settings); err != nil {
		return err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return err
	}
	t.showsReader = !beingRead(fd)
	return nil
}

func (t *terminal) hangUp() {
	t.master.Close()
	t.slave.Close()
}

// size is zero once the terminal is closed.
func (t *terminal) size() (size screen.Size) {
	withFd(t.master, func(fd int) {
		if got, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ); err == nil {
			size = screen.Size{Rows: int(got.Row), Cols: int(got.Col)}
		}
	})
	return size
}

func (t *terminal) resize(size screen.Size) error {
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

// withFd calls use with the descriptor of a file, unless it is closed.
func withFd(file *os.File, use func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// DeliversEOF tests on a new terminal whether Ctrl+D ends a read in canonical mode. In older gVisor it does not.
func DeliversEOF() bool {
	t, tty, err := openTerminal(screen.Size{Rows: 1, Cols: 1})
	if err != nil {
		return true
	}
	defer t.hangUp()
	defer tty.Close()
	_, _ = t.master.Write([]byte{t.Discipline().EOF}) // the read below detects a failure
	var n int
	withFd(t.slave, func(fd int) {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(unsureLimit.Milliseconds()))
		n, err = unix.Read(fd, make([]byte, 1))
	})
	return n == 0 && err == nil
}
