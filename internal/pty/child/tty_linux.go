package child

import (
	"errors"

	"golang.org/x/sys/unix"
)

const (
	getTermios = unix.TCGETS
	setTermios = unix.TCSETS
	countInput = unix.TIOCINQ

	disabledCharacter = 0 // _POSIX_VDISABLE

	// errNoTerminal is the error from opening a pseudo-terminal when all are in use.
	errNoTerminal = unix.ENOSPC
)

// inputPending reports whether a read would return at once. Linux passes input to
// the terminal in the background. poll waits for that to finish, and FIONREAD does not.
func inputPending(fd int) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(fds, 0); !errors.Is(err, unix.EINTR) {
			return fds[0].Revents == unix.POLLIN
		}
	}
}
