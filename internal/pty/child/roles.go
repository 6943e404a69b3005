package child

import "slices"

// roles sorts a tree's processes by what they have to do with its terminal.
type roles struct {
	// front is the foreground process group, the shells above it, and what it has
	// started, even in another session. It always counts.
	front []sample
	// jobs were started by the foreground group, in other groups of its session.
	// They count while it is known not to wait for the terminal.
	jobs []sample
	// daemons have left the session and lost their parents. One counts from the
	// time that it is seen to wait for the terminal, as a tmux server does.
	daemons []sample
}

type role uint8

const (
	unrelated role = iota
	shell          // above the foreground group, so its other children are unrelated
	front
	job
	daemon
)

// classify takes a family in which parents come before their children.
//
//	bash                   front: it takes over when make ends
//	├─ spin &              unrelated
//	└─ make                front: the foreground group
//	   ├─ cc               front
//	   └─ timeout 9 test   job
//	ssh-agent              daemon
func (m *monitor) classify(family []sample, session, foreground int) (by roles) {
	above := map[int]bool{session: true}
	for _, s := range slices.Backward(family) {
		if s.group == foreground || above[s.pid] {
			above[s.parent] = true
		}
	}
	assigned := make(map[int]role, len(family))
	for _, s := range family {
		parent, hasParent := assigned[s.parent]
		r := parent
		switch {
		case s.group == foreground, m.history[s.identity].reader:
			r = front
		case above[s.pid]:
			r = shell
		case !hasParent && s.session != session:
			r = daemon
		case parent == shell && !s.hidden:
			r = unrelated
		case parent == shell:
			r = front // its group cannot be read
		case parent == front && s.session == session:
			r = job
		}
		assigned[s.pid] = r
		switch r {
		case front, shell:
			by.front = append(by.front, s)
		case job:
			by.jobs = append(by.jobs, s)
		case daemon:
			by.daemons = append(by.daemons, s)
		}
	}
	return by
}
