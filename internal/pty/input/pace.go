package input

import (
	"time"
	"unicode/utf8"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
)

// Input is a closed loop. A chunk is sent when the program has read the previous chunk, has finished
// reacting to it, and waits for its terminal again. The evidence is the echo (package echo) and the state of
// the program's threads. A fixed delay applies only where there is no evidence, or the program has a timer of its own.
//
// This file makes the decision from plain facts, and delay.go gathers those facts.

// pacing has the facts that decide whether one chunk is delayed or sent.
type pacing struct {
	state.Observation
	typing                   // about the earlier chunks
	next                     chunk
	skipPauses               bool // see Sending
	echo                     echo.Result
	takesPastes, showsCursor bool
	isRelayed                bool // set only at the start of a secret, or if awaitsEcho

	hasStarted bool // a wait has matched, or input has been sent
	isFirst    bool // no input has been sent
	hasDrawn   bool // set only if isFirst

	// These count the time since the chunk was first delayed, by what the program was doing.
	asleep  time.Duration // neither waiting for its terminal nor computing
	waiting time.Duration // waiting for its terminal, but not yet ready
	forEcho time.Duration // ready, except for a pending echo
	// maxWait limits asleep. It is less than state.MaxReaction if the caller's deadline is near; no other delay is shortened.
	maxWait time.Duration
}

// A pace is the decision about a chunk.
type pace uint8

const (
	paused       pace = iota // the chunk is delayed for a fixed time
	delayed                  // the chunk is delayed, because the program is not idle
	ready                    // the chunk is sent
	despiteWork              // the chunk is sent, although the program is still drawing or computing
	typedAhead               // the chunk is sent, although the program is not waiting for its terminal
	despiteStart             // the chunk is sent, although the program has not drawn anything yet
	unchecked                // the chunk is sent, although the screen does not show whether the earlier keys arrived
	unechoed                 // the chunk is delayed, because the earlier keys have not been echoed
	refused                  // the chunk is not sent, because the earlier keys were never echoed
)

// decide says whether the chunk may be sent, and why or why not.
func (p pacing) decide() (pace, string) {
	decided, reason := p.decideByProgram()
	isReady := decided == ready || decided == despiteWork
	switch {
	case !isReady || !p.awaitsEcho():
		return decided, reason
	case p.forEcho < p.echo.Timeout(!p.isRelayed):
		return unechoed, "the previous keys have not been echoed yet"
	case p.echo.LacksKeys():
		return refused, "the previous keys were not echoed"
	case p.echo.IsBatched || p.echo.HasStopped:
		return unchecked, "guess: the program has rewritten the previous keys, or has turned its echo off"
	}
	return decided, reason
}

// awaitsEcho reports whether the earlier keys must be echoed before this chunk is sent: before Enter, and after a batch.
func (p pacing) awaitsEcho() bool {
	isUnconfirmed := p.echo.IsOpen && p.echo.State != echo.Confirmed
	return isUnconfirmed && (p.echo.IsBatched || p.next.submits()) && !p.next.interrupts()
}

// hasEchoedAtCursor reports whether the program echoes as a line editor does, and has shown every key so far.
func (p pacing) hasEchoedAtCursor() bool { return p.echo.AtCursor && p.echo.IsProven }

// decideByProgram is decide without the check for a pending echo.
func (p pacing) decideByProgram() (pace, string) {
	if reason := p.whyPause(); reason != "" {
		return paused, reason
	}
	verdict := p.readiness()
	switch {
	case verdict.IsOver:
		return ready, verdict.Reason
	case p.isStillBusy() && p.waiting >= p.busyLimit():
		return despiteWork, "limit: the program waits for its terminal, but does not stop drawing or computing"
	case p.isStillBusy() && p.waiting >= state.DialogDelay+state.Flicker:
		return delayed, "the program keeps drawing or computing"
	case p.isStillBusy():
		return delayed, verdict.Reason
	}
	if decided, reason := p.typeAhead(); decided != delayed {
		return decided, reason
	}
	return delayed, verdict.Reason
}

// whyPause says why the chunk must be delayed even if the program is idle, or returns "".
func (p pacing) whyPause() string {
	startsSecret := p.next.secret && p.next.first
	if startsSecret && p.Echo && p.Elapsed < echo.ShortTimeout {
		return "the terminal would show the secret"
	}
	// A relay does not show whether the remote terminal's echo is off. Bracketed paste implies an editor or a form, which turns it off.
	mayEchoRemotely := p.isRelayed && !p.takesPastes
	hasJustAsked := max(p.At.Sub(p.LastOutput), p.Elapsed) < echo.ShortTimeout
	if startsSecret && mayEchoRemotely && hasJustAsked {
		return "a remote terminal may still show the secret"
	}
	window, reason := p.window()
	if p.Raw && !p.Unread && p.SinceInput() < window {
		return reason
	}
	return ""
}

