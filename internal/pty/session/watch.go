package session

import (
	"context"
	"errors"
	"time"
)

// A check looks at a whole frame, with mu held. It says whether it is
// satisfied, and if not, may name a time at which to be asked again.
type check func(now time.Time) (done bool, again time.Time)

type watcher struct {
	check   check
	done    bool
	looked  bool // it has seen a frame
	version int  // of the last that it saw
	again   time.Time
	wake    chan struct{}
}

func (s *Session) consult(w *watcher, now time.Time) {
	before := w.again
	w.looked, w.version = true, s.frames.version
	w.done, w.again = w.check(now)
	if w.done {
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

// keepWatch runs a check on the current frame and on each one after it, in the
// background, until it is satisfied or endWatch is called.
func (s *Session) keepWatch(c check) *watcher {
	w := &watcher{check: c, wake: make(chan struct{}, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[w] = struct{}{}
	if s.frames.whole() {
		s.consult(w, time.Now())
	}
	return w
}

func (s *Session) endWatch(w *watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.watchers, w)
}

// consultOnce brings a watcher up to this frame, if it has not had its turn yet.
func (s *Session) consultOnce(w *watcher) {
	if !w.done && w.version != s.frames.version {
		s.consult(w, time.Now())
	}
}

// watch runs a check on the current frame and on each one after it, until it is
// satisfied. If the last frame does not satisfy it, the error is ErrEnded.
// Even if its time is up, it sees one frame, for which a screen that never rests may keep it a moment.
func (s *Session) watch(ctx context.Context, c check) error {
	w := &watcher{check: c, wake: make(chan struct{}, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[w] = struct{}{}
	defer delete(s.watchers, w)
	for due, overtime := true, false; ; {
		if due && !w.done && s.frames.whole() {
			s.consult(w, time.Now())
		}
		switch {
		case w.done:
			return nil
		case s.reading.Err() != nil:
			return ErrEnded
		case ctx.Err() != nil && (w.looked || !errors.Is(ctx.Err(), context.DeadlineExceeded) || overtime):
			return context.Cause(ctx)
		}
		var alarm <-chan time.Time
		interrupt := ctx.Done()
		if pause := time.Until(w.again); pause > 0 || !w.again.IsZero() && s.frames.whole() {
			alarm = time.After(pause)
		}
		if ctx.Err() != nil {
			interrupt, overtime, alarm = s.frames.shown.next(), true, time.After(2*maxRepaint)
		}
		s.mu.Unlock()
		select {
		case <-alarm:
			due = true
		case <-w.wake:
			due = false
		case <-s.reading.Done():
		case <-interrupt:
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
