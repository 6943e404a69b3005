//go:build darwin || macmodel

package cli

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// This file is the logic for macOS. What it asks of the system is in
// os_darwin.go, or for tests on Linux in macmodel_linux.go.

// fifoCheckEvery is soon enough for a person, and costs next to nothing.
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

// awaitNoReader relies on a FIFO without a reader refusing a writer that will not wait.
func awaitNoReader(fd int, path string) bool {
	for ; isAt(fd, path); time.Sleep(fifoCheckEvery) {
		second, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			return errors.Is(err, unix.ENXIO)
		}
		unix.Close(second)
	}
	return false
}

func isAt(fd int, path string) bool {
	var open, named unix.Stat_t
	if unix.Fstat(fd, &open) != nil || unix.Stat(path, &named) != nil {
		return false
	}
	return open.Dev == named.Dev && open.Ino == named.Ino
}
