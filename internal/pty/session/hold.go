package session

import (
	"context"
	"time"
)

// hold waits until next can be sent, and returns the facts of that moment. The caller has the keyboard's turn.
func (s *Session) hold(ctx context.Context, how Sending, next stroke) (pacing, error) {
	k := &s.keyboard
	p := pacing{next: next, skipPauses: how.SkipPauses, maxAsleep: shareOf(ctx, maxAsleep)}
	wasTypingAhead := k.typingAhead
	s.awaitReply()
	var decided pace
	err := s.await(ctx, wakeOnOutput, func(o observation) verdict {
		if o.unread && o.elapsed > answerWindow && !k.typingAhead {
			k.last.at = o.at // the program's own timers start when it reads
		}
		p.observation = o
		p.typing = k.typing
		p.isFirst = !k.started.Load()
		p.hasStarted = s.hasStarted()
		p.hasDrawn = p.isFirst && s.hasText()
		p.echo = s.readEcho(o)
		p.isRelayed = next.secret && next.first && o.Raw && s.program.Relays()
		p.count(decided)
		var reason string
		decided, reason = p.decide()
		k.remember(decided, o)
		return verdict{isOver: decided != paused && decided != held && decided != unechoed, reason: reason}
	})
	if next.first && !next.submits() {
		k.textCPU = 0
	}
	k.textCPU += p.cpu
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

// readEcho reads the receipt, unless the program is about to change the screen.
func (s *Session) readEcho(o observation) echo {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !o.Raw {
		return echo{}
	}
	if o.writing && s.receipt.run.isHurried {
		return echo{debt: owed}
	}
	if o.writing {
		return echo{}
	}
	return s.receipt.read(s)
}

// forgetRun gives up on keys that have not come back, so that later input can go.
func (s *Session) forgetRun() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.receipt.run = run{}
	s.receipt.knownPrompt = ""
	s.receipt.isRead = false
}

// count adds the time since the last poll to that of the limit that applies. A pause counts for none.
func (p *pacing) count(before pace) {
	switch {
	case before == unechoed:
		p.owed += p.step
	case p.whyPause() != "":
	case p.isRestless():
		p.waiting += p.step
	case !p.Busy:
		p.asleep += p.step
	}
}

// remember notes that a limit has been reached, so that not every key waits for it, or that the program is at rest again.
func (t *typing) remember(decided pace, o observation) {
	switch decided {
	case atRest:
		isStill := !o.WakesItself || o.at.Sub(o.lastOutput) >= eventLoopBeforeInput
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
	last := &s.keyboard.last
	if last.handled || time.Since(last.at) > maxAsleep {
		return
	}
	limit := shareOf(ctx, maxAsleep)
	// If the program or ctx ends first, the caller's next step finds that out.
	_ = s.await(ctx, wakeOnOutput, func(o observation) verdict {
		v := reacted(o, *last)
		last.handled = v.isOver
		isRestless := o.mayWait() && !o.unread && o.elapsed >= maxRestless
		if !v.isOver && (isRestless || o.elapsed >= limit) {
			return over("limit: it has not finished reacting to the last input")
		}
		return v
	})
}
