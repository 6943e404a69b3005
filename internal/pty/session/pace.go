package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/child"
)

// Input is a closed loop. A stroke goes when the program has read the last one,
// has finished reacting to it, and waits for its terminal again. Time comes in
// only where the system cannot show that, or the program keeps time itself.

// A pacer judges whether one stroke may go.
type pacer struct {
	s          *Session
	keyboard   *keyboard
	next       stroke
	skipPauses bool // see Sending
	// maxAsleep is less than the constant if the caller has less time. No other pause is ever cut short.
	maxAsleep time.Duration

	asleep     time.Duration // time spent neither waiting for the terminal nor computing
	waiting    time.Duration // time spent waiting for it
	discipline child.Discipline
}

// pace waits until next can be sent, and returns how the terminal will treat it.
func (s *Session) pace(ctx context.Context, how Sending, next stroke) (child.Discipline, error) {
	p := pacer{
		s:          s,
		keyboard:   &s.keyboard,
		next:       next,
		skipPauses: how.SkipPauses,
		maxAsleep:  shareOf(ctx, maxAsleep),
	}
	wasTypingAhead := s.keyboard.typingAhead
	s.awaitEcho()
	err := s.observe(ctx, wakeOnOutput, p.ready)
	if err == nil {
		s.SkipStart()
	}
	if s.keyboard.typingAhead && !wasTypingAhead && !next.signals() {
		how.notice("the program was not waiting for input, so this was typed ahead; " +
			"wait for its prompt first if it may discard that")
	}
	return p.discipline, err
}

// shareOf returns limit, or less if that would leave ctx too little time for what comes after.
func shareOf(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(limit, time.Until(deadline)/2)
	}
	return limit
}

// awaitEcho gives the program until minPoll after the last stroke to draw it.
// That saves a poll that would come too soon to show anything. The caller has the keyboard's turn.
func (s *Session) awaitEcho() {
	last := s.keyboard.last
	s.mu.Lock()
	output := s.frames.onOutput.next()
	answered := s.frames.version != last.version
	s.mu.Unlock()
	wait := time.Until(last.at.Add(minPoll))
	if wait <= 0 || answered || s.keyboard.unechoed {
		return
	}
	select {
	case <-output:
	case <-time.After(wait):
	}
}

// ready reports whether the stroke may go. It is called at each poll.
func (p *pacer) ready(o observation) bool {
	k := p.keyboard
	p.discipline = o.Discipline
	if o.unread && o.elapsed > answerWindow && !k.typingAhead {
		k.last.at = time.Now() // the program's own timers start when it reads
	}
	if p.inWindow(o) || p.awaitsEchoOff(o) {
		return false
	}
	if !p.atRest(o) {
		return p.overLimit(o)
	}
	isStill := !o.WakesItself || time.Since(o.lastOutput) >= eventLoopBeforeInput
	k.typingAhead = false
	if isStill {
		k.restless = false
	}
	return true
}

// awaitsEchoOff reports whether the stroke starts a secret that the terminal would show.
func (p *pacer) awaitsEchoOff(o observation) bool {
	startsSecret := p.next.secret && p.next.first
	return startsSecret && o.Echo && o.elapsed < echoWindow
}

// inWindow reports whether the program has read the last stroke, and may still take the next for a part of it.
func (p *pacer) inWindow(o observation) bool {
	return o.Raw && !o.unread && time.Since(p.keyboard.last.at) < p.window(o)
}

// window returns for how long after the last stroke that is so.
func (p *pacer) window(o observation) time.Duration {
	k := p.keyboard
	answered := o.version != k.last.version
	expectsAnswer := !k.unechoed || p.next.first // the keys of a password draw nothing
	switch {
	case k.last.isEscape && o.waitsWithoutTimer():
		return escapeWindow
	case k.last.isEscape:
		return longEscapeWindow
	case k.submitsText(p.next) && !p.skipPauses && !p.isLineEditor(o):
		return burstWindow
	case !answered && expectsAnswer:
		return answerWindow
	}
	return 0
}

// isLineEditor reports whether the program has just echoed the text, as one that reads a key at a time does.
func (p *pacer) isLineEditor(o observation) bool {
	k := p.keyboard
	p.s.mu.Lock()
	defer p.s.mu.Unlock()
	return o.version != k.last.version && p.s.term.Repaints() == k.repaints && !o.WakesItself
}

