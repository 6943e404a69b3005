//go:build darwin || macmodel

package cli

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// This file is the logic for macOS. What it asks of the system is in
// os_darwin.go, or for tests on Linux in macmodel_linux.go.

// fifoCheckEvery is how often a named FIFO is checked for a reader. When head
// exits in "ptycap -- make > fifo & head -1 fifo", no event says so. This is
// soon enough for a person, and costs next to nothing.
const fifoCheckEvery = 100 * time.Millisecond

// awaitHangup blocks until the other end of a pipe or socket is closed. It
// returns false as soon as it is clear that this cannot be told.
//
// On macOS, poll is right for a plain pipe alone. It reports a hang-up for a
// socket whose peer still reads but will not write, as Bun and ksh hand out, and
// none ever for a named FIFO.
func awaitHangup(fd int) bool {
	switch fileType(fd) {
	case unix.S_IFSOCK:
		return awaitSendingShut(fd)
	case unix.S_IFIFO:
		if path, named := pathOf(fd); named {
			return awaitNoReader(fd, path)
		}
		return pollHangup(fd)
	}
	return false
}

// awaitNoReader polls a named FIFO: opening one for writing with O_NONBLOCK
// fails with ENXIO if it has no reader.
func awaitNoReader(fd int, path string) bool {
	for isAt(fd, path) {
		second, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			return errors.Is(err, unix.ENXIO)
		}
		unix.Close(second)
		time.Sleep(fifoCheckEvery)
	}
	return false
}

// isAt reports whether path still names the file that fd has open.
func isAt(fd int, path string) bool {
	var open, named unix.Stat_t
	if unix.Fstat(fd, &open) != nil || unix.Stat(path, &named) != nil {
		return false
	}
	return open.Dev == named.Dev && open.Ino == named.Ino
}
