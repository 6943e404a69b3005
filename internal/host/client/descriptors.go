package client

import (
	"strconv"
	"syscall"
)

// guessedDescriptors is how many are tried where they cannot be listed. Shells pass on only lower ones.
const guessedDescriptors = 1024

// closeInheritedOnExec keeps our caller's descriptors from a host. A pipe that
// the host inherited would keep whoever reads it waiting.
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

// descriptorNames does not use ReadDir. On macOS that stats each entry, and
// stops at the first kqueue, whose stat fails.
func descriptorNames() ([]string, error) {
	folder, err := openDevFd()
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(-1)
}
