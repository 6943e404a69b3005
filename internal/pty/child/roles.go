package child

import "slices"

// roles groups a tree's processes by their relation to the terminal.
type roles struct {
	// foreground is the foreground process group, the shells above it, and its descendants, even in another
	// session. These always count towards Activity.
	foreground []sample
	// jobs were started by the foreground group, in other groups of the same session. They count while the
	// foreground is known not to be waiting for the terminal.
	jobs []sample
	// daemons have left the session and lost their parents. A daemon counts once it has been seen waiting for
	// the terminal, as a tmux server does.
	daemons []sample
}

type role uint8

const (
	roleUnrelated role = iota
	roleShell          // above the foreground group, so its other children are unrelated
	roleForeground
	roleJob
	roleDaemon
)

// classify assigns each process a role. In family, parents must come before their children.
//
//	bash                   shell: it takes over when make ends
//	├─ spin &              unrelated
//	└─ make                foreground
//	   ├─ cc               foreground
//	   └─ timeout 9 test   job
//	ssh-agent              daemon
func (m *monitor) classify(family []sample, session, foregroundGroup int) roles {
	isInForeground := func(s sample) bool {
		if foregroundGroup == unknownGroup { // any job may be in the foreground
			return s.session == session || s.hidden
		}
		return s.group == foregroundGroup
	}
	aboveForeground := map[int]bool{session: true} // the session id is the leader's pid
	for _, s := range slices.Backward(family) {
		if isInForeground(s) || aboveForeground[s.pid] {
			aboveForeground[s.parent] = true
		}
	}

	assigned := make(map[int]role, len(family))
	roleOf := func(s sample) role {
		parent, hasParent := assigned[s.parent]
		switch {
		case isInForeground(s), m.history[s.identity].readsTerminal:
			return roleForeground
		case aboveForeground[s.pid]:
			return roleShell
		case !hasParent && s.session != session:
			return roleDaemon
		case parent == roleShell && s.hidden: // its group cannot be read
			return roleForeground
		case parent == roleShell:
			return roleUnrelated
		case parent == roleForeground && s.session == session:
			return roleJob
		}
		return parent
	}

	var by roles
	for _, s := range family {
		r := roleOf(s)
		assigned[s.pid] = r
		switch r {
		case roleForeground, roleShell:
			by.foreground = append(by.foreground, s)
		case roleJob:
			by.jobs = append(by.jobs, s)
		case roleDaemon:
			by.daemons = append(by.daemons, s)
		}
	}
	return by
}