// window returns the minimum gap after the previous chunk, and the reason. The program may misread a chunk that comes sooner.
func (p pacing) window() (time.Duration, string) {
	answered := p.HasDrawnSinceInput()
	expectsAnswer := !p.drewNothing || p.next.first // the keys of a password draw nothing
	onlyAddsText := answered && p.Repaints == p.repaintsBefore && !p.WakesItself
	// A fuzzy finder also has its query in the last row, and may still be searching.
	searchesAsItGoes := p.textCPU > time.Duration(utf8.RuneCountInString(p.last.text))*maxEchoCPU
	mayMisreadEnter := !onlyAddsText
	if p.echo.IsOnCommandLine {
		mayMisreadEnter = searchesAsItGoes
	}
	switch {
	case p.last.isEscape && p.WaitsWithoutTimer():
		return escapeWindow, "a key just after Escape would be read as Alt"
	case p.last.isEscape:
		return longEscapeWindow, "a key just after Escape would be read as Alt, and the program has a timer running"
	case p.submitsText(p.next) && !p.skipPauses && mayMisreadEnter:
		return burstWindow, "Enter just after text would be read as part of a paste"
	case !answered && expectsAnswer:
		return state.AnswerDelay, "the program has drawn nothing for the last key yet"
	}
	return 0, ""
}

// readiness decides whether the program has dealt with all its input, and waits for more.
func (p pacing) readiness() state.Verdict {
	continues := p.expectsNoDialog()
	silence := p.At.Sub(p.LastOutput)
	hasMovedCursor := p.repeatsMove() && p.HasDrawnSinceInput() && p.showsCursor
	switch {
	case p.readsOnWhileComputing():
		return state.Over("the program has echoed the last key, and waits for the next")
	case !p.IsIdle || !p.MayWait():
		return state.NotYet(p.WhyNotWaiting())
	case !p.hasStarted && p.Idle < p.StartDelay(p.hasDrawn):
		return state.NotYet("the program may still be starting")
	case !p.hasStarted:
		return state.Over("the program has started, and is idle")
	case p.WaitsWithoutTimer():
		return state.Over("the program waits for its terminal")
	case continues && p.hasEchoedAtCursor() && !p.IsSynchronized:
		return state.Over("the program has echoed the last key")
	case hasMovedCursor && p.Known && !p.IsSynchronized:
		return state.Over("the program has moved its cursor for the last key")
	case p.WaitsInEventLoop():
		if p.Idle < state.Tick {
			return state.NotYet("the program may draw on a timer")
		}
		if !continues && silence < state.DialogDelay {
			return state.NotYet("the program has a timer running, and may discard keys just after it has drawn")
		}
		return state.Over("the program waits for its terminal, with a timer running")
	}
	needsSilence := !continues || !p.Known
	if p.Idle < unsureBetweenKeys || needsSilence && silence < state.UnsureDelay {
		return state.NotYet("the program's reads cannot be seen, and it has only just become idle")
	}
	return state.Over("guess: the program's reads cannot be seen, but it is idle")
}

// expectsNoDialog reports whether the previous chunk is unlikely to have opened a dialog, so that the longer pauses can be skipped.
func (p pacing) expectsNoDialog() bool {
	continuesText := !p.next.first || p.submitsText(p.next)
	startsLine := p.echo.IsAtKnownPrompt && p.Raw && !p.next.secret
	isWhereItWas := p.HasDrawnSinceInput() && (p.repeatsMove() || startsLine)
	return p.skipPauses || continuesText || isWhereItWas
}

func (p pacing) repeatsMove() bool { return p.next.moves() && p.next.key == p.last.key }

// readsOnWhileComputing reports whether one thread is ready for the next key of a text while another works on the
// previous key, as in a fuzzy finder that searches as you type.
func (p pacing) readsOnWhileComputing() bool {
	continuesText := !p.next.first && isPrintable(p.next.part)
	return continuesText && p.hasEchoedAtCursor() && p.WaitsWithoutTimer() && p.OnlyComputes() && !p.InUpdate
}

// isStarting reports whether the program has had no input, and has drawn nothing.
func (p pacing) isStarting() bool { return p.isFirst && !p.hasDrawn }

// isStillBusy reports whether a program that is not yet ready is nevertheless waiting for its terminal.
func (p pacing) isStillBusy() bool {
	probablyWaits := p.Waiting == child.Unsure && !p.Busy
	waits := p.Waiting == child.Yes || probablyWaits
	return waits && !p.Unread && !p.isStarting()
}

func (p pacing) busyLimit() time.Duration {
	switch {
	case p.staysBusy && !p.next.first:
		return state.Tick
	case p.staysBusy:
		return maxAfterLimit
	case p.next.interrupts(): // the key is meant to stop that work
		return state.DialogDelay
	case p.Busy || !p.next.first:
		return state.MaxBusy
	}
	return state.MaxAnimation
}

// typeAhead decides for a program that is not waiting for input, or is starting and has not drawn yet. With delayed, the reason is "".
func (p pacing) typeAhead() (pace, string) {
	hasReadLastKey := !p.next.first && p.IsIdle
	isSignal := p.next.signals() && !p.isStarting()
	switch {
	case p.typingAhead:
		if p.Elapsed >= maxAfterLimit || hasReadLastKey {
			return typedAhead, "limit: the previous input was also typed ahead"
		}
	case isSignal:
		if max(p.asleep, p.UsedCPU) >= maxBeforeSignal {
			return typedAhead, "the key sends a signal, which is meant for a busy program"
		}
	case p.isStarting() && p.MayWait():
		if p.Elapsed >= state.MaxStart {
			return despiteStart, "limit: the program has not finished starting"
		}
	case p.asleep >= p.maxWait:
		return typedAhead, "limit: the program is asleep, and not waiting for its terminal"
	case p.UsedCPU >= maxComputing && !p.isStarting():
		return typedAhead, "limit: the program is still computing"
	case p.Elapsed >= state.MaxStart:
		return typedAhead, "limit: the program has not become idle"
	}
	return delayed, ""
}
