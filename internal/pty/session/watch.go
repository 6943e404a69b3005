package session

import (
	"context"
	"time"
)

// A check looks at a whole frame, with mu held. It says whether it is
// satisfied, and if not, may name a time at which to be asked again.
type check func(now time.Time) (done bool, again time.Time)

type watcher struct {
	check check
	done  bool
	again time.Time
	wake  chan struct{}
}

func (s *Session) consult(w *watcher, now time.Time) {
	before := w.again
	if w.done, w.again = w.check(now); w.done {
		delete(s.watchers, w)
	}
	// A later time needs no wake-up: the earlier one will find it.
	if w.done || !w.again.IsZero() && (!before.After(now) || w.again.Before(before)) {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// watch runs a check on the current frame and on each one after it, until it is
// satisfied. If the last frame does not satisfy it, the error is ErrEnded.
func (s *Session) watch(ctx context.Context, c check) error {
	w := &watcher{check: c, wake: make(chan struct{}, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[w] = struct{}{}
	defer delete(s.watchers, w)
	for due := true; ; {
		if due && !w.done && s.frames.drawing.IsZero() {
			s.consult(w, time.Now())
		}
		switch {
		case w.done:
			return nil
		case s.reading.Err() != nil:
			return ErrEnded
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
		var alarm <-chan time.Time
		if pause := time.Until(w.again); pause > 0 || !w.again.IsZero() && s.frames.drawing.IsZero() {
			alarm = time.After(pause)
		}
		s.mu.Unlock()
		select {
		case <-alarm:
			due = true
		case <-w.wake:
			due = false
		case <-s.reading.Done():
		case <-ctx.Done():
		}
		s.mu.Lock()
	}
}

// onFrame calls look, with mu held, as soon as the screen is whole.
func (s *Session) onFrame(ctx context.Context, look func()) error {
	return s.watch(ctx, func(time.Time) (bool, time.Time) {
		look()
		return true, time.Time{}
	})
}
