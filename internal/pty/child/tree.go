package child

import (
	"bytes"
	"os"
	"slices"
)

// markPrefix starts the name of a variable that a tree's processes inherit.
const markPrefix = "TERMINAL_CAPTURE_"

// A Tree identifies a program and all that it started. It can be stored, so
// that another process can end the tree if its owner is killed.
type Tree struct {
	Leader  int    `json:"leader"`
	Started uint64 `json:"started"` // tells the leader from a later process with its id
	Mark    string `json:"mark"`

	owner   int        // the leader's parent, or 0 if that has gone
	earlier []identity // children that the owner had before, from whatever exec'd it
}

// members returns the tree's live processes. Those of known that live on are
// among them, even if they have lost every other link to the tree.
func (t Tree) members(known []process) []process {
	all := processes()
	isRoot := t.rootTest(all, known)
	owner, hasOwner := inspect(t.owner)
	children := map[int][]process{}
	var found []process
	for _, p := range all {
		outside := p.pid == os.Getpid() || p.started < t.Started || hasOwner && p.session == owner.session
		switch {
		case outside:
		case isRoot(p):
			found = append(found, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// rootTest returns a test for the processes that belong to the tree whoever their parent is.
func (t Tree) rootTest(all, known []process) func(process) bool {
	isKnown := make(map[identity]bool, len(known))
	for _, p := range known {
		isKnown[p.identity] = true
	}
	if t.owner != 0 && hasSubreaper {
		return func(p process) bool {
			return isKnown[p.identity] || p.parent == t.owner && !slices.Contains(t.earlier, p.identity)
		}
	}
	leaderReplaced := slices.ContainsFunc(all, func(p process) bool { return p.pid == t.Leader && p.started != t.Started })
	sessions := map[int]bool{t.Leader: !leaderReplaced}
	for _, p := range all {
		if isKnown[p.identity] && p.session > 1 {
			sessions[p.session] = true
		}
	}
	return func(p process) bool {
		return isKnown[p.identity] || sessions[p.session] || bytes.Contains(visibleEnvironment(p.pid), []byte(t.Mark+"\x00"))
	}
}