// atRest reports whether the program has dealt with all its input, and waits for more.
func (p *pacer) atRest(o observation) bool {
	if !o.isCalm || !o.mayWait() {
		return false
	}
	if !p.s.hasStarted() {
		return o.calm >= p.s.calmAtStart(o)
	}
	// Within one text no new dialog is expected, so the longer pause is skipped.
	continues := p.skipPauses || !p.next.first || p.keyboard.submitsText(p.next)
	silence := time.Since(o.lastOutput)
	switch {
	case o.waitsWithoutTimer():
		return true
	case o.waitsInEventLoop() && continues:
		return o.calm >= eventLoopBetweenKeys
	case o.waitsInEventLoop():
		return o.calm >= eventLoopBetweenKeys && silence >= eventLoopBeforeInput
	case continues && o.Known:
		return o.calm >= unsureBetweenKeys
	}
	return o.calm >= unsureBetweenKeys && silence >= unsureBeforeInput
}

// overLimit counts the time in which the program is not at rest, and reports whether the stroke goes all the same.
func (p *pacer) overLimit(o observation) bool {
	starting := !p.keyboard.started.Load() && !p.s.hasText()
	probablyWaits := o.Waiting == child.Unsure && !o.Busy
	waits := o.Waiting == child.Yes || probablyWaits
	if waits && !o.unread && !starting {
		return p.overRestlessLimit(o)
	}
	return p.overTypeAheadLimit(o, starting)
}

// overRestlessLimit is overLimit for a program that waits for its terminal, but goes on drawing or computing.
func (p *pacer) overRestlessLimit(o observation) bool {
	p.waiting += o.step
	if p.waiting < p.restlessLimit(o) {
		return false
	}
	p.keyboard.restless = true
	return true
}

func (p *pacer) restlessLimit(o observation) time.Duration {
	switch {
	case p.keyboard.restless && !p.next.first:
		return maxRestlessBetweenKeys
	case p.keyboard.restless:
		return maxAfterLimit
	case p.next.interrupts():
		return maxBeforeInterrupt
	case o.Busy || !p.next.first:
		return maxRestless
	}
	return maxAnimation
}

// overTypeAheadLimit is overLimit for a program that is not ready for input, or is starting and has not drawn yet.
func (p *pacer) overTypeAheadLimit(o observation, starting bool) bool {
	k := p.keyboard
	if !o.Busy {
		p.asleep += o.step
	}
	switch {
	case k.typingAhead:
		hasReadLastKey := !p.next.first && o.isCalm
		return o.elapsed >= maxAfterLimit || hasReadLastKey
	case p.next.signals() && !starting:
		k.typingAhead = p.asleep >= maxBeforeSignal || o.cpu >= maxBeforeSignal
	case starting && o.mayWait():
		return o.elapsed >= maxPace
	default:
		computedTooLong := o.cpu >= maxComputing && !starting
		k.typingAhead = p.asleep >= p.maxAsleep || computedTooLong || o.elapsed >= maxPace
	}
	return k.typingAhead
}

// AwaitReaction returns when the program has read the last input, and has
// drawn what it makes of it. It need not be waiting for more.
func (s *Session) AwaitReaction(ctx context.Context) {
	if !s.keyboard.turn.tryAcquire() {
		return // more input is on its way
	}
	defer s.keyboard.turn.release()
	last := &s.keyboard.last
	if last.handled || time.Since(last.at) > maxReaction {
		return
	}
	limit := shareOf(ctx, maxReaction)
	// If the program or ctx ends first, the caller's next step finds that out.
	_ = s.observe(ctx, wakeOnOutput, func(o observation) bool {
		answered := o.version != last.version || time.Since(last.at) >= answerWindow
		mayDrawLate := o.Waiting == child.Unsure || o.waitsInEventLoop()
		hasDrawn := !mayDrawLate || o.calm >= flicker
		last.handled = o.isCalm && answered && hasDrawn
		isRestless := o.mayWait() && !o.unread && o.elapsed >= maxRestless
		return last.handled || isRestless || o.elapsed >= limit
	})
}
