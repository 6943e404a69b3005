//go:build macmodel

package cli

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// This file replaces os_darwin.go in tests on Linux.

// pollHangup models the faults of macOS: it reports a hang-up for a socket that is shut down for receiving, and none for a named FIFO.
func pollHangup(fd int) bool {
	if _, named := pathOf(fd); named {
		return false
	}
	events := awaitPoll(fd, unix.POLLRDHUP)
	return isHangup(events) || events&unix.POLLRDHUP != 0
}

func awaitSendingShut(fd int) bool { return isHangup(awaitPoll(fd, 0)) }

func pathOf(fd int) (path string, named bool) {
	path, _ = os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
	return path, filepath.IsAbs(path)
}
