package repl

import (
	"sync"
	"time"
)

// A stopwatch adds up periods, and can be read during one.
type stopwatch struct {
	mu    sync.Mutex
	since time.Time // or zero while it is stopped
	past  time.Duration
}

func (w *stopwatch) start() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.since = time.Now()
}

func (w *stopwatch) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.past, w.since = w.past+time.Since(w.since), time.Time{}
}

func (w *stopwatch) total() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.since.IsZero() {
		return w.past
	}
	return w.past + time.Since(w.since)
}
