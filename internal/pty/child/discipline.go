package child

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A Discipline is how the terminal treats input.
type Discipline struct {
	// Raw means that the program gets each byte at once, not line by line.
	Raw bool
	// Echo means that the terminal itself shows what is typed.
	Echo bool
	// EOF is the character that hands over an unfinished line.
	EOF byte
}

// Discipline returns what the program has set now.
func (t *terminal) Discipline() Discipline {
	settings := t.settings()
	if settings == nil {
		return Discipline{}
	}
	return Discipline{
		Raw:  settings.Lflag&unix.ICANON == 0,
		Echo: settings.Lflag&unix.ECHO != 0,
		EOF:  settings.Cc[unix.VEOF],
	}
}

// settings returns nil once the terminal is closed.
func (t *terminal) settings() (settings *unix.Termios) {
	withFd(t.probe, func(fd int) {
		if got, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			settings = got
		}
	})
	return settings
}

// readsTimeOut reports whether the terminal itself ends a read after a short time without input.
func (t *terminal) readsTimeOut() bool {
	settings := t.settings()
	if settings == nil || settings.Lflag&unix.ICANON != 0 || settings.Cc[unix.VMIN] != 0 {
		return false
	}
	timeout := time.Duration(settings.Cc[unix.VTIME]) * time.Second / 10
	return timeout > 0 && timeout <= shortTimeout
}

// foreground returns the id of the foreground process group, or 0.
func (t *terminal) foreground() (group int) {
	withFd(t.master, func(fd int) {
		group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	})
	return group
}

// HandOver lets a program in canonical mode read an unfinished line, as Ctrl+D does, but with no echo of that key.
func (t *terminal) HandOver(ctx context.Context) error {
	t.Unread() // takes in what is on its way, while the echo is on
	settings := t.settings()
	if settings == nil {
		return os.ErrClosed
	}
	if echoesEOF {
		quiet := *settings
		quiet.Lflag &^= unix.ECHO
		t.apply(&quiet)
		defer t.apply(settings)
	}
	_, err := t.write(ctx, []byte{settings.Cc[unix.VEOF]})
	t.Unread()
	return err
}

// passThrough makes the output exactly what the program writes.
func (t *terminal) passThrough() {
	if settings := t.settings(); settings != nil {
		settings.Oflag &^= unix.OPOST
		settings.Lflag &^= unix.ECHO
		t.apply(settings)
	}
}

func (t *terminal) apply(settings *unix.Termios) {
	withFd(t.probe, func(fd int) { _ = unix.IoctlSetTermios(fd, setTermios, settings) }) // it fails only once closed
}

// Unread returns the number of bytes that the program could read, and has not.
// Zero is exact, even just after a write. Any other number is a lower bound: the
// terminal counts one buffer's worth, and may not yet have added the last write.
// In canonical mode, an unfinished line cannot be read, and so does not count.
func (t *terminal) Unread() (count int) {
	withFd(t.probe, func(fd int) {
		pending := inputPending(fd)
		count = inputCount(fd)
		if count == 0 && pending && inputPending(fd) { // an EOF, which is read as nothing
			count = 1
		}
	})
	return count
}

func inputCount(fd int) int {
	count, _ := unix.IoctlGetInt(fd, countInput)
	return count
}

// Reading reports whether some process is known to be blocked in a read of the
// terminal. On Linux, a non-blocking read that the program makes at the same
// instant can fail with EAGAIN, so ask only while it has nothing to read.
func (t *terminal) Reading() (reading bool) {
	withFd(t.probe, func(fd int) { reading = beingRead(fd) })
	return reading
}
