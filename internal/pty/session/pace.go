package session

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/term"
)

// Input is a closed loop. A stroke goes when the program has read the last one,
// has finished reacting to it, and waits for its terminal again. Time comes in
// only where the system cannot show that, or the program keeps time itself.

type keyboard struct {
	turn    chan struct{} // held for one Send
	started atomic.Bool   // start-up is over

	// The rest belongs to the holder of turn.
	last sent
	// mute means that the stroke before the last drew nothing, as at a password prompt.
	mute bool
	// Each of these means that a limit has been reached, and that the program has not been seen at rest since.
	deaf     bool // it does not wait for its terminal
	restless bool // it does, but goes on computing or drawing
	// repaints is the terminal's count before the text that is being typed.
	repaints int
}

// sent describes a stroke that has gone.
type sent struct {
	stroke
	isEscape bool
	at       time.Time // when it went, or if the program was slow to, when it was read
	version  int       // of the screen before it
	dealt    bool      // the program has been seen to have dealt with it
}

func (k *keyboard) record(st stroke, data string, version, repaints int) {
	k.mute = k.last.isText() && k.last.version == version
	if st.first {
		k.repaints = repaints
	}
	k.last = sent{stroke: st, isEscape: strings.HasSuffix(data, escape), at: time.Now(), version: version}
}

func (l sent) isText() bool { return l.part != "" && !l.submits() }

// A pacer judges whether one stroke may go.
type pacer struct {
	s     *Session
	next  stroke
	brisk bool
	// maxAsleep is less than the constant if the caller has less time. No other pause is ever cut short.
	maxAsleep time.Duration

	asleep     time.Duration // time spent neither waiting for the terminal nor computing
	waiting    time.Duration // time spent waiting for it
	discipline child.Discipline
}

// pace waits until next can be sent, and returns how the terminal will treat it.
func (s *Session) pace(ctx context.Context, how Sending, next stroke) (child.Discipline, error) {
	p := pacer{s: s, next: next, brisk: how.Brisk, maxAsleep: shareOf(ctx, maxAsleep)}
	wasDeaf := s.keyboard.deaf
	s.awaitAnswer()
	err := s.observe(ctx, onOutput, p.ready)
	if err == nil {
		s.SkipStart()
	}
	if s.keyboard.deaf && !wasDeaf && !next.signals() {
		how.notice("the program was not waiting for input, so this was typed ahead; wait for its prompt first if it may discard that")
	}
	return p.discipline, err
}

// awaitAnswer saves a look that would come too soon after a stroke to show anything.
func (s *Session) awaitAnswer() {
	last := s.keyboard.last
	s.mu.Lock()
	output, answered := s.frames.news.next(), s.frames.version != last.version
	s.mu.Unlock()
	if wait := time.Until(last.at.Add(firstLook)); wait > 0 && !answered && !s.keyboard.mute {
		select {
		case <-output:
		case <-time.After(wait):
		}
	}
}

func (p *pacer) ready(o observation) bool {
	k := &p.s.keyboard
	p.discipline = o.Discipline
	if o.unread && o.elapsed > answerWindow && !k.deaf {
		k.last.at = time.Now() // the program's own timers start when it reads
	}
	windowOpen := o.Raw && !o.unread && time.Since(k.last.at) < p.window(o)
	echoes := p.next.secret && p.next.first && o.Echo && o.elapsed < echoWindow
	switch {
	case windowOpen || echoes:
		return false
	case p.atRest(o):
		isStill := !o.Napping || time.Since(o.lastOutput) >= nappingBeforeInput
		k.deaf, k.restless = false, k.restless && !isStill
		return true
	}
	return p.overLimit(o)
}

// window returns how long after the last stroke the program may still take the next for a part of it.
func (p *pacer) window(o observation) time.Duration {
	k := &p.s.keyboard
	answered := o.version != k.last.version
	switch {
	case k.last.isEscape && o.Waiting == child.Yes && !o.Napping:
		return escapeWindow
	case k.last.isEscape:
		return longEscapeWindow
	case k.last.isText() && p.next.submits() && !p.brisk && !p.isLineEditor(o):
		return burstWindow
	case !answered && (!k.mute || p.next.first):
		return answerWindow
	}
	return 0
}

// isLineEditor reports whether the program has just echoed the text, as one that reads a key at a time does.
func (p *pacer) isLineEditor(o observation) bool {
	k := &p.s.keyboard
	p.s.mu.Lock()
	defer p.s.mu.Unlock()
	return o.version != k.last.version && p.s.term.Repaints() == k.repaints && !o.Napping
}

