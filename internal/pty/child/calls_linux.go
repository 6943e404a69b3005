//go:build !amd64 && !macmodel

package child

// The older calls, which arm64 and later architectures do not have. No call has these numbers.
const (
	sysSelect = -2 - iota
	sysPoll
	sysEpollWait
)
