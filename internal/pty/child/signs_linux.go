//go:build !macmodel

package child

import (
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// A sandbox or an emulator can report plausible but wrong values. Each facility is therefore tested on this
// process when first needed, and is not used if it fails the test.

// showsCalls reports whether /proc uses the same system call numbers as this build. A thread that reads its own syscall
// file must find that same read. gVisor has no such file, and qemu-user shows the numbers of the host's architecture.
var showsCalls = sync.OnceValue(func() bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	self := thread{pid: os.Getpid(), tid: unix.Gettid()}
	var files threadFiles
	line, err := files.readOnce(self, "syscall")
	if err != nil {
		return false
	}
	c, ok := parseCall(string(line))
	return ok && c.number == unix.SYS_PREAD64
})

// showsEveryRun reports whether a process's CPU clock advances however briefly the process runs. gVisor's
// clock advances in ticks of 10 ms, within which a shell can read a line and start a job.
var showsEveryRun = sync.OnceValue(func() bool {
	self := os.Getpid()
	first := cpuTime(self)
	second := cpuTime(self)
	third := cpuTime(self) // a single increase could be a tick
	return first < second && second < third
})
