//go:build !macmodel

package child

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// forever means no timeout.
	forever = time.Duration(math.MaxInt64)
	// maxWatched bounds the work for a server with very many connections.
	maxWatched = 1024
	// maxNesting is the kernel's limit on nested epoll sets.
	maxNesting = 4
)

// A sleeper is a sleeping thread of the tree. What it waits for is read from
// its system call and the arguments, without stopping or tracing it.
type sleeper struct {
	*sampler
	thread
	session int
}

// A call is a system call that is under way.
type call struct {
	number int
	args   [6]uint64
}

// parseCall reads "NUMBER ARG1 ... ARG6 STACK PC". It fails for a 32-bit program,
// whose calls have other numbers and layouts.
func parseCall(line string) (call, bool) {
	fields := strings.Fields(line)
	if len(fields) != 9 {
		return call{}, false
	}
	var values [9]uint64
	for i, field := range fields {
		values[i], _ = strconv.ParseUint(field, 0, 64)
	}
	stack, pc := values[7], values[8]
	is64Bit := max(stack, pc) > math.MaxUint32
	return call{number: int(values[0]), args: [6]uint64(values[1:7])}, is64Bit
}

func (s sleeper) wait() wait {
	if !showsCalls() {
		return wait{terminal: Unsure}
	}
	line, err := s.files.read(s.thread, "syscall")
	if err != nil {
		return wait{terminal: Unsure}
	}
	if bytes.HasPrefix(line, []byte("running")) {
		return wait{terminal: No, woken: true}
	}
	described := string(line) // a copy, because decode reads other files into the same buffer
	c, ok := parseCall(described)
	if !ok {
		return wait{terminal: Unsure}
	}
	w, timeout := s.decode(c)
	if w.terminal == Yes {
		s.terminalCall = described
		w.wakesItself = timeout <= shortTimeout
		w.onlyReads = timeout == forever && !w.amongOthers
	} else {
		w.wakesItself = timeout != forever
	}
	return w
}

// decode returns what a call waits for, and the call's timeout. For a call that cannot be waiting for the
// terminal, only the presence of a timeout matters, and 0 represents any timeout.
func (s sleeper) decode(c call) (wait, time.Duration) {
	arg := c.args
	switch c.number {
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_PREADV2, unix.SYS_SPLICE, unix.SYS_RECVFROM, unix.SYS_RECVMSG:
		return s.onFile(int32(arg[0]), 0), forever
	case unix.SYS_SENDFILE:
		return s.onFile(int32(arg[1]), 0), forever
	case sysSelect:
		return s.onSelect(int32(arg[0]), arg[1]), s.timeoutAt(arg[4], time.Microsecond)
	case unix.SYS_PSELECT6:
		return s.onSelect(int32(arg[0]), arg[1]), s.timeoutAt(arg[4], time.Nanosecond)
	case sysPoll:
		return s.onPoll(arg[0], uint32(arg[1])), milliseconds(arg[2])
	case unix.SYS_PPOLL:
		return s.onPoll(arg[0], uint32(arg[1])), s.timeoutAt(arg[2], time.Nanosecond)
	case sysEpollWait, unix.SYS_EPOLL_PWAIT:
		return s.onEpoll(int32(arg[0]), 0), milliseconds(arg[3])
	case unix.SYS_EPOLL_PWAIT2:
		return s.onEpoll(int32(arg[0]), 0), s.timeoutAt(arg[3], time.Nanosecond)
	case unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP:
		return wait{terminal: No}, 0
	case unix.SYS_FUTEX:
		if hasTimeout := arg[3] != 0; hasTimeout {
			return wait{terminal: No}, 0
		}
	case unix.SYS_IO_URING_ENTER, unix.SYS_IO_GETEVENTS, unix.SYS_IO_PGETEVENTS:
		return wait{terminal: Unsure}, forever
	case unix.SYS_RESTART_SYSCALL: // a poll or a sleep that was stopped and continued
		return wait{terminal: Unsure}, forever
	}
	return wait{terminal: No}, forever
}

// milliseconds decodes an int timeout, in which a negative value means no timeout.
func milliseconds(arg uint64) time.Duration {
	if int32(arg) < 0 {
		return forever
	}
	return time.Duration(int32(arg)) * time.Millisecond
}

// timeoutAt reads a timeval or a timespec. unit is the unit of the second field.
func (s sleeper) timeoutAt(address uint64, unit time.Duration) time.Duration {
	var value [16]byte
	if address == 0 || !s.readMemory(address, value[:]) {
		return forever
	}
	seconds := binary.NativeEndian.Uint64(value[:])
	units := binary.NativeEndian.Uint64(value[8:])
	return time.Duration(min(seconds, math.MaxInt32))*time.Second + time.Duration(units)*unit
}

