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
	// unread means that it has input that it has not read, or is owed an answer to a query.
	unread bool
	// writing means that it has output that we have not yet dealt with.
	writing bool
	// isCalm means that it is not reading, computing or writing now.
	isCalm bool
	// version counts its writes, and lastOutput is the time of the latest.
	version    int
	lastOutput time.Time

	// These count from the first look at most, and leave out the time in which we were stopped.
	elapsed time.Duration
	step    time.Duration // since the look before
	silent  time.Duration // since its last output; while we hold that up, it is not silent
	calm    time.Duration // since it was last seen to read, compute or write
	cpu     time.Duration // that it has used
}

// mayWait reports whether the program waits for its terminal, or cannot be shown not to.
func (o observation) mayWait() bool { return o.Waiting != child.No }

// An observer looks at the program again and again.
type observer struct {
	s    *Session
	last observation
	at   time.Time
}

// look asks about the input, the processes and the output in the order in which
// an effect travels, so that none can slip between two of the questions.
func (o *observer) look() observation {
	s := o.s
	now := observation{unread: s.owedReplies.Load() > 0 || s.program.Unread() > 0}
	now.Activity = s.program.Activity()
	now.Discipline = s.program.Discipline()
	now.writing = s.program.OutputPending()
	s.mu.Lock()
	now.version, now.lastOutput = s.frames.version, s.frames.lastOutput
	inUpdate := s.term.Modes().Synchronized && !s.frames.whole()
	s.mu.Unlock()
	now.isCalm = !now.unread && !now.Busy && !now.writing && !inUpdate && s.owedReplies.Load() == 0

	if !o.at.IsZero() {
		now.follow(o.last, time.Since(o.at))
	}
	o.last, o.at = now, time.Now()
	return now
}

// follow carries the times on from the look before.
func (o *observation) follow(last observation, gap time.Duration) {
	o.step = gap
	if gap > maxGap {
		o.step = firstLook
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

// An attention says what prompts a look, beside the passing of time.
type attention uint8

const (
	onReport attention = iota // the end of a turn
	onOutput                  // that, and the first few writes
)

// observe looks at the program until done is satisfied. If the program ends first, the error is ErrEnded.
func (s *Session) observe(ctx context.Context, prompt attention, done func(observation) bool) error {
	o := observer{s: s}
	for lastNews, looks := time.Now(), 1; ; looks++ {
		s.mu.Lock()
		report, output := s.said.news.next(), s.frames.news.next()
		s.mu.Unlock()
		now := o.look()
		switch {
		case s.reading.Err() != nil:
			return ErrEnded
		case done(now):
			return nil
		case prompt != onOutput || looks > 2*quickLooks:
			output = nil
		case looks <= quickLooks && now.Busy && !now.writing && !now.unread:
			continue
		}
		select {
		case <-time.After(min(max(time.Since(lastNews)/8, firstLook), lastLook)):
		case <-output:
		case <-report:
			lastNews = time.Now()
		case <-s.reading.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Listening reports whether the program is in raw mode and waits for its terminal, as far as can be told.
func (s *Session) Listening() bool {
	return s.program.Discipline().Raw && s.program.Activity().Waiting != child.No
}

// A signal wakes all who are waiting for it. The caller of either method holds the session's mu.
type signal struct{ waiting chan struct{} }

// next returns a channel that the next raise closes.
func (s *signal) next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) raise() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
