//go:build !macmodel

package child

import (
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// A sandbox or an emulator can give a sign that looks right and is not. So each is
// tried on this process, when it is first needed, and one that misleads stays off.

// showsCalls reports whether /proc names a thread's system call as this build does. A
// thread that reads its own entry must find that very read. gVisor has no such
// entry, and under qemu-user it has the numbers of the host's architecture.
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

// showsEveryRun reports whether a process's CPU clock moves however briefly it runs.
// gVisor's moves in ticks of 10 ms, within which a shell can read a line and start a job.
var showsEveryRun = sync.OnceValue(func() bool {
	self := os.Getpid()
	first := cpuTime(self)
	second := cpuTime(self)
	third := cpuTime(self) // one step could be a tick
	return first < second && second < third
})
