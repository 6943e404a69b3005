package child

import (
	"bytes"
	"crypto/rand"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A Tree identifies a program and all that it started. It can be stored, so
// that another process can end the tree if its owner is killed.
type Tree struct {
	Leader  int    `json:"leader"`  // the id of the program, and of its session
	Started uint64 `json:"started"` // tells the leader from a later process with its id
	Mark    string `json:"mark"`    // a NAME=VALUE that only this tree's processes inherit

	// owner is the leader's parent, or 0 if that has gone.
	owner int
	// adoptsOrphans means that the owner is known to be a subreaper, so that no descendant is lost.
	adoptsOrphans bool
	// inherited is the children that the owner had before, which are no part of the
	// tree. After sh -c 'sleep 9 & exec ptycap ...', sleep is one.
	inherited []identity
}

const markPrefix = "TERMINAL_CAPTURE_"

func newMark() string { return markPrefix + rand.Text()[:12] + "=1" }

// isValid reports whether t can have come from Start. An empty or damaged one would match unrelated processes.
func (t Tree) isValid() bool { return t.Leader > 1 && len(t.Mark) > len(markPrefix) }

// leader returns the leader as it was at its start.
func (t Tree) leader() process {
	return process{
		identity: identity{pid: t.Leader, started: t.Started},
		group:    t.Leader,
		session:  t.Leader,
	}
}

// HasStopped reports whether a process of the tree is suspended.
func (t Tree) HasStopped() bool {
	return t.isValid() && slices.ContainsFunc(t.members(nil), func(p process) bool { return p.stopped })
}

// members returns the tree's live processes. Those of known that live on are
// among them, even if they have lost every other link to the tree.
func (t Tree) members(known []process) []process {
	all, err := processes()
	if err != nil {
		all = t.reachableFrom(known)
	}
	isRoot := t.rootTest(all, known)
	ownersSession, err := unix.Getsid(t.owner)
	hasOwner := t.owner != 0 && err == nil
	children := map[int][]process{}
	var found []process
	for _, p := range all {
		inOwnersSession := hasOwner && p.session == ownersSession
		if p.pid == os.Getpid() || p.started < t.Started || inOwnersSession {
			continue
		}
		if isRoot(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ { // found grows, by one generation after another
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// reachableFrom stands in for a table of processes that the system refuses. It has what is
// left of the leader and of known, the rest of their groups, and the descendants of all those.
func (t Tree) reachableFrom(known []process) []process {
	starts := append([]process{t.leader()}, known...)
	var alive []process
	for _, old := range starts {
		if p, ok := old.current(); ok {
			alive = append(alive, p)
		}
	}
	return withDescendants(slices.Concat(alive, groupMatesOf(starts)))
}

// rootTest returns a test for the processes that belong to the tree in their own
// right. The other members are their descendants.
func (t Tree) rootTest(all, known []process) func(process) bool {
	isKnown := make(map[identity]bool, len(known))
	for _, p := range known {
		isKnown[p.identity] = true
	}
	if t.adoptsOrphans { // every orphan has fallen to the owner
		return func(p process) bool { return isKnown[p.identity] || t.isOwnersChild(p) }
	}
	sessions := t.sessions(all, isKnown)
	return func(p process) bool {
		return isKnown[p.identity] || t.isOwnersChild(p) || sessions[p.session] || t.hasMark(p)
	}
}

// sessions returns the leader's session, unless its id has been reused, and those of the known processes.
func (t Tree) sessions(all []process, isKnown map[identity]bool) map[int]bool {
	idIsReused := slices.ContainsFunc(all, func(p process) bool { return p.pid == t.Leader && p.started != t.Started })
	sessions := map[int]bool{t.Leader: !idIsReused}
	for _, p := range all {
		if isKnown[p.identity] && p.session > 1 {
			sessions[p.session] = true
		}
	}
	return sessions
}

func (t Tree) isOwnersChild(p process) bool {
	return t.owner != 0 && p.parent == t.owner && !slices.Contains(t.inherited, p.identity)
}

func (t Tree) hasMark(p process) bool {
	return bytes.Contains(visibleEnvironment(p.pid), []byte(t.Mark+"\x00"))
}
