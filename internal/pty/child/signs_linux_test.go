//go:build !macmodel

package child

import (
	"runtime"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

// refuse makes a system call fail whenever one argument has a value, as a sandbox or an
// emulator would. It acts on the test's own thread, which ends with the test.
func refuse(t *testing.T, call, argument, value uint32, errno unix.Errno) {
	t.Helper()
	runtime.LockOSThread()
	const (
		load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		compare = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		// Offsets in struct seccomp_data.
		numberAt, argumentsAt = 0, 16
	)
	filter := []unix.SockFilter{
		{Code: load, K: numberAt},
		{Code: compare, K: call, Jf: 3},
		{Code: load, K: argumentsAt + 8*argument},
		{Code: compare, K: value, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		fixture.Skip(t, "this system has no seccomp: "+err.Error())
	}
	_, _, failure := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program)))
	if failure != 0 {
		fixture.Skip(t, "this system has no seccomp: "+failure.Error())
	}
}

func TestAnEmptyReadThatAlwaysFailsIsNoSignOfAReader(t *testing.T) {
	refuse(t, unix.SYS_READ, 2, 0, unix.EAGAIN)
	r := start(t, python("time.sleep(600)")...)
	r.awaitText("up")
	r.awaitActivity(wakesItself)
}

func TestOrphansAreEndedWithoutASubreaper(t *testing.T) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0); err != nil { // earlier tests have set it
		t.Fatal(err)
	}
	refuse(t, unix.SYS_PRCTL, 0, unix.PR_SET_CHILD_SUBREAPER, unix.EINVAL)
	for name, detach := range map[string]string{
		"known by its mark":      "setsid",
		"known from being seen":  "setsid env -i",
		"known from its session": "env -i",
	} {
		wantOrphanEnded(t, name, detach)
	}
}

func TestEveryJobCountsWhereTheForegroundIsNotNamed(t *testing.T) {
	refuse(t, unix.SYS_IOCTL, 1, unix.TIOCGPGRP, unix.ENOTTY)
	r := start(t, python("if not os.fork():\n os.setpgid(0, 0); print('at', 'work', flush=True)\n while 1: pass\nos.wait()")...)
	r.awaitText("at work")
	for range 20 {
		if a := r.Activity(); !a.Busy {
			t.Fatalf("%+v while a job works", a)
		}
	}
}

func TestAResizeIsSignalledWhereTheForegroundIsNotNamed(t *testing.T) {
	refuse(t, unix.SYS_IOCTL, 1, unix.TIOCGPGRP, unix.ENOTTY)
	// The kernel's own signal goes to the foreground group, which this job is not in.
	r := start(t, python(`import signal
if not os.fork():
 os.setpgid(0, 0)
 signal.signal(signal.SIGWINCH, lambda *_: print('new', 'size', flush=True))
 print('all', 'set', flush=True)
 time.sleep(600)
os.wait()`)...)
	r.awaitText("all set")
	if err := r.Resize(screen.Size{Rows: 7, Cols: 33}); err != nil {
		t.Fatal(err)
	}
	r.awaitText("new size")
}

// As for sudo, anyone may read this process's state, and only root its descriptors.
func TestAProgramWithHiddenDescriptorsMayRelay(t *testing.T) {
	r := startReader(t, "import ctypes; tty.setraw(0); ctypes.CDLL(None).prctl(4, 0)") // PR_SET_DUMPABLE
	runtime.LockOSThread()                                                             // the thread ends with the test
	const nobody = 65534
	_, _, _ = unix.RawSyscall(unix.SYS_SETFSUID, nobody, 0, 0)              // it fails unless we are root
	defer unix.RawSyscall(unix.SYS_SETFSUID, uintptr(unix.Geteuid()), 0, 0) //nolint:errcheck // it cannot fail
	if !r.Relays() {
		t.Error("it is not taken for a relay")
	}
}

func TestTheSameCallMayWaitForAnotherFile(t *testing.T) {
	// One poll, whose array stays at its address, watches the terminal and then a pipe.
	r := start(t, python(`import ctypes
watched = (ctypes.c_int * 2)(0, select.POLLIN)
poll = ctypes.CDLL(None).poll
poll(watched, 1, -1)
os.read(0, 9)
watched[0] = r
print('other', 'file', flush=True)
poll(watched, 1, -1)`)...)
	r.awaitActivity(waiting)
	r.send("\n")
	r.awaitText("other file")
	r.awaitActivity(blocked)

	// Whatever the registers that poll does not use hold, take this for the call that waited for the terminal.
	s := r.monitor.sampler
	line, err := s.files.read(mainThread(r.tree.Leader), "syscall")
	if err != nil {
		t.Fatal(err)
	}
	s.terminalCall = string(line)
	r.monitor.lastSeenWaiting = time.Now().Add(patience)
	if a := r.Activity(); a.Waiting != No {
		t.Errorf("%+v in a poll of a pipe", a)
	}
}
