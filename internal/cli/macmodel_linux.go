//go:build macmodel

package cli

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// This file stands in for os_darwin.go in tests.

// pollHangup has the faults of macOS: it takes a socket that is shut for
// receiving as hung up, and learns nothing about a named FIFO.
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
