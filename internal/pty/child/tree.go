package child

import (
	"bytes"
	"crypto/rand"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A Tree identifies a program and its descendants. It can be stored, so that another process can terminate
// the tree if the tree's owner is killed.
type Tree struct {
	Leader  int    `json:"leader"`  // the pid of the program or its holder, which is also the session id
	Started uint64 `json:"started"` // distinguishes the leader from a later process with the same pid
	Mark    string `json:"mark"`    // a NAME=VALUE that only this tree's processes inherit

	// owner is the pid of the leader's parent, or 0 if the parent has exited.
	owner int
	// adoptsOrphans means that the owner is known to be a subreaper, so that no descendant is lost.
	adoptsOrphans bool
	// inherited lists the children that the owner had before Start, which are not part of the tree. An example
	// is the sleep in sh -c 'sleep 9 & exec ptycap ...'.
	inherited []identity
}

const markPrefix = "TERMINAL_CAPTURE_"

func newMark() string { return markPrefix + rand.Text()[:12] + "=1" }

// isValid reports whether t could have come from Start. An empty or damaged Tree would match unrelated processes.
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

// members returns the tree's live processes. These include every survivor in known, even if nothing else links it to the tree.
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

// reachableFrom replaces the process table if the system refuses to list it. It returns the leader and the
// known processes if they are alive, the rest of their groups, and the descendants of all those.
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

// rootTest returns a predicate for the processes that belong to the tree directly. The other members are their descendants.
func (t Tree) rootTest(all, known []process) func(process) bool {
	isKnown := make(map[identity]bool, len(known))
	for _, p := range known {
		isKnown[p.identity] = true
	}
	if t.adoptsOrphans { // every orphan has been reparented to the owner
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
