package child

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// canList reports whether there is a /proc, and its ids are those of our own PID namespace.
var canList = sync.OnceValue(func() bool {
	self, _ := os.Readlink("/proc/self")
	return self == strconv.Itoa(os.Getpid())
})

var errNoProc = errors.New("there is no /proc for this PID namespace; mount it, and try again")

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// A stat is the content of a process's or a thread's stat file.
type stat struct {
	process
	state   byte
	threads int
}

// The fields of a stat file, numbered as in proc(5).
const (
	statState   = 3
	statParent  = 4
	statGroup   = 5
	statSession = 6
	statThreads = 20
	statStarted = 22
)

// The states of a thread, as in proc(5).
const (
	stateRunning         = 'R'
	stateSleeping        = 'S'
	stateUninterruptible = 'D'
	stateStopped         = 'T'
	stateZombie          = 'Z'
	stateDead            = 'X'
)

// parseStat reads "PID (NAME) STATE PARENT GROUP SESSION ...". The name may hold anything, even ") ".
func parseStat(pid int, content []byte) (stat, bool) {
	nameEnd := bytes.LastIndexByte(content, ')')
	rest := bytes.TrimSpace(content[nameEnd+1:])
	var fields [statStarted + 1][]byte
	for i := statState; i <= statStarted; i++ {
		fields[i], rest, _ = bytes.Cut(rest, []byte(" "))
	}
	if len(fields[statStarted]) == 0 {
		return stat{}, false
	}
	number := func(field int) int {
		value, _ := strconv.Atoi(string(fields[field]))
		return value
	}
	started, _ := strconv.ParseUint(string(fields[statStarted]), 10, 64)
	state := fields[statState][0]
	threads := number(statThreads)
	mainThreadEnded := state == stateZombie || state == stateDead
	p := process{
		identity: identity{pid: pid, started: started},
		parent:   number(statParent),
		group:    number(statGroup),
		session:  number(statSession),
		zombie:   mainThreadEnded && threads <= 1,
		stopped:  state == stateStopped,
	}
	return stat{process: p, state: state, threads: threads}, true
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

// readTable returns every live process that /proc shows.
func readTable() (all []process, err error) {
	if !canList() {
		return nil, errNoProc
	}
	for _, pid := range numberedEntries("/proc") {
		if p, ok := inspect(pid); ok && !p.zombie {
			all = append(all, p)
		}
	}
	return all, nil
}

// groupMembers returns the live processes of a group.
func groupMembers(group int) ([]process, error) {
	all, err := readTable()
	return slices.DeleteFunc(all, func(p process) bool { return p.group != group }), err
}

// listsChildren reports whether the kernel was built with CONFIG_PROC_CHILDREN.
var listsChildren = sync.OnceValue(func() bool {
	self := os.Getpid()
	return unix.Access(childrenPath(self, self), unix.F_OK) == nil
})

func childrenPath(pid, tid int) string { return procPath(pid, "task/"+strconv.Itoa(tid)+"/children") }

// childrenOf returns a process's children. If the kernel lists children, the cost is independent of the number of processes.
func childrenOf(parent int) (children []int) {
	if !listsChildren() {
		return childrenByScan(parent)
	}
	for _, tid := range numberedEntries(procPath(parent, "task")) {
		content, _ := os.ReadFile(childrenPath(parent, tid)) // a thread that has ended has none
		children = append(children, parseIDs(content)...)
	}
	return children
}

func parseIDs(list []byte) (ids []int) {
	for field := range bytes.FieldsSeq(list) {
		if id, err := strconv.Atoi(string(field)); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// numberedEntries lists the process or thread ids in a folder of /proc.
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

// linksOf classifies descriptors by name, because a stat of a network file can block.
func linksOf(pid int) (links []link) {
	descriptors := numberedEntries(procPath(pid, "fd"))
	if len(descriptors) == 0 && Alive(pid) {
		return hiddenLinks
	}
	for _, fd := range descriptors {
		name, err := os.Readlink(procPath(pid, "fd/"+strconv.Itoa(fd))) // it may have just been closed
		switch {
		case errors.Is(err, fs.ErrPermission):
			return hiddenLinks
		case strings.HasSuffix(name, "/ptmx"):
			links = append(links, link{fd: fd, kind: linkMaster})
		case strings.HasPrefix(name, "socket:"):
			links = append(links, link{fd: fd, kind: linkSocket})
		case isTerminalName(name):
			links = append(links, link{fd: fd, kind: linkTerminal, name: name})
		}
	}
	return links
}

func nameOf(pid int) string {
	name, _ := os.ReadFile(procPath(pid, "comm")) // it may have just ended
	return strings.TrimSuffix(string(name), "\n")
}

// ignoredSignals returns a bit mask in which signal n is bit n-1.
func ignoredSignals(pid int) uint64 {
	status, _ := os.ReadFile(procPath(pid, "status")) // it may have just ended
	_, rest, _ := strings.Cut(string(status), "SigIgn:")
	digits, _, _ := strings.Cut(rest, "\n")
	set, _ := strconv.ParseUint(strings.TrimSpace(digits), 16, 64)
	return set
}

func environmentOf(pid int) []byte {
	env, _ := os.ReadFile(procPath(pid, "environ"))
	return env
}

// cpuTime returns the CPU time of all the threads of a process, to the nanosecond, or 0. It reads the clock of clock_getcpuclockid(3).
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	clock := int32(^pid<<3 | schedulerClock) // the kernel's MAKE_PROCESS_CPUCLOCK
	var used unix.Timespec
	if unix.ClockGettime(clock, &used) != nil {
		return 0
	}
	return time.Duration(used.Nano())
}
