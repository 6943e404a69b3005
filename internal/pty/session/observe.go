package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/child"
)

// An observation is the program's state at one poll, and for how long that has lasted.
type observation struct {
	child.Activity
	child.Discipline
	// unread means that it has input that it has not read, or is owed an answer to a query.
	unread bool
	// writing means that it has output that we have not yet dealt with.
	writing bool
	// isCalm means that it is not reading, computing or writing.
	isCalm bool
	// version counts its writes, and lastOutput is the time of the latest.
	version    int
	lastOutput time.Time
	at         time.Time // of the poll

	// Of the screen:
	isWhole        bool
	isSynchronized bool // the last whole frame was the end of a synchronized update
	inUpdate       bool // one is open
	repaints       int  // the terminal's count
	hasOpenAlert   bool
	report         reportFacts

	// These count from the first poll at most, and leave out the time in which we were stopped.
	elapsed time.Duration
	step    time.Duration // since the poll before
	silent  time.Duration // since its last output; while we hold that up, it is not silent
	calm    time.Duration // since it was last seen to read, compute or write
	cpu     time.Duration // that it has used
}

// mayWait reports whether the program waits for its terminal, or cannot be shown not to.
func (o observation) mayWait() bool { return o.Waiting != child.No }

// waitsWithoutTimer reports whether the program waits for its terminal and will
// not soon wake by itself, as in a plain read.
func (o observation) waitsWithoutTimer() bool { return o.Waiting == child.Yes && !o.WakesItself }

// waitsInEventLoop reports whether the program waits for its terminal with a timer running.
func (o observation) waitsInEventLoop() bool { return o.Waiting == child.Yes && o.WakesItself }

// onlyComputes reports whether the program is on the CPU, with no input or output under way.
func (o observation) onlyComputes() bool { return o.Busy && !o.writing && !o.unread }

// awaitsInput reports whether the program has stopped to wait for an answer.
func (o observation) awaitsInput() bool {
	switch {
	case o.waitsWithoutTimer() && o.isCalm:
		return true
	case o.Waiting == child.Yes && !o.unread && o.silent >= maxRestless: // whatever its other threads are doing
		return true
	}
	return o.mayWait() && o.calm >= unsureBeforeInput
}

// follow carries the times on from the poll before, which was gap ago.
func (o *observation) follow(last observation, gap time.Duration) {
	o.step = gap
	if gap > maxPollGap {
		o.step = minPoll
	}
	o.elapsed = last.elapsed + o.step
	o.cpu = last.cpu
	if o.Known && last.Known {
		o.cpu += max(o.CPU-last.CPU, 0)
	}
	if o.writing || last.writing || o.version != last.version {
		return
	}
	o.silent = last.silent + o.step
	if o.isCalm && last.isCalm {
		o.calm = last.calm + o.step
	}
}

// An observer makes a series of observations.
type observer struct {
	s    *Session
	last observation
}

// poll asks about the input, the processes and the output in the order in which
// an effect travels, so that none can slip between two of the questions.
func (o *observer) poll() observation {
	s := o.s
	var now observation
	now.unread = s.queuedReplies.Load() > 0 || s.program.Unread() > 0
	now.Activity = s.program.Activity()
	now.Discipline = s.program.Discipline()
	now.writing = s.program.OutputPending()

	s.mu.Lock()
	now.version = s.frames.version
	now.lastOutput = s.frames.lastOutput
	now.isWhole = s.frames.whole()
	now.isSynchronized = s.frames.synchronized
	now.inUpdate = s.term.Modes().Synchronized && !now.isWhole
	now.repaints = s.term.Repaints()
	now.hasOpenAlert = s.alerts.open()
	now.report = s.reportFacts()
	s.mu.Unlock()

	isDrawing := now.writing || now.inUpdate
	isActive := now.unread || now.Busy || isDrawing
	// Output that has been read since the first question may have held a query.
	now.isCalm = !isActive && s.queuedReplies.Load() == 0

	now.at = time.Now()
	if !o.last.at.IsZero() {
		now.follow(o.last, now.at.Sub(o.last.at))
	}
	o.last = now
	return now
}

// A wakeOn says what brings the next poll forward.
type wakeOn uint8

const (
	wakeOnTurnEnd wakeOn = iota // a report that the turn has ended
	wakeOnOutput                // that, and the first few writes
)

// observe polls the program until done is satisfied. If the program ends first, the error is ErrEnded.
func (s *Session) observe(ctx context.Context, wake wakeOn, done func(observation) bool) error {
	o := observer{s: s}
	lastEvent := time.Now()
	for polls := 1; ; polls++ {
		s.mu.Lock()
		turnEnd := s.reports.onTurnEnd.next()
		output := s.frames.onOutput.next()
		s.mu.Unlock()

		now := o.poll()
		if s.reading.Err() != nil {
			return ErrEnded
		}
		if done(now) {
			return nil
		}
		switch {
		case wake != wakeOnOutput || polls > 2*spinPolls:
			output = nil
		case polls <= spinPolls && now.onlyComputes():
			continue
		}
		select {
		case <-time.After(pollInterval(time.Since(lastEvent))):
		case <-output:
		case <-turnEnd:
			lastEvent = time.Now()
		case <-s.reading.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// pollInterval returns the pause before the next poll, which grows with the time that has been waited.
func pollInterval(waited time.Duration) time.Duration {
	return min(max(waited/8, minPoll), maxPoll)
}

// Listening reports whether the program is in raw mode and waits for its terminal, as far as can be told.
func (s *Session) Listening() bool {
	return s.program.Discipline().Raw && s.program.Activity().Waiting != child.No
}