// atRest reports whether the program has dealt with all its input, and waits for more.
func (p *pacer) atRest(o observation) bool {
	if !o.isCalm || !o.mayWait() {
		return false
	}
	if !p.s.keyboard.started.Load() && !p.s.hasWaited() {
		return o.calm >= p.s.calmAtStart(o)
	}
	// The screen that a key of the same text has drawn holds no new question.
	continues := p.brisk || !p.next.first || p.s.keyboard.last.isText() && p.next.submits()
	silence := time.Since(o.lastOutput)
	switch {
	case o.Waiting == child.Yes && !o.Napping:
		return true
	case o.Waiting == child.Yes && continues:
		return o.calm >= nappingBetweenKeys
	case o.Waiting == child.Yes:
		return o.calm >= nappingBetweenKeys && silence >= nappingBeforeInput
	case continues && o.Known:
		return o.calm >= unsureBetweenKeys
	}
	return o.calm >= unsureBetweenKeys && silence >= unsureBeforeInput
}

// calmAtStart returns how long a program must be calm for its start-up to be over.
func (s *Session) calmAtStart(o observation) time.Duration {
	drawn := s.hasText()
	switch {
	case o.Waiting == child.Yes && !o.Napping && (drawn || !o.Raw):
		return startWaiting
	case drawn && o.Raw:
		return startDrawnRaw
	case drawn:
		return startDrawn
	case o.Known:
		return startBlank
	}
	return startUnseen
}

func (p *pacer) overLimit(o observation) bool {
	k := &p.s.keyboard
	starting := !k.started.Load() && !p.s.hasText()
	if waits := o.Waiting == child.Yes || o.Waiting == child.Unsure && !o.Busy; waits && !o.unread && !starting {
		p.waiting += o.step
		isOver := p.waiting >= p.maxWaiting(o)
		k.restless = k.restless || isOver
		return isOver
	}
	if !o.Busy {
		p.asleep += o.step
	}
	switch {
	case k.deaf:
		return o.elapsed >= maxAgain || !p.next.first && o.isCalm
	case p.next.signals() && !starting:
		k.deaf = p.asleep >= maxBeforeSignal || o.cpu >= maxBeforeSignal
	case starting && o.mayWait():
		return o.elapsed >= maxPace
	default:
		k.deaf = p.asleep >= p.maxAsleep || o.cpu >= maxComputing && !starting || o.elapsed >= maxPace
	}
	return k.deaf
}

// maxWaiting returns the limit for a program that waits for its terminal, but does not rest.
func (p *pacer) maxWaiting(o observation) time.Duration {
	interrupts := p.next.signals() || p.next.kind == pressed && p.next.key.Encode(term.Modes{}) == escape
	switch {
	case p.s.keyboard.restless && !p.next.first:
		return nappingBetweenKeys
	case p.s.keyboard.restless:
		return maxAgain
	case interrupts:
		return nappingBeforeInput
	case o.Busy || !p.next.first:
		return maxRestless
	}
	return maxAnimation
}

func (s *Session) hasWaited() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waited
}

// SkipStart declares the program's start-up over, for a caller that has its own way to know.
func (s *Session) SkipStart() { s.keyboard.started.Store(true) }

// AwaitStart returns when the program has drawn and settled. Once it has, later calls return at once.
// Unlike input, it does not need the program to wait for its terminal.
func (s *Session) AwaitStart(ctx context.Context) error {
	if s.keyboard.started.Load() || s.hasWaited() {
		return nil
	}
	var drawn time.Duration
	err := s.observe(ctx, onOutput, func(o observation) bool {
		needed := s.calmAtStart(o)
		if s.hasText() {
			drawn += o.step
		} else if !o.mayWait() {
			needed = startUnseen
		}
		return o.calm >= needed || drawn >= 2*maxRestless || o.elapsed >= maxPace
	})
	if errors.Is(err, ErrEnded) {
		return nil
	}
	if err == nil {
		s.mu.Lock()
		s.waited = true
		s.mu.Unlock()
	}
	return err
}

// AwaitReaction returns when the program has read the last input, and has
// drawn what it makes of it. It need not be waiting for more.
func (s *Session) AwaitReaction(ctx context.Context) {
	select {
	case s.keyboard.turn <- struct{}{}:
		defer func() { <-s.keyboard.turn }()
	default:
		return // more input is on its way
	}
	last := &s.keyboard.last
	if last.dealt || time.Since(last.at) > maxAsleep {
		return
	}
	limit := shareOf(ctx, maxAsleep)
	_ = s.observe(ctx, onOutput, func(o observation) bool { // whatever ends it, the caller's next look will tell
		answered := o.version != last.version || time.Since(last.at) >= answerWindow
		drawsLate := o.Waiting == child.Unsure || o.Waiting == child.Yes && o.Napping
		last.dealt = o.isCalm && answered && (!drawsLate || o.calm >= flicker)
		isRestless := o.mayWait() && !o.unread && o.elapsed >= maxRestless
		return last.dealt || isRestless || o.elapsed >= limit
	})
}
