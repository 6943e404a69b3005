package live

import (
	"context"
	"errors"
	"time"
)

// A Check examines a complete frame, with mu held. If it is not done, it may return a time at which to be called again.
type Check func(s Screen, now time.Time) (done bool, again time.Time)

// A Watcher is a check that is shown each complete frame. The terminal's mu guards it.
type Watcher struct {
	check    Check
	done     bool
	sawFrame bool
	version  int           // of the last frame that it saw
	again    time.Time     // when the check wants to be called again, or zero
	wake     chan struct{} // tells Watch that done or again has changed
}

func newWatcher(c Check) *Watcher { return &Watcher{check: c, wake: make(chan struct{}, 1)} }

// runCheck shows the watcher the current frame. The caller holds mu.
func (t *Terminal) runCheck(w *Watcher, now time.Time) {
	alarm := w.again
	w.sawFrame = true
	w.version = t.frames.version
	w.done, w.again = w.check(Screen{t}, now)
	if w.done {
		delete(t.watchers, w)
	}
	// If the pending timer fires earlier anyway, Watch sets the new timer then.
	alarmServes := alarm.After(now) && !w.again.Before(alarm)
	needsAlarm := !w.again.IsZero() && !alarmServes
	if w.done || needsAlarm {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// StartWatch runs a check in the background on the current frame and every later frame, until it is done or EndWatch is called.
func (t *Terminal) StartWatch(c Check) *Watcher {
	w := newWatcher(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers[w] = struct{}{}
	if t.frames.whole() {
		t.runCheck(w, time.Now())
	}
	return w
}

// EndWatch stops a watcher.
func (t *Terminal) EndWatch(w *Watcher) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.watchers, w)
}

// CatchUp shows a watcher the current frame, if it has not seen that frame yet.
func (s Screen) CatchUp(w *Watcher) {
	if !w.done && w.version != s.Version() {
		s.t.runCheck(w, time.Now())
	}
}

// EndWatch is Terminal.EndWatch for a caller that holds the lock.
func (s Screen) EndWatch(w *Watcher) { delete(s.t.watchers, w) }

// Watch runs a check on the current frame and every later frame, until the check is done. If the capture ends first,
// the error is ErrEnded. Even if the deadline of ctx has passed, Watch waits up to MaxFrameWait to see one frame.
func (t *Terminal) Watch(ctx context.Context, c Check) error {
	w := newWatcher(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchers[w] = struct{}{}
	defer delete(t.watchers, w)
	due := true       // the check is to be run here, and not only by showFrame
	overtime := false // the wait for that one frame has begun
	for {
		if due && !w.done && t.frames.whole() {
			t.runCheck(w, time.Now())
		}
		switch {
		case w.done:
			return nil
		case t.reading.Err() != nil:
			return ErrEnded
		case ctx.Err() != nil:
			getsOvertime := !w.sawFrame && errors.Is(ctx.Err(), context.DeadlineExceeded) && !overtime
			if !getsOvertime {
				return context.Cause(ctx)
			}
		}
		alarm := t.alarmFor(w)
		interrupt := ctx.Done()
		if ctx.Err() != nil {
			overtime = true
			interrupt = t.frames.onWhole.next()
			alarm = time.After(MaxFrameWait)
		}
		t.mu.Unlock()
		select {
		case <-alarm:
			due = true
		case <-w.wake:
			due = false
		case <-t.reading.Done():
		case <-interrupt:
		}
		t.mu.Lock()
	}
}

// alarmFor returns a channel for the time at which the check wants to be called again. It returns nil if there is no such
// time, or if the time has passed during an incomplete frame, because showFrame will then call the check. The caller holds mu.
func (t *Terminal) alarmFor(w *Watcher) <-chan time.Time {
	pause := time.Until(w.again)
	canRunNow := !w.again.IsZero() && t.frames.whole()
	if pause > 0 || canRunNow {
		return time.After(pause)
	}
	return nil
}

// OnFrame calls use, with mu held, as soon as the frame is complete.
func (t *Terminal) OnFrame(ctx context.Context, use func(Screen)) error {
	return t.Watch(ctx, func(shown Screen, _ time.Time) (bool, time.Time) {
		use(shown)
		return true, time.Time{}
	})
}
