package cli

import (
	"errors"

	"golang.org/x/sys/unix"
)

// fileType returns the S_IFMT bits of a descriptor, or 0.
func fileType(fd int) int {
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil {
		return 0
	}
	return int(info.Mode & unix.S_IFMT)
}

// pollTimeoutMillis limits one poll call. When a pipe's reader exits, gVisor does not wake a blocked poll, but reports it to the next.
const pollTimeoutMillis = 500

// awaitPoll blocks until one of events, a hang-up or an error occurs, and returns the events that occurred.
func awaitPoll(fd int, events int16) int16 {
	fds := []unix.PollFd{{Fd: int32(fd), Events: events}}
	for {
		count, err := unix.Poll(fds, pollTimeoutMillis)
		isTimeOut := count == 0 && err == nil
		if !isTimeOut && !errors.Is(err, unix.EINTR) {
			return fds[0].Revents
		}
	}
}

func isHangup(events int16) bool { return events&(unix.POLLERR|unix.POLLHUP) != 0 }
