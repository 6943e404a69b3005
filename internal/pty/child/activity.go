package child

import (
	"slices"
	"time"
)

// An Answer is Yes or No, or Unsure if the system does not expose the fact.
type Answer uint8

// The answers.
const (
	Unsure Answer = iota
	No
	Yes
)

func (a Answer) String() string { return [...]string{"unsure", "no", "yes"}[a] }

// Activity is a snapshot of what the program's processes are doing.
//
// Only foreground processes count. Background jobs and daemons count only if the foreground depends on them; see classify.
//
// On Linux, these calls give:
//
//	read(terminal)                Waiting: Yes, OnlyReads
//	select(terminal, 600 s)       Waiting: Yes
//	select(terminal, 0.2 s)       Waiting: Yes, WakesItself
//	sleep(600 s)                  Waiting: No, WakesItself
//	read(pipe)                    Waiting: No
//	recv(Unix socket), raw mode   Waiting: Unsure
type Activity struct {
	// Known is false if the system has no process information, as without /proc, or hides a process that
	// counts. The other fields are then zero.
	Known bool
	// Busy means that some thread is running, runnable or in uninterruptible
	// sleep, or has run during this call.
	Busy bool
	// CPU grows whenever a process that counts has run. Only changes matter.
	CPU time.Duration
	// Waiting says whether some thread is blocked until this terminal has input:
	// in a read of it, or in a select, poll or epoll that watches it. Other
	// threads may be busy meanwhile.
	Waiting Answer
	// WakesItself means that the program will wake by itself. If Waiting is Yes, that
	// wait began with a timeout of a second or less. Otherwise some thread is in
	// a sleep or a wait that has a timeout, of any length.
	WakesItself bool
	// OnlyReads means that Waiting is Yes, and that nothing but input can end that wait:
	// it has no timeout, and watches no other descriptor, as that of an event loop would.
	OnlyReads bool
	// ReadsAlone means that OnlyReads is true, and that no other thread or process could continue the work.
	ReadsAlone bool
}

// Activity samples the program's processes. It takes a few microseconds per thread, however many unrelated processes there are.
func (c *Child) Activity() Activity {
	m := c.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return Activity{}
	}
	if m.stillWaits() {
		return Activity{Known: true, CPU: m.totalCPU, Waiting: Yes, OnlyReads: m.onlyRead, ReadsAlone: m.readAlone}
	}
	m.lastSeenWaiting = time.Time{}

	foreground := c.foreground()
	family, ok := m.sampler.family()
	if !ok {
		return Activity{}
	}
	m.forgetAllBut(family)
	by := m.classify(family, c.tree.Leader, foreground)
	counted, waiting := m.choose(by)
	if slices.ContainsFunc(counted, func(s sample) bool { return s.hidden }) {
		return Activity{}
	}
	for _, s := range counted {
		m.addCPU(s)
	}

	busy := waiting.woken || slices.ContainsFunc(counted, isBusy) || foreground != c.foreground()
	waiting = c.refine(waiting, busy)
	onlyReads := waiting.onlyReads && !waiting.wakesItself
	hasNoOtherProcess := len(family) == len(counted)+len(by.daemons)
	readsAlone := onlyReads && !waiting.hasOtherThreads && hasNoOtherProcess && m.waitsOnlyForLast(counted)
	if waiting.terminal == Yes && !waiting.wakesItself && !busy {
		m.lastSeenWaiting = time.Now()
		m.onlyRead, m.readAlone = onlyReads, readsAlone
	}
	return Activity{
		Known:       true,
		Busy:        busy,
		CPU:         m.totalCPU,
		Waiting:     waiting.terminal,
		WakesItself: waiting.wakesItself,
		OnlyReads:   onlyReads,
		ReadsAlone:  readsAlone,
	}
}

// waitsOnlyForLast reports whether each process is the parent of the next, and waits for neither a timer nor the terminal.
func (m *monitor) waitsOnlyForLast(samples []sample) bool {
	for i := 1; i < len(samples); i++ {
		parent := m.sampler.wait(samples[i-1])
		if samples[i].parent != samples[i-1].pid || parent.terminal != No || parent.wakesItself && samples[i-1].pid != m.holder {
			return false
		}
	}
	return true
}

// isBusy reads the CPU clock again, because processes are sampled in sequence: a thread may have woken a
// process that was already sampled, and then gone to sleep itself.
func isBusy(s sample) bool {
	return s.busy || cpuTime(s.pid) != s.cpu
}

// refine combines the wait that was read from the processes with the terminal's own state.
func (t *terminal) refine(w wait, busy bool) wait {
	switch {
	case w.terminal == Yes:
		w.wakesItself = w.wakesItself || t.readsTimeOut()
	case !busy && t.hasBlockedReader(): // the probe could make a running program's read fail
		return wait{terminal: Yes, wakesItself: t.readsTimeOut(), onlyReads: true, hasOtherThreads: true}
	case w.onUnixSocket && t.Discipline().Raw:
		w.terminal = Unsure
	}
	return w
}
