package child

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// canList reports whether there is a /proc, and its ids are those of our own PID namespace.
var canList = sync.OnceValue(func() bool {
	self, _ := os.Readlink("/proc/self")
	return self == strconv.Itoa(os.Getpid())
})

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// A stat is the content of a process's or a thread's stat file.
type stat struct {
	process
	state   byte
	threads int
}

func parseStat(pid int, content []byte) (stat, bool) {
	// The fields are numbered as in proc(5). The second, a name, may hold anything.
	const state, parent, group, session, threads, started = 3, 4, 5, 6, 20, 22
	var fields [started + 1][]byte
	rest := bytes.TrimSpace(content[bytes.LastIndexByte(content, ')')+1:])
	for i := state; i <= started; i++ {
		fields[i], rest, _ = bytes.Cut(rest, []byte(" "))
	}
	if len(fields[started]) == 0 {
		return stat{}, false
	}
	number := func(field int) int {
		value, _ := strconv.Atoi(string(fields[field]))
		return value
	}
	s := stat{state: fields[state][0], threads: number(threads)}
	s.process = process{parent: number(parent), group: number(group), session: number(session)}
	s.pid = pid
	s.started, _ = strconv.ParseUint(string(fields[started]), 10, 64)
	s.zombie = (s.state == 'Z' || s.state == 'X') && s.threads <= 1 // the state is the main thread's alone
	return s, true
}

func inspect(pid int) (process, bool) {
	if !canList() {
		return process{}, false
	}
	fd, err := unix.Open(procPath(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return process{}, false
	}
	defer unix.Close(fd)
	var buf [1024]byte
	n, _ := unix.Read(fd, buf[:])
	s, ok := parseStat(pid, buf[:max(n, 0)])
	return s.process, ok
}

func processes() (all []process) {
	for _, pid := range numberedEntries("/proc") {
		if p, ok := inspect(pid); ok && !p.zombie {
			all = append(all, p)
		}
	}
	return all
}

func numberedEntries(path string) (numbers []int) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var buf [4096]byte
	for {
		n, _ := unix.ReadDirent(fd, buf[:])
		if n <= 0 {
			return numbers
		}
		_, _, names := unix.ParseDirent(buf[:n], -1, nil)
		for _, name := range names {
			if number, err := strconv.Atoi(name); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
}

func environmentOf(pid int) []byte {
	env, _ := os.ReadFile(procPath(pid, "environ"))
	return env
}

// cpuTime returns what all the threads of a process have used, to the
// nanosecond, or 0. It reads the clock that clock_getcpuclockid(3) names.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	var used unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|schedulerClock), &used) != nil {
		return 0
	}
	return time.Duration(used.Nano())
}
