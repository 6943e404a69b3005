package live

import (
	"context"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/state"
)

// An observer makes a series of observations.
type observer struct {
	t    *Terminal
	last state.Observation
}

// poll checks the input queue, the processes and the output, in that order. An input's effect travels in the same
// order, so it cannot be missed between two checks.
func (o *observer) poll() state.Observation {
	t := o.t
	var now state.Observation
	now.Unread = t.queuedReplies.Load() > 0 || t.program.Unread() > 0
	now.Activity = t.program.Activity()
	now.Discipline = t.program.Discipline()
	now.Writing = t.program.OutputPending()

	t.mu.Lock()
	now.Version = t.frames.version
	now.LastOutput = t.frames.lastOutput
	now.IsWhole = t.frames.whole()
	now.IsSynchronized = t.frames.synchronized
	now.InUpdate = t.term.Modes().Synchronized && !now.IsWhole
	now.Repaints = t.term.Repaints()
	now.HasOpenTrigger = t.triggers.open()
	now.Report = t.report()
	now.At = time.Now()
	if now.Unread && !t.lastInput.At.IsZero() && now.At.Sub(t.lastInput.At) > state.AnswerDelay {
		t.lastInput.At = now.At // the program's own timers start when it reads
	}
	now.Input = t.lastInput
	t.mu.Unlock()

	isDrawing := now.Writing || now.InUpdate
	isActive := now.Unread || now.Busy || isDrawing
	// Output that has been read since the first check may have contained a query.
	now.IsIdle = !isActive && t.queuedReplies.Load() == 0

	if !o.last.At.IsZero() {
		now.Follow(o.last)
	}
	o.last = now
	return now
}

// A WakeOn says which events trigger the next poll early.
type WakeOn uint8

// The events that end the pause between two polls.
const (
	WakeOnTurnEnd WakeOn = iota // a report that the turn has ended
	WakeOnOutput                // such a report, or output during the first few polls
)

// Observe polls the program until done is satisfied. If the program ends first, the error is ErrEnded.
func (t *Terminal) Observe(ctx context.Context, wake WakeOn, done func(state.Observation) bool) error {
	o := observer{t: t}
	lastEvent := time.Now()
	for polls := 1; ; polls++ {
		t.mu.Lock()
		turnEnd := t.reports.onTurnEnd.next()
		output := t.frames.onOutput.next()
		t.mu.Unlock()

		now := o.poll()
		if t.reading.Err() != nil {
			return ErrEnded
		}
		if done(now) {
			return nil
		}
		switch {
		case wake != WakeOnOutput || polls > 2*spinPolls:
			output = nil
		case polls <= spinPolls && now.OnlyComputes():
			continue
		}
		select {
		case <-time.After(PollInterval(time.Since(lastEvent))):
		case <-output:
		case <-turnEnd:
			lastEvent = time.Now()
		case <-t.reading.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// PollInterval returns the pause before the next poll, which grows with the time that has been waited.
func PollInterval(waited time.Duration) time.Duration {
	return min(max(waited/8, state.MinPoll), state.MaxPoll)
}

// Snapshot polls the program once.
func (t *Terminal) Snapshot() state.Snapshot {
	o := (&observer{t: t}).poll()
	return Get(t, func(s Screen) state.Snapshot { return s.Snapshot(o) })
}

// Listening reports whether the program is in raw mode and may be waiting for its terminal.
func (t *Terminal) Listening() bool {
	return t.program.Discipline().Raw && t.program.Activity().Waiting != child.No
}

// MayRelay reports whether the program cannot be observed, or is a relay: a program that connects its terminal to
// another program, as ssh -t does. A relay waits for its terminal whatever the remote command is doing.
func (t *Terminal) MayRelay(o state.Observation) bool { return !o.Known || t.program.Relays() }
