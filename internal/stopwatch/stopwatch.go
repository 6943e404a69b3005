// Package stopwatch adds up periods of time, such as those in which a write was
// blocked, so that a time limit can leave them out.
package stopwatch

import (
	"sync"
	"time"
)

// A Stopwatch can be read while it runs, from any goroutine. The zero value is stopped, at 0.
type Stopwatch struct {
	mu    sync.Mutex
	since time.Time // or zero while it is stopped
	past  time.Duration
}

// Start begins a period at the given time.
func (w *Stopwatch) Start(at time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since = at
}

// Stop ends the period that Start began.
func (w *Stopwatch) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.past += time.Since(w.since)
	w.since = time.Time{}
}

// Total returns the length of all periods, with the one that is running.
func (w *Stopwatch) Total() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.since.IsZero() {
		return w.past
	}
	return w.past + time.Since(w.since)
}
