package child

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// A Sign is the answer to a question that the system cannot always settle.
type Sign uint8

// The signs.
const (
	Unsure Sign = iota
	No
	Yes
)

func (s Sign) String() string { return [...]string{"unsure", "no", "yes"}[s] }

// shortTimeout is the longest timeout that makes a wait for the terminal a nap.
// It covers the time that vim and ncurses give an escape sequence to end.
const shortTimeout = time.Second

// sameWait is for how long one system call with the same arguments is taken to wait for the same
// thing. That saves most of the cost of a look, for each key that is typed into a line editor.
const sameWait = 5 * time.Millisecond

// Activity is what the system shows of the program's processes at one moment.
//
// It is about those in the foreground. A shell's background job and a detached
// daemon do not count, unless the foreground depends on them; see classify.
type Activity struct {
	// Known is false where the system shows nothing, as without /proc, or hides
	// a process that counts. The other fields are then zero.
	Known bool
	// Busy means that some thread is running, runnable or in uninterruptible
	// sleep, or has run during this call.
	Busy bool
	// CPU grows whenever a process that counts has run. Only changes matter.
	CPU time.Duration
	// Waiting says whether some thread is blocked until this terminal has input:
	// in a read of it, or in a select, poll or epoll that watches it. Other
	// threads may be busy meanwhile.
	Waiting Sign
	// Napping means that the program will wake by itself. If Waiting is Yes, that
	// wait began with a timeout of a second or less. Otherwise some thread is in
	// a sleep or a wait that has a timeout, of any length.
	Napping bool
}

// A sample is one look at a process.
type sample struct {
	process
	cpu    time.Duration
	busy   bool
	hidden bool // it exists, but the system will not say what it does
}

// A wait is what some sleeping threads are waiting for.
type wait struct {
	terminal Sign
	napping  bool // as in Activity
	woken    bool // one was no longer asleep
	// onPeer means that one waits on a Unix socket, over which it may have sent
	// the terminal to a process outside the tree, as tmux and ssh do.
	onPeer bool
}

// and returns the wait of two sets of threads together.
func (w wait) and(other wait) wait {
	both := wait{
		terminal: No,
		napping:  w.napping || other.napping,
		woken:    w.woken || other.woken,
		onPeer:   w.onPeer || other.onPeer,
	}
	switch {
	case w.terminal == Yes && other.terminal == Yes:
		both.terminal, both.napping = Yes, w.napping && other.napping
	case w.terminal == Yes:
		both.terminal, both.napping = Yes, w.napping
	case other.terminal == Yes:
		both.terminal, both.napping = Yes, other.napping
	case w.terminal == Unsure, other.terminal == Unsure:
		both.terminal = Unsure
	}
	return both
}

// A monitor turns samples into an Activity. It is the same on every system.
type monitor struct {
	mu      sync.Mutex
	sampler *sampler
	closed  bool
	total   time.Duration
	history map[identity]history
	// rested is when a full look last showed the program to be waiting for its terminal alone, or zero.
	rested time.Time
}

// history is what earlier looks have shown of a process.
type history struct {
	cpu    time.Duration // already in the total
	reader bool          // it is a daemon that has waited for the terminal
}

func newMonitor(s *sampler) *monitor {
	return &monitor{sampler: s, history: map[identity]history{}}
}

func (m *monitor) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	m.sampler.close()
}

// Activity looks at the program's processes. It takes some microseconds for
// each of their threads, however many other processes there are.
func (c *Child) Activity() Activity {
	m := c.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return Activity{}
	}
	if time.Since(m.rested) < sameWait {
		if leader, ok := m.sampler.waitsAsBefore(); ok {
			m.addCPU([]sample{leader})
			return Activity{Known: true, CPU: m.total, Waiting: Yes}
		}
	}
	m.rested = time.Time{}
	foreground := c.foreground()
	family, ok := m.sampler.family()
	if !ok {
		return Activity{}
	}
	m.forgetAllBut(family)
	counted, waiting := m.choose(m.classify(family, c.tree.Leader, foreground))
	if slices.ContainsFunc(counted, func(s sample) bool { return s.hidden }) {
		return Activity{}
	}
	m.addCPU(counted)
	busy := waiting.woken || slices.ContainsFunc(counted, isBusy) || foreground != c.foreground()
	waiting = c.correct(waiting, busy)
	if waiting.terminal == Yes && !waiting.napping && !busy {
		m.rested = time.Now()
	}
	return Activity{Known: true, Busy: busy, CPU: m.total, Waiting: waiting.terminal, Napping: waiting.napping}
}

// isBusy reads the clock again, because samples are taken one after another: a
// thread may have woken one that was already sampled, and gone to sleep itself.
func isBusy(s sample) bool {
	return s.busy || cpuTime(s.pid) != s.cpu
}

// correct adds what the terminal knows to what the processes have shown.
func (c *Child) correct(w wait, busy bool) wait {
	switch {
	case w.terminal == Yes:
		w.napping = w.napping || c.readsTimeOut()
	case !busy && c.Reading(): // asking could fail the read of a program that is awake
		return wait{terminal: Yes, napping: c.readsTimeOut()}
	case w.onPeer && c.Discipline().Raw:
		w.terminal = Unsure
	}
	return w
}

// choose returns the processes that count, and what they wait for.
func (m *monitor) choose(by roles) ([]sample, wait) {
	counted, waiting := by.front, m.waitOf(by.front)
	if waiting.terminal == No { // so it may be waiting for a job, as for timeout(1)
		counted = append(counted, by.jobs...)
		waiting = waiting.and(m.waitOf(by.jobs))
	}
	for _, daemon := range by.daemons {
		if waiting.terminal == Yes || daemon.hidden {
			continue
		}
		if w := m.sampler.wait(daemon); w.terminal == Yes {
			m.history[daemon.identity] = history{reader: true}
			counted, waiting = append(counted, daemon), waiting.and(w)
		}
	}
	return counted, waiting
}

// waitOf goes from the last process to the first, as the reader tends to be the youngest.
func (m *monitor) waitOf(samples []sample) wait {
	all := wait{terminal: No}
	for _, s := range slices.Backward(samples) {
		all = all.and(m.sampler.wait(s))
		if all.terminal == Yes {
			break
		}
	}
	return all
}

func (m *monitor) addCPU(samples []sample) {
	for _, s := range samples {
		past := m.history[s.identity]
		m.total += max(s.cpu-past.cpu, 0)
		past.cpu = s.cpu
		m.history[s.identity] = past
	}
}

func (m *monitor) forgetAllBut(family []sample) {
	alive := make(map[identity]bool, len(family))
	for _, s := range family {
		alive[s.identity] = true
	}
	maps.DeleteFunc(m.history, func(id identity, _ history) bool { return !alive[id] })
}
