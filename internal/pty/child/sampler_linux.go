//go:build !macmodel

package child

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A sampler walks a tree through /proc, from the top down.
type sampler struct {
	tracker
	tree     Tree
	terminal unix.Stat_t
	census   census
	files    threadFiles
	views    map[int]*view // from the last call of family, by pid
	// terminalCall is the system call in which a thread was last seen to wait for
	// the terminal, with its arguments, as /proc shows it.
	terminalCall string
}

// A view is a sample with the details that cannot change until the process runs.
type view struct {
	sample
	threads  []int
	sleepers []int // the threads that are in interruptible sleep
	children []int
	wait     *wait // nil until first needed
}

func newSampler(tree Tree, tty *os.File) *sampler {
	s := &sampler{tracker: newTracker(tree), tree: tree, census: census{tree: tree}, files: threadFiles{kept: map[threadFile]int{}}}
	withFd(tty, func(fd int) { _ = unix.Fstat(fd, &s.terminal) }) // it cannot fail on an open terminal
	return s
}

func (s *sampler) close() { s.files.keepOnly(func(thread) bool { return false }) }

// family returns the tree's live processes, parents first.
func (s *sampler) family() (family []sample, ok bool) {
	if !canList() {
		return nil, false
	}
	if !listsChildren() {
		s.census.update()
	}
	views := make(map[int]*view, len(s.views))
	var visit func(pid, parent int)
	visit = func(pid, parent int) {
		if views[pid] != nil {
			return
		}
		v := s.viewOf(pid, parent)
		if v == nil || slices.Contains(s.tree.inherited, v.identity) {
			return
		}
		views[pid] = v
		family = append(family, v.sample)
		for _, child := range v.children {
			visit(child, pid)
		}
	}
	// Orphans are reparented to our main thread. They are visited last, so that a process whose parent exits meanwhile is not missed.
	self := s.tree.owner
	visit(s.tree.Leader, self)
	for _, orphan := range s.childrenOf(self, []int{self}) {
		visit(orphan, self)
	}
	for _, tracked := range s.scan() { // without a subreaper, orphans are reparented elsewhere
		visit(tracked.pid, tracked.parent)
	}
	s.views = views
	s.files.keepOnly(s.isWatched)
	return family, true
}

// isWatched reports whether the next call of family is likely to read a thread's files again.
func (s *sampler) isWatched(t thread) bool {
	if t.pid == s.tree.owner {
		return true
	}
	v := s.views[t.pid]
	return v != nil && slices.Contains(v.threads, t.tid)
}

// viewOf samples a process. It returns nil if the process has exited, or is not a child of parent.
func (s *sampler) viewOf(pid, parent int) *view {
	cpu := cpuTime(pid)
	main, ok := s.stat(mainThread(pid))
	if !ok && exists(pid) {
		p := process{identity: identity{pid: pid}, parent: parent}
		return &view{sample: sample{process: p, hidden: true}}
	}
	if !ok || main.zombie || main.parent != parent {
		return nil
	}

	v := &view{sample: sample{process: main.process, cpu: cpu}}
	last := s.views[pid]
	hasNotRun := last != nil && v.hasNotRunSince(last.sample)
	switch {
	case hasNotRun:
		v.threads = last.threads
	case main.threads > 1:
		v.threads = numberedEntries(procPath(pid, "task"))
	default:
		v.threads = []int{pid}
	}

	for _, tid := range v.threads {
		current := main
		if tid != pid {
			current, _ = s.stat(thread{pid: pid, tid: tid})
		}
		switch current.state {
		case stateRunning, stateUninterruptible:
			v.busy = true
		case stateSleeping:
			v.sleepers = append(v.sleepers, tid)
		}
	}

	if hasNotRun && !v.busy {
		v.wait = last.wait
	}
	if hasNotRun && !v.busy && listsChildren() { // a census may predate the process's last run
		v.children = last.children
	} else {
		v.children = s.childrenOf(pid, v.threads)
	}
	return v
}

// hasNotRunSince reports whether the process was asleep at an earlier sample, and has used no CPU since.
func (s sample) hasNotRunSince(earlier sample) bool {
	if s.identity != earlier.identity || earlier.busy || !showsEveryRun() {
		return false
	}
	return s.cpu == earlier.cpu && s.cpu != 0 // 0 means that the clock cannot be read
}

func (s *sampler) stat(t thread) (stat, bool) {
	content, _ := s.files.read(t, "stat")
	return parseStat(t.pid, content)
}

func (s *sampler) childrenOf(pid int, threads []int) (children []int) {
	if !listsChildren() {
		return s.census.children[pid]
	}
	for _, tid := range threads {
		content, _ := s.files.read(thread{pid: pid, tid: tid}, "children") // a thread that has ended has none
		children = append(children, parseIDs(content)...)
	}
	return children
}

// waitsAsBefore reports whether the tree was one thread that waited for the terminal, and
// that thread is asleep in the very same call again, as a line editor is between two keys.
func (s *sampler) waitsAsBefore() (sample, bool) {
	leader := s.views[s.tree.Leader]
	if len(s.views) != 1 || leader == nil || len(leader.threads) != 1 {
		return sample{}, false
	}
	main := mainThread(leader.pid)
	now := leader.sample
	now.cpu = cpuTime(leader.pid)
	call, err := s.files.read(main, "syscall")
	if err != nil || string(call) != s.terminalCall {
		return sample{}, false
	}
	// The same arguments may refer to other files, because poll and select keep their descriptor sets in memory.
	w := sleeper{sampler: s, thread: main, session: leader.session}.wait()
	hasSleptOn := cpuTime(leader.pid) == now.cpu
	return now, w.terminal == Yes && !w.wakesItself && hasSleptOn
}

// wait returns what a process is waiting for. The sample must come from the last call of family.
func (s *sampler) wait(of sample) wait {
	v := s.views[of.pid]
	if v.wait != nil {
		return *v.wait
	}
	all := wait{terminal: No}
	for _, tid := range v.sleepers {
		asleep := sleeper{sampler: s, thread: thread{pid: v.pid, tid: tid}, session: v.session}
		all = all.and(asleep.wait())
		// After a wait with a timeout, keep searching for a wait without a timeout: in a Go program, the poller
		// watches a /dev/tty that another thread is blocked on.
		if all.terminal == Yes && !all.wakesItself {
			break
		}
	}
	all.hasOtherThreads = all.terminal == Yes && len(v.threads) > 1
	if !all.woken {
		v.wait = &all
	}
	return all
}
