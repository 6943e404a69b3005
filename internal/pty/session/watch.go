package session

import (
	"context"
	"errors"
	"time"
)

// A check looks at a whole frame, with mu held. It says whether it is
// satisfied, and if not, may name a time at which to be asked again.
type check func(now time.Time) (done bool, again time.Time)

// A watcher is a check that is shown each whole frame. The session's mu guards it.
type watcher struct {
	check    check
	done     bool
	sawFrame bool
	version  int           // of the last frame that it saw
	again    time.Time     // when the check wants to be asked again, or zero
	wake     chan struct{} // tells watch that done or again has changed
}

func newWatcher(c check) *watcher { return &watcher{check: c, wake: make(chan struct{}, 1)} }

// runCheck shows the watcher the current frame. The caller holds mu.
func (s *Session) runCheck(w *watcher, now time.Time) {
	alarm := w.again
	w.sawFrame = true
	w.version = s.frames.version
	w.done, w.again = w.check(now)
	if w.done {
		delete(s.watchers, w)
	}
	// If the timer fires earlier anyway, watch sets it again then.
	alarmServes := alarm.After(now) && !w.again.Before(alarm)
	needsAlarm := !w.again.IsZero() && !alarmServes
	if w.done || needsAlarm {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// startWatch runs a check on the current frame and on each one after it, in the
// background, until it is satisfied or endWatch is called.
func (s *Session) startWatch(c check) *watcher {
	w := newWatcher(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[w] = struct{}{}
	if s.frames.whole() {
		s.runCheck(w, time.Now())
	}
	return w
}

func (s *Session) endWatch(w *watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.watchers, w)
}

// catchUp shows a watcher the current frame, if it has not seen it yet. The caller holds mu.
func (s *Session) catchUp(w *watcher) {
	if !w.done && w.version != s.frames.version {
		s.runCheck(w, time.Now())
	}
}

// watch runs a check on the current frame and on each one after it, until it is
// satisfied. If the last frame does not satisfy it, the error is ErrEnded.
// Even if the deadline of ctx has passed, it waits up to maxFrameWait to see one frame.
func (s *Session) watch(ctx context.Context, c check) error {
	w := newWatcher(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[w] = struct{}{}
	defer delete(s.watchers, w)
	due := true       // the check is to be run here, and not only by showFrame
	overtime := false // the wait for that one frame has begun
	for {
		if due && !w.done && s.frames.whole() {
			s.runCheck(w, time.Now())
		}
		switch {
		case w.done:
			return nil
		case s.reading.Err() != nil:
			return ErrEnded
		case ctx.Err() != nil:
			getsOvertime := !w.sawFrame && errors.Is(ctx.Err(), context.DeadlineExceeded) && !overtime
			if !getsOvertime {
				return context.Cause(ctx)
			}
		}
		alarm := s.alarmFor(w)
		interrupt := ctx.Done()
		if ctx.Err() != nil {
			overtime = true
			interrupt = s.frames.onWhole.next()
			alarm = time.After(maxFrameWait)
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

// alarmFor returns a channel for the time at which the check wants to be asked again. It is nil if
// there is none, or if that time has passed in mid-frame, when showFrame will ask. The caller holds mu.
func (s *Session) alarmFor(w *watcher) <-chan time.Time {
	pause := time.Until(w.again)
	canRunNow := !w.again.IsZero() && s.frames.whole()
	if pause > 0 || canRunNow {
		return time.After(pause)
	}
	return nil
}

// onFrame calls look, with mu held, as soon as the screen is whole.
func (s *Session) onFrame(ctx context.Context, look func()) error {
	return s.watch(ctx, func(time.Time) (bool, time.Time) {
		look()
		return true, time.Time{}
	})
}
