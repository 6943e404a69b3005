package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/state"
)

// An observer makes a series of observations.
type observer struct {
	s    *Session
	last state.Observation
}

// poll asks about the input, the processes and the output in the order in which
// an effect travels, so that none can slip between two of the questions.
func (o *observer) poll() state.Observation {
	s := o.s
	var now state.Observation
	now.Unread = s.queuedReplies.Load() > 0 || s.program.Unread() > 0
	now.Activity = s.program.Activity()
	now.Discipline = s.program.Discipline()
	now.Writing = s.program.OutputPending()

	s.mu.Lock()
	now.Version = s.frames.version
	now.LastOutput = s.frames.lastOutput
	now.IsWhole = s.frames.whole()
	now.IsSynchronized = s.frames.synchronized
	now.InUpdate = s.term.Modes().Synchronized && !now.IsWhole
	now.Repaints = s.term.Repaints()
	now.HasOpenTrigger = s.alerts.open()
	now.Report = s.report()
	now.At = time.Now()
	if now.Unread && !s.lastInput.At.IsZero() && now.At.Sub(s.lastInput.At) > state.AnswerDelay {
		s.lastInput.At = now.At // the program's own timers start when it reads
	}
	now.Input = s.lastInput
	s.mu.Unlock()

	isDrawing := now.Writing || now.InUpdate
	isActive := now.Unread || now.Busy || isDrawing
	// Output that has been read since the first question may have held a query.
	now.IsIdle = !isActive && s.queuedReplies.Load() == 0

	if !o.last.At.IsZero() {
		now.Follow(o.last)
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
func (s *Session) observe(ctx context.Context, wake wakeOn, done func(state.Observation) bool) error {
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
		case polls <= spinPolls && now.OnlyComputes():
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
	return min(max(waited/8, state.MinPoll), state.MaxPoll)
}

// Listening reports whether the program is in raw mode and waits for its terminal, as far as can be told.
func (s *Session) Listening() bool {
	return s.program.Discipline().Raw && s.program.Activity().Waiting != child.No
}
