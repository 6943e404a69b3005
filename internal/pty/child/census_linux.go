//go:build !macmodel

package child

// A census finds child processes when the kernel does not list them, as in gVisor. Reading every process
// for each sample would be slow, so the census remembers the processes that cannot belong to the tree.
type census struct {
	tree       Tree
	isOutsider map[int]bool
	children   map[int][]int // by parent, as of the last update
}

func (c *census) update() {
	wasOutsider := c.isOutsider
	c.isOutsider = map[int]bool{} // rebuilt, because the pid of an exited process may be reused
	c.children = map[int][]int{}
	for _, pid := range numberedEntries("/proc") {
		if wasOutsider[pid] {
			c.isOutsider[pid] = true
			continue
		}
		p, ok := inspect(pid)
		switch {
		case !ok:
		case c.cannotBelong(p):
			c.isOutsider[pid] = true
		default:
			c.children[p.parent] = append(c.children[p.parent], pid)
		}
	}
}

func (c *census) cannotBelong(p process) bool {
	if p.started < c.tree.Started {
		return true
	}
	hasParentOutside := p.parent == 0 || c.isOutsider[p.parent]
	return c.tree.adoptsOrphans && hasParentOutside && p.parent != c.tree.owner
}
