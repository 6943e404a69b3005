//go:build !macmodel

package child

import "golang.org/x/sys/unix"

// The older calls, which newer architectures do not have.
const (
	sysSelect    = unix.SYS_SELECT
	sysPoll      = unix.SYS_POLL
	sysEpollWait = unix.SYS_EPOLL_WAIT
)
