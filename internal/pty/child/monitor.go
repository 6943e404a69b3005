package child

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// A sample is the state of a process at one moment. Each system has its own sampler.
type sample struct {
	process
	cpu    time.Duration
	busy   bool
	hidden bool // the process exists, but the system hides its state
}

// A monitor keeps state between calls of Activity. It is the same on every system.
type monitor struct {
	mu       sync.Mutex
	sampler  *sampler
	closed   bool
	totalCPU time.Duration
	history  map[identity]history
	// lastSeenWaiting is the time of the last full sample, if the program was then waiting for its terminal
	// with no timer and no busy thread. Otherwise it is zero.
	lastSeenWaiting     time.Time
	onlyRead, readAlone bool // Activity.OnlyReads and ReadsAlone for that wait
	holder              int  // the holder's pid, or 0; the timers of its Go runtime are ignored
}

// history is what earlier samples have shown of a process.
type history struct {
	cpu           time.Duration // already in the total
	readsTerminal bool          // the process is a daemon that has waited for the terminal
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

// stillWaits is the fast path of Activity. It reports whether the program is in
// the same wait for the terminal as a moment ago, and if so updates totalCPU.
func (m *monitor) stillWaits() bool {
	if time.Since(m.lastSeenWaiting) >= sameWait {
		return false
	}
	leader, ok := m.sampler.waitsAsBefore()
	if ok {
		m.addCPU(leader)
	}
	return ok
}

// choose returns the processes that count, and what they wait for.
func (m *monitor) choose(by roles) ([]sample, wait) {
	counted := by.foreground
	waiting := m.waitOf(by.foreground)
	if waiting.terminal == No { // the foreground may be waiting for a job, such as timeout(1)
		counted = append(counted, by.jobs...)
		waiting = waiting.and(m.waitOf(by.jobs))
	}
	for _, daemon := range by.daemons {
		if waiting.terminal == Yes {
			break
		}
		if daemon.hidden {
			continue
		}
		if w := m.sampler.wait(daemon); w.terminal == Yes {
			m.history[daemon.identity] = history{readsTerminal: true}
			counted = append(counted, daemon)
			waiting = waiting.and(w)
		}
	}
	return counted, waiting
}

// waitOf combines the waits of the processes, starting from the last, because the reader tends to be the youngest.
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

// addCPU adds to the total what a process has used since it was last counted.
func (m *monitor) addCPU(s sample) {
	past := m.history[s.identity]
	m.totalCPU += max(s.cpu-past.cpu, 0)
	past.cpu = s.cpu
	m.history[s.identity] = past
}

func (m *monitor) forgetAllBut(family []sample) {
	alive := make(map[identity]bool, len(family))
	for _, s := range family {
		alive[s.identity] = true
	}
	maps.DeleteFunc(m.history, func(id identity, _ history) bool { return !alive[id] })
}
