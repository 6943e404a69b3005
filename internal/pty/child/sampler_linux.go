//go:build !macmodel

package child

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A sampler looks at a tree through /proc, from the top down.
type sampler struct {
	tree     Tree
	terminal unix.Stat_t
	files    threadFiles
	views    map[int]*view // from the last call of family, by pid
	// call is the system call in which a thread was last seen to wait for the terminal, with its arguments.
	call string
}

// A view is a sample with the details that cannot change until the process runs.
type view struct {
	sample
	threads  []int
	sleepers []int // the threads that are in an ordinary sleep
	children []int
	wait     *wait // or nil, until it is asked for
}

func newSampler(tree Tree, tty *os.File) *sampler {
	s := &sampler{tree: tree, files: threadFiles{kept: map[threadFile]int{}}}
	withFd(tty, func(fd int) { _ = unix.Fstat(fd, &s.terminal) }) // it cannot fail on an open terminal
	return s
}

func (s *sampler) close() { s.files.keepOnly(func(thread) bool { return false }) }

// family returns the tree's live processes, parents first.
func (s *sampler) family() (family []sample, ok bool) {
	if !canList() {
		return nil, false
	}
	views := make(map[int]*view, len(s.views))
	var visit func(pid, parent int)
	visit = func(pid, parent int) {
		if views[pid] != nil {
			return
		}
		v := s.look(pid, parent)
		if v == nil || slices.Contains(s.tree.earlier, v.identity) {
			return
		}
		views[pid] = v
		family = append(family, v.sample)
		for _, child := range v.children {
			visit(child, pid)
		}
	}
	// Orphans fall to the main thread. They come last, so that one whose parent
	// ends meanwhile is not missed.
	self := s.tree.owner
	visit(s.tree.Leader, self)
	for _, orphan := range s.childrenOf(self, []int{self}) {
		visit(orphan, self)
	}
	s.views = views
	s.files.keepOnly(func(t thread) bool {
		v := views[t.pid]
		return t.pid == self || v != nil && slices.Contains(v.threads, t.tid)
	})
	return family, true
}

// look returns nil for a process that has ended, or is not a child of parent.
func (s *sampler) look(pid, parent int) *view {
	cpu := cpuTime(pid)
	main, ok := s.stat(thread{pid, pid})
	switch {
	case !ok && exists(pid):
		return &view{sample: sample{process: process{identity: identity{pid: pid}, parent: parent}, hidden: true}}
	case !ok, main.zombie, main.parent != parent:
		return nil
	}
	v := &view{sample: sample{process: main.process, cpu: cpu}, threads: []int{pid}}
	last := s.views[pid]
	hasNotRun := last != nil && last.identity == v.identity && !last.busy && last.cpu == cpu && cpu != 0
	if hasNotRun {
		v.threads = last.threads
	} else if main.threads > 1 {
		v.threads = numberedEntries(procPath(pid, "task"))
	}
	for _, tid := range v.threads {
		state := main
		if tid != pid {
			state, _ = s.stat(thread{pid, tid})
		}
		v.busy = v.busy || state.state == 'R' || state.state == 'D'
		if state.state == 'S' {
			v.sleepers = append(v.sleepers, tid)
		}
	}
	if hasNotRun && !v.busy {
		v.children, v.wait = last.children, last.wait
	} else {
		v.children = s.childrenOf(pid, v.threads)
	}
	return v
}

func (s *sampler) stat(t thread) (stat, bool) {
	content, _ := s.files.read(t, "stat")
	return parseStat(t.pid, content)
}

// listsChildren reports whether the kernel was built with CONFIG_PROC_CHILDREN.
var listsChildren = sync.OnceValue(func() bool {
	return unix.Access(thread{os.Getpid(), os.Getpid()}.path("children"), unix.F_OK) == nil
})

func (s *sampler) childrenOf(pid int, threads []int) (children []int) {
	if !listsChildren() {
		return childrenByScan(pid)
	}
	for _, tid := range threads {
		content, _ := s.files.read(thread{pid, tid}, "children") // a thread that has ended has none
		for field := range bytes.FieldsSeq(content) {
			if child, err := strconv.Atoi(string(field)); err == nil {
				children = append(children, child)
			}
		}
	}
	return children
}

// waitsAsBefore reports whether the tree was one thread that waited for the terminal, and
// that thread is asleep in the very same call again, as a line editor is between two keys.
func (s *sampler) waitsAsBefore() (_ sample, ok bool) {
	leader := s.views[s.tree.Leader]
	if len(s.views) != 1 || leader == nil || len(leader.threads) != 1 {
		return sample{}, false
	}
	call, err := s.files.read(thread{leader.pid, leader.pid}, "syscall")
	if err != nil || string(call) != s.call {
		return sample{}, false
	}
	now := leader.sample
	now.cpu = cpuTime(leader.pid)
	return now, true
}

// wait returns what a process of the last family is waiting for.
func (s *sampler) wait(of sample) wait {
	v := s.views[of.pid]
	if v.wait != nil {
		return *v.wait
	}
	all := wait{terminal: No}
	for _, tid := range v.sleepers {
		all = all.and(sleeper{s, thread{v.pid, tid}, v.session}.wait())
		// Go's poller watches a /dev/tty that another thread reads, so a nap is not the last word.
		if all.terminal == Yes && !all.napping {
			break
		}
	}
	if !all.woken {
		v.wait = &all
	}
	return all
}
