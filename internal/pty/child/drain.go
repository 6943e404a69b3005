package child

import (
	"errors"
	"slices"
	"syscall"
	"time"
)

// A drainState says what the filters (see filterWatch) are doing after the program has exited.
type drainState uint8

const (
	drainDone      drainState = iota // no filter is left
	drainUnsure                      // a process is left, with no evidence that its input has ended
	drainAdvancing                   // a filter has read more of its remaining input
	drainBlocked                     // the caller is not reading the output
	drainWorking                     // a filter is running
	drainAsleep                      // no filter is running
)

// drainLimits is the time allowed in each state since the filters last made progress. As with any other
// output, there is no limit on waiting for a slow reader.
var drainLimits = map[drainState]time.Duration{
	drainUnsure:  unsureLimit,
	drainWorking: workingLimit,
	drainAsleep:  asleepLimit,
}

// A timeSpent holds a total for each state.
type timeSpent map[drainState]time.Duration

// spend adds elapsed to the total for state, and reports whether that total is still within its limit.
func (p timeSpent) spend(state drainState, elapsed time.Duration) bool {
	if state == drainAdvancing {
		clear(p)
	}
	p[state] += elapsed
	limit, isLimited := drainLimits[state]
	return !isLimited || p[state] < limit
}

// drain runs in the holder, and waits for the filters of the program that led group. It reports whether the wait timed out.
func drain(group int, adoptsOrphans, keepsDaemons bool, hungUp <-chan struct{}) (timedOut bool) {
	poll := watchGroup(group, keepsDaemons)
	if adoptsOrphans {
		poll = watchFilters(group)
	}
	spent := timeSpent{}
	lastPoll := time.Now()
	for {
		reapEnded()
		state := poll()
		if state == drainDone {
			return false
		}
		if !spent.spend(state, time.Since(lastPoll)) {
			return true
		}
		lastPoll = time.Now()
		select {
		case <-hungUp: // the owner has ended the run, and reports the reason itself
			return false
		case <-time.After(drainPause):
		}
	}
}

// awaitDetached waits until every remaining process of the program's group has left the group or ignores SIGHUP.
// The holder's exit sends SIGHUP to that group, which would kill a daemon that has been forked but has not yet run:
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

// watchGroup treats every process of the group as a possible filter. It is for systems that hide pipes or have no subreaper.
func watchGroup(group int, keepsDaemons bool) func() drainState {
	return func() drainState {
		if hasMembers(group, keepsDaemons) {
			return drainUnsure
		}
		return drainDone
	}
}

// hasMembers ignores zombies, if the system identifies them. With skipsDetached, it also skips processes that ignore SIGHUP.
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
