package child

import (
	"errors"
	"syscall"
)

// An identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started uint64 // in the system's own units
}

// A process is one row of the system's process table.
type process struct {
	identity
	parent  int
	group   int
	session int
	zombie  bool
	stopped bool
}

// exists reports whether there is such a process, even a zombie or a hidden one.
func exists(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// Alive reports whether a process exists and has not ended.
func Alive(pid int) bool {
	if p, ok := inspect(pid); ok {
		return !p.zombie
	}
	return exists(pid)
}

// childrenByScan lists a process's children the slow way, from the whole table.
func childrenByScan(parent int) (pids []int) {
	for _, p := range processes() {
		if p.parent == parent {
			pids = append(pids, p.pid)
		}
	}
	return pids
}
