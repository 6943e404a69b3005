//go:build !amd64 && !macmodel

package child

// Placeholders for legacy system calls that arm64 and later architectures lack. No real call has these numbers.
const (
	sysSelect = -2 - iota
	sysPoll
	sysEpollWait
)
