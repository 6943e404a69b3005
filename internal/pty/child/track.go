package child

import (
	"slices"
	"sync"
	"time"
)

// A tracker keeps every descendant that it has seen, for as long as it lives. The mark
// is not enough: a program may clear its environment, and macOS hides that of its own.
type tracker struct{ known []process }

// newTracker knows nothing, and so costs nothing, for a tree that loses no descendant.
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

// orphansOf returns what processes that have ended may have left: the rest of each session
// that has no member among alive, or without a table of processes, the rest of each group.
// They must be found at once: such an id is free for reuse when it is empty.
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

// groupMatesOf asks once about each group.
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

// track keeps sight of the program's descendants on a system without a
// subreaper. It ends when none of them is left.
func (c *Child) track() {
	pause := minScanPause
	for start := time.Now(); len(c.monitor.scan()) > 0; start = time.Now() {
		// Where a scan must read the whole table, as in gVisor, it is slow, and is made less often.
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

// scan looks for new descendants, and returns all that are tracked. With a subreaper, none needs to be.
func (m *monitor) scan() []process {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sampler.scan()
}
