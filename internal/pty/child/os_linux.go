package child

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// MaxLine is the longest line that canonical mode takes without cutting it.
	MaxLine = 4095

	hasSubreaper = true
	getTermios   = unix.TCGETS
	setTermios   = unix.TCSETS
)

// sessionLeader also has the program killed if this process is.
func sessionLeader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: true, Pdeathsig: syscall.SIGKILL}
}

// adoptOrphans makes every descendant stay one, and returns the children that there are already.
func adoptOrphans() []process {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // in every kernel that Go supports
	if !hasChildren() {
		return nil
	}
	return slices.DeleteFunc(processes(), func(p process) bool { return p.parent != os.Getpid() })
}

func hasChildren() bool {
	err := unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return !errors.Is(err, unix.ECHILD)
}

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := inspect(pid); ok && !p.zombie {
				all = append(all, p)
			}
		}
	}
	return all
}

func inspect(pid int) (process, bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return process{}, false
	}
	defer unix.Close(fd)
	var buf [1024]byte
	n, _ := unix.Read(fd, buf[:])
	stat := buf[:max(n, 0)]
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return process{}, false
	}
	field := func(number int) uint64 { // as numbered in proc(5)
		value, _ := strconv.ParseUint(fields[number-3], 10, 64)
		return value
	}
	return process{
		pid: pid, parent: int(field(4)), session: int(field(6)), started: field(22), cpu: field(14) + field(15),
		runnable: fields[0] == "R" || fields[0] == "D",
		zombie:   fields[0] == "Z" && field(20) <= 1, // the state is the main thread's alone
	}, true
}

func hasInEnvironment(pid int, entry string) bool {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(env, []byte(entry+"\x00"))
}

// inputPending polls, because unlike FIONREAD that first takes in what is still on its way.
func inputPending(fd int) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return errors.Is(err, unix.EINTR) || fds[0].Revents == unix.POLLIN
}

// beingRead relies on a blocked reader holding the terminal's read lock, which
// makes a non-blocking read of nothing fail.
func beingRead(fd int) bool {
	_, err := unix.Read(fd, nil)
	return errors.Is(err, unix.EAGAIN)
}
