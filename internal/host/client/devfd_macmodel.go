//go:build macmodel

package client

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// A devFd models macOS's /dev/fd in tests. Its names can be listed, but a listing that stats each entry stops at the poller's descriptor.
type devFd struct{ *os.File }

func openDevFd() (devFd, error) {
	folder, err := os.Open("/dev/fd")
	return devFd{folder}, err
}

func (d devFd) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := d.File.ReadDir(n)
	for i, entry := range entries {
		if target, _ := os.Readlink("/dev/fd/" + entry.Name()); strings.HasPrefix(target, "anon_inode:") {
			return entries[:i], syscall.EBADF
		}
	}
	return entries, err
}
