package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/child"
)

// An observation is how the program stands at one look, and for how long it has.
type observation struct {
	child.Activity
	child.Discipline
	// unread means that it has input that it has not read.
	unread bool

	// Each of these counts from the first look at most, and leaves out the time in which we were stopped.
	elapsed time.Duration
	// silent is the time since its last output. While we hold its output up, it is not silent.
	silent time.Duration
	// calm is the time since it was last seen to write, compute or have input to read.
	calm time.Duration
	// isCalm means that it does none of those now.
	isCalm bool
}

// mayWait reports whether the program waits for its terminal, or cannot be shown not to.
func (o observation) mayWait() bool { return o.Waiting != child.No }

// An observer looks at the program again and again.
type observer struct {
	s       *Session
	last    observation
	at      time.Time
	version int
}

// look asks about the input, the processes and the output in the order in which
// an effect travels, so that none can slip between two of the questions.
func (o *observer) look() observation {
	s := o.s
	now := observation{unread: s.child.InputPending()}
	now.Activity = s.child.Activity()
	now.Discipline = s.child.Discipline()
	writing := s.child.OutputPending()
	s.mu.Lock()
	version, halfDrawn := s.frames.version, s.term.Modes().Synchronized && !s.frames.drawing.IsZero()
	s.mu.Unlock()

	var step time.Duration
	if !o.at.IsZero() {
		step = min(time.Since(o.at), maxGap)
	}
	now.elapsed = o.last.elapsed + step
	wrote := writing || version != o.version
	if !wrote {
		now.silent = o.last.silent + step
	}
	now.isCalm = !writing && !halfDrawn && !now.Busy && !now.unread
	if now.isCalm && o.last.isCalm && !wrote {
		now.calm = o.last.calm + step
	}
	o.last, o.at, o.version = now, time.Now(), version
	return now
}

// observe looks at the program until done is satisfied. If the program ends first, the error is ErrEnded.
func (s *Session) observe(ctx context.Context, done func(observation) bool) error {
	o := observer{s: s}
	for lastNews := time.Now(); ; {
		s.mu.Lock()
		news := s.said.news
		s.mu.Unlock()
		now := o.look()
		switch {
		case s.reading.Err() != nil:
			return ErrEnded
		case done(now):
			return nil
		}
		select {
		case <-time.After(min(max(time.Since(lastNews)/8, firstLook), lastLook)):
		case <-news:
			lastNews = time.Now()
		case <-s.reading.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Listening reports whether the program is in raw mode and waits for its terminal, as far as can be told.
func (s *Session) Listening() bool {
	return s.child.Discipline().Raw && s.child.Activity().Waiting != child.No
}
