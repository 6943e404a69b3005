package input

import (
	"context"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// delay waits until next can be sent, and returns the facts of the last poll. The caller holds k.turn.
func (k *Keyboard) delay(ctx context.Context, how Sending, next chunk) (pacing, error) {
	p := pacing{next: next, skipPauses: how.SkipPauses, maxWait: live.ShareOf(ctx, state.MaxReaction)}
	wasTypingAhead := k.typingAhead
	if !k.drewNothing {
		k.terminal.AwaitOutput()
	}
	var decided pace
	err := k.terminal.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		p.Observation = o
		p.typing = k.typing
		p.isFirst = !k.terminal.IsStartSkipped()
		k.terminal.With(p.readScreen)
		p.isRelayed = (next.secret && next.first || p.awaitsEcho()) && o.Raw && k.program.Relays()
		p.count(decided)
		var reason string
		decided, reason = p.decide()
		k.remember(decided, o)
		return state.Verdict{IsOver: decided != paused && decided != delayed && decided != unechoed, Reason: reason}
	})
	if next.first && !next.submits() {
		k.textCPU = 0
	}
	k.textCPU += p.UsedCPU
	if err == nil && decided == refused {
		k.terminal.With(abandonLine)
		return p, echo.ErrLostKeys
	}
	if err == nil && decided == unchecked {
		k.terminal.With(abandonLine)
		how.notice("the program did not echo the text as it was typed, so some keys may be lost; " +
			"if the program loses keys, give --type-delay")
	}
	if err == nil {
		k.terminal.SkipStart()
	}
	if k.typingAhead && !wasTypingAhead && !next.signals() {
		how.notice("the program was not waiting for input, so this input was typed ahead; " +
			"if the program may discard early input, wait for its prompt first")
	}
	return p, err
}

// readScreen fills in the facts that come from the screen.
func (p *pacing) readScreen(s live.Screen) {
	shown := s.ForEcho()
	p.hasStarted = s.HasStarted()
	p.hasDrawn = p.isFirst && s.HasText()
	p.takesPastes, p.showsCursor = shown.TakesPastes, !shown.CursorHidden
	p.echo = echo.Result{}
	if p.Raw {
		p.echo = s.Echo().Read(shown)
	}
	p.echo.AtCursor = p.echo.AtCursor && !p.Writing
}

// abandonLine gives up on keys that have not been echoed, so that later input can be sent.
func abandonLine(s live.Screen) { s.Echo().Abandon(s.ForEcho()) }

// count adds the time since the last poll to the counter of the limit that applies. A fixed pause counts towards no limit.
func (p *pacing) count(before pace) {
	switch {
	case before == unechoed:
		p.forEcho += p.Step
	case p.whyPause() != "":
	case p.isStillBusy():
		p.waiting += p.Step
	case !p.Busy:
		p.asleep += p.Step
	}
}

// remember records that a limit has been reached, so that later keys do not each wait for it, or that the program is idle again.
func (t *typing) remember(decided pace, o state.Observation) {
	switch decided {
	case ready:
		isStill := !o.WakesItself || o.At.Sub(o.LastOutput) >= state.DialogDelay
		t.typingAhead = false
		t.staysBusy = t.staysBusy && !isStill
	case despiteWork:
		t.staysBusy = true
	case typedAhead:
		t.typingAhead = true
	case paused, delayed, despiteStart, unchecked, unechoed, refused:
	}
}
