package cli

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// StdinHoldsData reports whether stdin is a file or a pipe with unread bytes. It consumes no input.
func StdinHoldsData() bool {
	var info unix.Stat_t
	if unix.Fstat(unix.Stdin, &info) == nil && info.Mode&unix.S_IFMT == unix.S_IFREG {
		offset, err := unix.Seek(unix.Stdin, 0, unix.SEEK_CUR)
		return err == nil && offset < info.Size
	}
	request := uint(0x541b) // FIONREAD, which has no portable name in x/sys
	if runtime.GOOS == "darwin" {
		request = 0x4004667f
	}
	count, err := unix.IoctlGetInt(unix.Stdin, request)
	return err == nil && int32(count) > 0 && !IsTerminal(os.Stdin)
}
