//go:build !macmodel

package child

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// startUpCPU exceeds the CPU time that a shell's child uses before its stdin is redirected. Elapsed time
// would not do: on a busy machine, the child may not have run at all when the script exits.
const startUpCPU = 20 * time.Millisecond

// A filterWatch classifies the processes that a program has left behind. A filter is a process of the
// session whose stdin is a pipe, or a descendant of a filter:
//
//	exec > >(sleep 1; tee log)   filters: the subshell, sleep and tee
//	sleep 100 &                  a job; it keeps tee's pipe open until it gets SIGHUP
//	setsid server &              a daemon
type filterWatch struct {
	sampler *sampler
	session int
	group   int // the program's process group

	// filters has every filter seen so far, because a filter may close its stdin before it finishes.
	filters map[identity]bool
	hungUp  map[identity]bool
	unread  map[uint64]int // by inode, the bytes in each pipe without a writer, at the last poll
}

// watchFilters returns a function that polls the state of the filters. The holder must be a subreaper.
func watchFilters(group int) func() drainState {
	if !hasChildren() { // the usual case, in which /proc need not be read
		return func() drainState { return drainDone }
	}
	if !canList() {
		return watchGroup(group, false)
	}
	holder := os.Getpid()
	w := &filterWatch{
		sampler: newSampler(Tree{Leader: group, owner: holder, adoptsOrphans: true}, os.Stdout),
		session: holder,
		group:   group,
		filters: map[identity]bool{},
		hungUp:  map[identity]bool{},
	}
	return w.poll
}

func (w *filterWatch) poll() drainState {
	if !hasChildren() {
		return drainDone
	}
	left := w.classify()
	if len(left.filters) > 0 {
		w.hangUpOnJobs(left.jobs)
	}
	switch {
	case left.starting:
		return drainWorking
	case len(left.filters) > 0:
		return w.stateOf(left.filters)
	case left.hidden:
		return drainUnsure
	case hasEndedChild(): // the sample may have missed that child's descendants
		return drainUnsure
	}
	return drainDone
}

// leftovers are the processes of the session.
type leftovers struct {
	filters  []sample
	jobs     []sample
	starting bool // some other process is too new to classify
	hidden   bool // the system hides some process
}

func (w *filterWatch) classify() (left leftovers) {
	family, _ := w.sampler.family()
	isFilter := map[int]bool{}
	isJob := map[int]bool{}
	for _, s := range family {
		isStarting := s.busy && s.cpu < startUpCPU
		switch {
		case s.hidden:
			left.hidden = true
		case s.session != w.session: // a daemon
		case w.filters[s.identity], isFilter[s.parent], looksLikeFilter(s.process):
			isFilter[s.pid] = true
			left.filters = append(left.filters, s)
			if !isStarting { // so its redirections are in place
				w.filters[s.identity] = true
			}
		case isStarting && !isJob[s.parent]:
			left.starting = true
		default:
			isJob[s.pid] = true
			left.jobs = append(left.jobs, s)
		}
	}
	return left
}

// hangUpOnJobs sends SIGHUP as the kernel does when a session leader exits, but spares the filters.
func (w *filterWatch) hangUpOnJobs(jobs []sample) {
	for _, job := range jobs {
		if job.group == w.group && !w.hungUp[job.identity] {
			w.hungUp[job.identity] = true
			hangUpOn(job.pid)
		}
	}
}

func (w *filterWatch) stateOf(filters []sample) drainState {
	before := w.unread
	w.unread = map[uint64]int{}
	var advanced, running bool
	for _, s := range filters {
		running = running || s.busy
		if inode, unread, ok := endedInput(s.pid); ok {
			w.unread[inode] = unread
			advanced = advanced || unread < before[inode]
		}
	}
	switch {
	case len(w.unread) == 0:
		return drainUnsure
	case advanced:
		return drainAdvancing
	case !writable(syscall.Stdout), !writable(syscall.Stderr):
		return drainBlocked
	case running:
		return drainWorking
	}
	return drainAsleep
}

func hasEndedChild() bool {
	var info unix.Siginfo
	_ = unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) // a failure leaves it zero
	return info.Signo != 0
}

func looksLikeFilter(p process) bool {
	_, err := inputPipe(p.pid)
	if err != nil {
		return errors.Is(err, fs.ErrPermission) // another user's, as in >(sudo tee log)
	}
	// Only nohup distinguishes "echo x | server >log 2>&1 &" from a filter that writes to a file, such as gzip.
	isDaemon := p.ignoresHangUp() && !mayLeadToCaller(p.pid, syscall.Stdout) && !mayLeadToCaller(p.pid, syscall.Stderr)
	return !isDaemon
}

var errNoInputPipe = errors.New("stdin is not a pipe of the program's")

// inputPipe returns the inode of a process's stdin, if that is a pipe other than this process's own stdin.
func inputPipe(pid int) (inode uint64, err error) {
	stdin, err := os.Stat(fdPath(pid, syscall.Stdin))
	if err != nil {
		return 0, err
	}
	details, ok := stdin.Sys().(*syscall.Stat_t)
	if !ok || stdin.Mode()&fs.ModeNamedPipe == 0 || isOpenAs(os.Stdin, stdin) {
		return 0, errNoInputPipe
	}
	return details.Ino, nil
}

// mayLeadToCaller reports whether output to fd could reach our caller.
func mayLeadToCaller(pid, fd int) bool {
	output, err := os.Stat(fdPath(pid, fd))
	if err != nil {
		return false
	}
	if null, err := os.Stat(os.DevNull); err == nil && os.SameFile(output, null) {
		return false
	}
	isPipeOrTerminal := output.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
	return isPipeOrTerminal || isOpenAs(os.Stderr, output)
}

// endedInput describes a process's input pipe, without reading from it. ok is true if the pipe has no writer left.
func endedInput(pid int) (inode uint64, unread int, ok bool) {
	inode, err := inputPipe(pid)
	if err != nil {
		return 0, 0, false
	}
	const flags = unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC
	path := fdPath(pid, syscall.Stdin)
	reader, err := unix.Open(path, unix.O_RDONLY|flags, 0)
	if err != nil {
		return 0, 0, false
	}
	defer unix.Close(reader)
	// A named pipe does not report POLLHUP to a reader that has never seen a writer.
	if writer, err := unix.Open(path, unix.O_WRONLY|flags, 0); err == nil {
		unix.Close(writer)
	}
	fds := []unix.PollFd{{Fd: int32(reader)}}
	_, _ = unix.Poll(fds, 0) // a failure counts as no hang-up
	return inode, inputCount(reader), fds[0].Revents&unix.POLLHUP != 0
}

func isOpenAs(ours *os.File, theirs fs.FileInfo) bool {
	info, err := ours.Stat()
	return err == nil && os.SameFile(info, theirs)
}

func fdPath(pid, fd int) string { return procPath(pid, "fd/"+strconv.Itoa(fd)) }

// writable reports whether a write to a standard stream would not block.
func writable(fd int) bool {
	var set unix.FdSet
	set.Set(fd)
	n, _ := unix.Select(fd+1, nil, &set, nil, new(unix.Timeval))
	return n != 0
}
