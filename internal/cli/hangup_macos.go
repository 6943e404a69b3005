//go:build darwin || macmodel

package cli

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// This file has the logic for macOS. The system calls are in os_darwin.go, or in macmodel_linux.go for tests on Linux.

// fifoCheckEvery is how often a named FIFO is checked for a reader. When head exits in "ptycap -- make > fifo &
// head -1 fifo", no event reports that. The interval is short enough for a person, and costs almost nothing.
const fifoCheckEvery = 100 * time.Millisecond

// awaitHangup blocks until the other end of a pipe or socket is closed. It returns false if a hang-up cannot be detected.
//
// On macOS, poll is reliable only for an anonymous pipe. It reports a hang-up for a socket whose peer still reads
// but has shut down writing (Bun and ksh pass such sockets as stdout), and never reports a hang-up for a named FIFO.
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
