package child

import (
	"errors"
	"slices"
	"syscall"
	"time"
)

// A drainState is what the filters of a program that has ended are doing.
type drainState uint8

const (
	drainDone      drainState = iota // none is left
	drainUnsure                      // something is left, and nothing shows that its input has ended
	drainAdvancing                   // one has taken more of its last input
	drainHeldUp                      // the caller is not reading
	drainWorking                     // one is running
	drainAsleep                      // none is running
)

// drainLimits is the time that may be spent in a state since the filters last advanced.
// A slow reader has no limit, as with any other output.
var drainLimits = map[drainState]time.Duration{
	drainUnsure:  unsureLimit,
	drainWorking: workingLimit,
	drainAsleep:  asleepLimit,
}

// A timeSpent holds a total for each state.
type timeSpent map[drainState]time.Duration

// spend reports whether the wait may go on.
func (p timeSpent) spend(state drainState, elapsed time.Duration) bool {
	if state == drainAdvancing {
		clear(p)
	}
	p[state] += elapsed
	limit, isLimited := drainLimits[state]
	return !isLimited || p[state] < limit
}

// drain is the holder's wait for the filters of the program that led group.
func drain(group int, adoptsOrphans, keepsDaemons bool, hungUp <-chan struct{}) (mayBeCut bool) {
	look := watchGroup(group, keepsDaemons)
	if adoptsOrphans {
		look = watchFilters(group)
	}
	spent := timeSpent{}
	lastLook := time.Now()
	for {
		reapEnded()
		state := look()
		if state == drainDone {
			return false
		}
		if !spent.spend(state, time.Since(lastLook)) {
			return true
		}
		lastLook = time.Now()
		select {
		case <-hungUp: // the owner has ended the run, and says why
			return false
		case <-time.After(drainPause):
		}
	}
}

// awaitDetached waits until each process that is left in the program's group has left it or ignores SIGHUP. The
// holder's exit hangs up on that group, which would kill a daemon that has been forked and has not yet run:
//
//	ssh -f forks → the parent exits → the child calls setsid
func awaitDetached(group int, hungUp <-chan struct{}) {
	for start := time.Now(); time.Since(start) < asleepLimit; {
		reapEnded()
		if !hasMembers(group, true) {
			return
		}
		select {
		case <-hungUp:
			return
		case <-time.After(drainPause):
		}
	}
}

func reapEnded() {
	for {
		if pid, _ := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); pid <= 0 {
			return
		}
	}
}

// watchGroup is for a system that does not show pipes or has no subreaper, where any process of the group may be a filter.
func watchGroup(group int, keepsDaemons bool) func() drainState {
	return func() drainState {
		if hasMembers(group, keepsDaemons) {
			return drainUnsure
		}
		return drainDone
	}
}

// hasMembers does not count zombies, where the system shows which those are, and on request not processes that ignore SIGHUP.
func hasMembers(group int, skipsDetached bool) bool {
	if errors.Is(syscall.Kill(-group, 0), syscall.ESRCH) {
		return false
	}
	for range 2 { // one scan can miss a process that is forked while it runs
		members, err := groupMembers(group)
		if err != nil || slices.ContainsFunc(members, func(p process) bool { return !skipsDetached || !p.ignoresHangUp() }) {
			return true
		}
	}
	return false
}
