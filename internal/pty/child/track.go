package child

import (
	"slices"
	"sync"
	"time"
)

// A tracker remembers every descendant that it has seen, until the descendant exits. Tree.Mark is not
// enough: a program may clear its environment, and macOS hides the environment of system programs.
type tracker struct{ known []process }

// newTracker returns an empty tracker, which costs nothing, if the owner is a subreaper.
func newTracker(tree Tree) tracker {
	if tree.adoptsOrphans {
		return tracker{}
	}
	return tracker{known: []process{tree.leader()}}
}

// scan brings the known processes up to date, and returns them, parents first.
func (t *tracker) scan() []process {
	var alive, ended []process
	for _, old := range t.known {
		if p, ok := old.current(); ok {
			alive = append(alive, p)
		} else {
			ended = append(ended, old)
		}
	}
	t.known = withDescendants(slices.Concat(alive, orphansOf(ended, alive)))
	return t.known
}

// withDescendants returns each of roots once, and then their live descendants, parents first.
func withDescendants(roots []process) (all []process) {
	listed := map[int]bool{}
	add := func(p process) {
		if !listed[p.pid] && !p.zombie {
			listed[p.pid] = true
			all = append(all, p)
		}
	}
	for _, p := range roots {
		add(p)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // add makes the list longer
		parent := all[i].pid
		for _, pid := range childrenOf(parent) {
			if listed[pid] {
				continue
			}
			if p, ok := inspect(pid); ok && p.parent == parent {
				add(p)
			}
		}
	}
	return all
}

// orphansOf returns the processes that those in ended may have left behind: the rest of each session that has no member in alive,
// or, without a process table, the rest of each group. Call it promptly, because the id of an empty session or group can be reused.
func orphansOf(ended, alive []process) (orphans []process) {
	if len(ended) == 0 {
		return nil
	}
	if !hasTable() {
		return groupMatesOf(ended)
	}
	isLost := map[int]bool{}
	for _, p := range ended {
		if p.session > 1 {
			isLost[p.session] = true
		}
	}
	for _, p := range alive {
		delete(isLost, p.session)
	}
	if len(isLost) == 0 {
		return nil
	}
	all, err := processes()
	if err != nil {
		return groupMatesOf(ended)
	}
	return slices.DeleteFunc(all, func(p process) bool { return !isLost[p.session] })
}

// hasTable reports whether the system lists all its processes.
var hasTable = sync.OnceValue(func() bool {
	_, err := processes()
	return err == nil
})

// groupMatesOf returns the members of the processes' groups, with one query per group.
func groupMatesOf(some []process) (mates []process) {
	asked := map[int]bool{}
	for _, p := range some {
		if p.group > 1 && !asked[p.group] {
			asked[p.group] = true
			mates = append(mates, p.groupMates()...)
		}
	}
	return mates
}

// track scans for the program's descendants on a system without a subreaper. It returns when no descendant is left.
func (c *Child) track() {
	pause := minScanPause
	for start := time.Now(); len(c.monitor.scan()) > 0; start = time.Now() {
		// Scan less often if scans are slow, as in gVisor, where each scan reads the whole process table.
		const restPerWork = 9
		rest := min(restPerWork*time.Since(start), maxScanPause)
		time.Sleep(max(minScanPause, rest)) // however much input and output there is
		select {
		case <-c.hadIO:
			pause = minScanPause
		case <-time.After(pause - minScanPause):
			pause = min(2*pause, maxScanPause)
		}
	}
}

// scan finds new descendants, and returns all the tracked processes. With a subreaper, no process is tracked.
func (m *monitor) scan() []process {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sampler.scan()
}