func (s sleeper) readMemory(address uint64, into []byte) bool {
	fd, err := s.open("mem")
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	n, _ := unix.Pread(fd, into, int64(address))
	return n == len(into)
}

// onSelect reads an fd_set, which has a bit for each descriptor below limit.
func (s sleeper) onSelect(limit int32, address uint64) wait {
	if address == 0 || limit <= 0 {
		return wait{terminal: No}
	}
	const maxLimit = 1 << 20 // the kernel's default ceiling on descriptors
	if limit > maxLimit {
		return wait{terminal: Unsure}
	}
	const wordBits, wordBytes = 64, 8
	words := (limit + wordBits - 1) / wordBits
	set := make([]byte, words*wordBytes)
	if !s.readMemory(address, set) {
		return wait{terminal: Unsure}
	}
	var fds []int32
	for fd := range limit {
		word := binary.NativeEndian.Uint64(set[fd/wordBits*wordBytes:])
		if word&(1<<(fd%wordBits)) != 0 {
			fds = append(fds, fd)
		}
	}
	return s.onFiles(fds, 0)
}

// readEvents is POLLIN and POLLRDNORM, which poll and epoll number alike.
const readEvents = unix.EPOLLIN | unix.EPOLLRDNORM

// onPoll reads an array of struct pollfd.
func (s sleeper) onPoll(address uint64, count uint32) wait {
	const entrySize = 8
	entries := make([]byte, min(count, maxWatched+1)*entrySize)
	if !s.readMemory(address, entries) {
		return wait{terminal: Unsure}
	}
	var fds []int32
	for entry := range slices.Chunk(entries, entrySize) {
		fd := int32(binary.NativeEndian.Uint32(entry))
		events := binary.NativeEndian.Uint16(entry[4:])
		if fd >= 0 && events&readEvents != 0 {
			fds = append(fds, fd)
		}
	}
	if count > maxWatched {
		return s.onFiles(fds, 0).and(wait{terminal: Unsure})
	}
	return s.onFiles(fds, 0)
}

// onEpoll reads the set from its fdinfo, which has a line for each member:
//
//	tfd:       17 events:       19 data:               11  pos:0 ino:3 sdev:18
func (s sleeper) onEpoll(epoll int32, depth int) wait {
	info, err := s.files.readOnce(s.thread, "fdinfo/"+strconv.Itoa(int(epoll)))
	if err != nil || depth > maxNesting {
		return wait{terminal: Unsure}
	}
	var fds []int32
	for line := range strings.Lines(string(info)) {
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[0] != "tfd:" {
			continue
		}
		fd, _ := strconv.ParseInt(fields[1], 10, 32)
		events, _ := strconv.ParseUint(fields[3], 16, 32)
		if events&readEvents != 0 {
			fds = append(fds, int32(fd))
		}
	}
	return s.onFiles(fds, depth)
}

// onFiles classifies a wait for several descriptors. depth is the number of enclosing epoll sets.
func (s sleeper) onFiles(fds []int32, depth int) wait {
	all := wait{terminal: No, amongOthers: len(fds) > 1}
	for i, fd := range fds {
		if i == maxWatched {
			return wait{terminal: Unsure}
		}
		all = all.and(s.onFile(fd, depth))
		if all.terminal == Yes {
			break
		}
	}
	return all
}

// onFile classifies a wait for one descriptor. It checks the name first, because a stat of a network file can block.
func (s sleeper) onFile(fd int32, depth int) wait {
	link := s.path("fd/" + strconv.Itoa(int(fd)))
	var buf [256]byte
	n, err := unix.Readlink(link, buf[:])
	if err != nil {
		return wait{terminal: Unsure}
	}
	switch name := string(buf[:n]); {
	case name == "anon_inode:[eventpoll]":
		return s.onEpoll(fd, depth+1)
	case name == "anon_inode:[io_uring]":
		return wait{terminal: Unsure}
	case strings.HasPrefix(name, "socket:"):
		n, _ = unix.Getxattr(link, "system.sockprotoname", buf[:])
		protocol := buf[:max(n, 0)]
		return wait{terminal: No, onUnixSocket: bytes.HasPrefix(protocol, []byte("UNIX"))}
	case strings.Contains(name, "/dev/"):
		return wait{terminal: s.isTerminal(link)}
	}
	return wait{terminal: No}
}

func (s sleeper) isTerminal(link string) Answer {
	var file unix.Stat_t
	if unix.Stat(link, &file) != nil {
		return Unsure
	}
	byOwnName := file.Dev == s.terminal.Dev && file.Ino == s.terminal.Ino
	// /dev/tty is the controlling terminal, which is ours only in the program's session.
	byDevTTY := file.Rdev == unix.Mkdev(5, 0) && s.session == s.tree.Leader
	if byOwnName || byDevTTY {
		return Yes
	}
	return No
}
