package session

import (
	"context"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
)

// hold waits until next can be sent, and returns the facts of that moment. The caller has the keyboard's turn.
func (s *Session) hold(ctx context.Context, how Sending, next stroke) (pacing, error) {
	k := &s.keyboard
	p := pacing{next: next, skipPauses: how.SkipPauses, maxWait: shareOf(ctx, state.MaxReaction)}
	wasTypingAhead := k.typingAhead
	s.awaitReply()
	var decided pace
	err := s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		p.Observation = o
		p.typing = k.typing
		p.isFirst = !k.started.Load()
		p.hasStarted = s.hasStarted()
		p.hasDrawn = p.isFirst && s.hasText()
		s.readEcho(&p)
		p.isRelayed = (next.secret && next.first || p.awaitsEcho()) && o.Raw && s.program.Relays()
		p.count(decided)
		var reason string
		decided, reason = p.decide()
		k.remember(decided, o)
		return state.Verdict{IsOver: decided != paused && decided != held && decided != unechoed, Reason: reason}
	})
	if next.first && !next.submits() {
		k.textCPU = 0
	}
	k.textCPU += p.UsedCPU
	if err == nil && decided == refused {
		s.forgetRun()
		return p, ErrNotEchoed
	}
	if err == nil && decided == unchecked {
		s.forgetRun()
		how.notice("the program has not shown the text as it was typed, so whether all of it arrived is not known; " +
			"if it loses keys, give --type-delay")
	}
	if err == nil {
		s.SkipStart()
	}
	if k.typingAhead && !wasTypingAhead && !next.signals() {
		how.notice("the program was not waiting for input, so this was typed ahead; " +
			"wait for its prompt first if it may discard that")
	}
	return p, err
}

// readEcho compares the input line with the screen.
func (s *Session) readEcho(p *pacing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := s.echoScreen()
	p.takesPastes, p.showsCursor = shown.TakesPastes, !shown.CursorHidden
	p.echo = echo.Result{}
	if p.Raw {
		p.echo = s.echo.Read(shown)
	}
	p.echo.AtCursor = p.echo.AtCursor && !p.Writing
}

// forgetRun gives up on keys that have not been echoed, so that later input can go.
func (s *Session) forgetRun() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.echo.Abandon(s.echoScreen())
}

// count adds the time since the last poll to that of the limit that applies. A pause counts for none.
func (p *pacing) count(before pace) {
	switch {
	case before == unechoed:
		p.owed += p.Step
	case p.whyPause() != "":
	case p.isRestless():
		p.waiting += p.Step
	case !p.Busy:
		p.asleep += p.Step
	}
}

// remember notes that a limit has been reached, so that not every key waits for it, or that the program is at rest again.
func (t *typing) remember(decided pace, o state.Observation) {
	switch decided {
	case atRest:
		isStill := !o.WakesItself || o.At.Sub(o.LastOutput) >= state.DialogDelay
		t.typingAhead = false
		t.restless = t.restless && !isStill
	case despiteWork:
		t.restless = true
	case typedAhead:
		t.typingAhead = true
	case paused, held, despiteStart, unchecked, unechoed, refused:
	}
}

// shareOf returns limit, or less if that would leave ctx too little time for what comes after.
func shareOf(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(limit, time.Until(deadline)/2)
	}
	return limit
}

// awaitReply gives the program until minPoll after the last stroke to draw it.
// That saves a poll that would come too soon to show anything. The caller has the keyboard's turn.
func (s *Session) awaitReply() {
	s.mu.Lock()
	last := s.lastInput
	output := s.frames.onOutput.next()
	answered := s.frames.version != last.Version
	s.mu.Unlock()
	wait := time.Until(last.At.Add(state.MinPoll))
	if wait <= 0 || answered || s.keyboard.unechoed {
		return
	}
	select {
	case <-output:
	case <-time.After(wait):
	}
}

// awaitReplyInTurn is awaitReply for a caller without the keyboard's turn. If a rule has that, it returns at once.
func (s *Session) awaitReplyInTurn() {
	if s.keyboard.turn.tryAcquire() {
		s.awaitReply()
		s.keyboard.turn.release()
	}
}

// AwaitReaction returns when the program has read the last input or has been
// resized, and has drawn what it makes of that. It need not be waiting for more.
func (s *Session) AwaitReaction(ctx context.Context) {
	if !s.keyboard.turn.tryAcquire() {
		return // more input is on its way
	}
	defer s.keyboard.turn.release()
	s.mu.Lock()
	isOver := s.hasReacted || time.Since(s.lastInput.At) > state.MaxReaction
	s.mu.Unlock()
	if isOver {
		return
	}
	limit := shareOf(ctx, state.MaxReaction)
	// If the program or ctx ends first, the caller's next step finds that out.
	_ = s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		v := o.Reacted(0)
		s.mu.Lock()
		s.hasReacted = v.IsOver && s.lastInput == o.Input
		s.mu.Unlock()
		isRestless := o.MayWait() && !o.Unread && o.Elapsed >= state.MaxBusy
		if !v.IsOver && (isRestless || o.Elapsed >= limit) {
			return state.Over("limit: it has not finished reacting to the last input")
		}
		return v
	})
}
