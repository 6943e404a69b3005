//go:build darwin || macmodel

package child

import (
	"os"
	"slices"
	"syscall"
)

// This file is the logic for macOS. What it asks of the system is in
// os_darwin.go, or for tests on Linux in macmodel_linux.go.

const (
	// MaxLine is the longest line that canonical mode takes without cutting it.
	MaxLine = 1000

	echoesEOF = true // as ^D and two backspaces

	// Orphans fall to launchd, so they are found by their session or their mark,
	// or from having been seen before.
	hasSubreaper = false
)

func sessionLeader() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// Without a subreaper, this process's own children say nothing about what is left of the tree.
func becomeSubreaper() []identity        { return nil }
func hasChildren() bool                  { return true }
func (Tree) unlistedChildren() []process { return nil }

// Nothing shows what a thread is blocked on, short of a debugger's rights.
func beingRead(int) bool                       { return false }
func (*sampler) waitsAsBefore() (sample, bool) { return sample{}, false }
func (*sampler) wait(sample) wait              { return wait{terminal: Unsure} }

// A sampler keeps every descendant that it has seen, for as long as it lives.
// The mark is not enough: macOS hides the environment of its own programs.
type sampler struct{ known []process }

func newSampler(tree Tree, _ *os.File) *sampler {
	leader := process{
		identity: identity{pid: tree.Leader, started: tree.Started},
		session:  tree.Leader,
	}
	return &sampler{known: []process{leader}}
}

func (*sampler) close() {}

// scan brings the known processes up to date, and returns them, parents first.
func (s *sampler) scan() []process {
	var alive []process
	listed := map[int]bool{}
	add := func(p process) {
		if !listed[p.pid] && !p.zombie {
			listed[p.pid] = true
			alive = append(alive, p)
		}
	}

	var sessionsOfEnded []int
	for _, old := range s.known {
		if p, ok := old.current(); ok {
			add(p)
		} else {
			sessionsOfEnded = append(sessionsOfEnded, old.session)
		}
	}
	for _, p := range orphansIn(sessionsOfEnded, alive) {
		add(p)
	}
	for i := 0; i < len(alive); i++ { //nolint:intrange // add makes the list longer
		parent := alive[i].pid
		for _, pid := range childrenOf(parent) {
			if listed[pid] {
				continue
			}
			if p, ok := inspect(pid); ok && p.parent == parent {
				add(p)
			}
		}
	}
	s.known = alive
	return alive
}

// orphansIn returns the processes of each session that has no member among alive.
// They must be found at once: a session's id is free for reuse when it is empty,
// so it cannot be kept for later.
func orphansIn(sessions []int, alive []process) []process {
	sessions = slices.DeleteFunc(sessions, func(session int) bool {
		return session <= 1 || slices.ContainsFunc(alive, func(p process) bool { return p.session == session })
	})
	if len(sessions) == 0 {
		return nil
	}
	return slices.DeleteFunc(processes(), func(p process) bool { return !slices.Contains(sessions, p.session) })
}

// family returns the tree's live processes, parents first.
func (s *sampler) family() (family []sample, ok bool) {
	for _, p := range s.scan() {
		cpu, running, readable := taskInfo(p.pid)
		_, alive := p.current()
		family = append(family, sample{
			process: p,
			cpu:     cpu,
			busy:    running > 0 || !alive, // it has run to its end since the scan
			hidden:  !readable && alive,
		})
	}
	return family, true
}

// current returns the process as it is now, unless it has ended.
func (id identity) current() (process, bool) {
	p, ok := inspect(id.pid)
	return p, ok && p.identity == id && !p.zombie
}
