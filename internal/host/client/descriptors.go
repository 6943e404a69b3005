package client

import (
	"strconv"
	"syscall"
)

// guessedDescriptors is how many descriptors are tried if they cannot be listed. Shells pass on only lower numbers.
const guessedDescriptors = 1024

// closeInheritedOnExec stops a host from inheriting the caller's descriptors. An inherited pipe would keep its reader waiting for EOF.
func closeInheritedOnExec() {
	names, err := descriptorNames()
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	if err != nil {
		for fd := syscall.Stderr + 1; fd < guessedDescriptors; fd++ {
			syscall.CloseOnExec(fd)
		}
	}
}

// descriptorNames avoids ReadDir, which on macOS stats each entry, and stops at the first kqueue because that stat fails.
func descriptorNames() ([]string, error) {
	folder, err := openDevFd()
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(-1)
}
