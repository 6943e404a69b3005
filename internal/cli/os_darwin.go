package cli

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file has only system calls. The logic is in hangup_macos.go, so that tests on Linux can run it.

// pollHangup asks for an event that never occurs, because macOS reports nothing for an empty set.
func pollHangup(fd int) bool { return isHangup(awaitPoll(fd, unix.POLLRDBAND)) }

// awaitSendingShut blocks until a socket can send no more.
func awaitSendingShut(fd int) bool {
	queue, err := unix.Kqueue()
	if err != nil {
		return false
	}
	defer unix.Close(queue)
	var watch, event [1]unix.Kevent_t
	unix.SetKevent(&watch[0], fd, unix.EVFILT_WRITE, unix.EV_ADD|unix.EV_CLEAR)
	if _, err := unix.Kevent(queue, watch[:], nil, nil); err != nil {
		return false
	}
	for event[0].Flags&unix.EV_EOF == 0 {
		if _, err := unix.Kevent(queue, nil, event[:], nil); err != nil && !errors.Is(err, unix.EINTR) {
			return false
		}
	}
	return true
}

// pathOf returns the path of a descriptor's file. An anonymous pipe has no path.
func pathOf(fd int) (path string, named bool) {
	var buf [unix.PathMax]byte
	// x/sys has no fcntl that takes a pointer.
	_, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&buf)))
	return unix.ByteSliceToString(buf[:]), errno == 0
}
