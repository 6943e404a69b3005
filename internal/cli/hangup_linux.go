//go:build !macmodel

package cli

import "golang.org/x/sys/unix"

// awaitHangup blocks until the other end of a pipe or socket is closed. It
// returns false at once for any other kind of file.
func awaitHangup(fd int) bool {
	switch fileType(fd) {
	case unix.S_IFIFO, unix.S_IFSOCK:
		return isHangup(awaitPoll(fd, 0))
	}
	return false
}
