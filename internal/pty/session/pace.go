package session

import (
	"time"
	"unicode/utf8"

	"terminal-capture/internal/pty/child"
)

// Input is a closed loop. A stroke goes when the program has read the last one, has finished
// reacting to it, and waits for its terminal again. Its echo shows that (receipt.go), and so
// may the system. Time comes in only where neither does, or the program keeps time itself.
//
// This file decides, from plain facts. hold.go gathers them.

// pacing has the facts by which one stroke is held back or sent.
type pacing struct {
	observation
	typing     // what is remembered of the strokes before
	next       stroke
	skipPauses bool // see Sending
	echo       echo
	isRelayed  bool // known only for a secret

	hasStarted bool // a wait has been met, or input has gone
	isFirst    bool // no input has gone
	hasDrawn   bool // known only if isFirst

	// Since the stroke was first held back, and while the program was not at rest:
	asleep  time.Duration // the time in which it neither waited for its terminal nor computed
	waiting time.Duration // the time in which it did wait for it
	owed    time.Duration // the time in which it was ready, but for an echo that is owed
	// maxAsleep is less than the constant if the caller has less time. No other pause is ever cut short.
	maxAsleep time.Duration
}

// A pace is what becomes of a stroke.
type pace uint8

const (
	paused       pace = iota // it is held back for a set time
	held                     // it is held back, because the program is not at rest
	atRest                   // it goes
	despiteWork              // it goes, although the program goes on drawing or computing
	typedAhead               // it goes, although the program does not wait for its terminal
	despiteStart             // it goes, although the program has yet to draw
	unchecked                // it goes, although the screen does not tell whether the keys before it have arrived
	unechoed                 // it is held back, because the keys before it have not come back
	refused                  // it does not go, because they never have
)

// decide says whether the stroke may go, and why or why not.
func (p pacing) decide() (pace, string) {
	decided, reason := p.decideByProgram()
	isReady := decided == atRest || decided == despiteWork
	switch {
	case !isReady || p.echo.debt == settled || p.next.interrupts():
		return decided, reason
	case p.echo.debt == unclear && p.owed >= echoWindow:
		return unchecked, "guess: it has rewritten the keys before, or has turned its echo off"
	case p.owed >= maxEchoDelay:
		return refused, "the keys before have not come back"
	}
	return unechoed, "the keys before have yet to come back"
}

// decideByProgram is decide, leaving aside an echo that is owed.
func (p pacing) decideByProgram() (pace, string) {
	if reason := p.whyPause(); reason != "" {
		return paused, reason
	}
	rest := p.rest()
	switch {
	case rest.isOver:
		return atRest, rest.reason
	case p.isRestless() && p.waiting >= p.restlessLimit():
		return despiteWork, "limit: it waits for its terminal, but does not stop drawing or computing"
	case p.isRestless() && p.waiting >= eventLoopBeforeInput+flicker:
		return held, "it keeps drawing or computing"
	case p.isRestless():
		return held, rest.reason
	}
	if goes, reason := p.typeAhead(); goes != held {
		return goes, reason
	}
	return held, rest.reason
}

// whyPause says why even a program that is at rest is not to get the stroke yet, or returns "".
func (p pacing) whyPause() string {
	startsSecret := p.next.secret && p.next.first
	if startsSecret && p.Echo && p.elapsed < echoWindow {
		return "the terminal would show the secret"
	}
	// A far terminal does not show whether its echo is off. A far editor or form has turned it off.
	mayEchoAfar := p.isRelayed && !p.echo.takesPastes
	hasJustAsked := max(p.at.Sub(p.lastOutput), p.elapsed) < echoWindow
	if startsSecret && mayEchoAfar && hasJustAsked {
		return "a far terminal may still show the secret"
	}
	window, reason := p.window()
	if p.Raw && !p.unread && p.at.Sub(p.last.at) < window {
		return reason
	}
	return ""
}

// window returns for how long after the last stroke the program may take the next for a part of it, and why.
func (p pacing) window() (time.Duration, string) {
	answered := p.hasAnswered()
	expectsAnswer := !p.unechoed || p.next.first // the keys of a password draw nothing
	onlyAddsText := answered && p.repaints == p.repaintsBefore && !p.WakesItself
	// A finder has its query in the last row too, and may still be searching.
	searchesAsItGoes := p.textCPU > time.Duration(utf8.RuneCountInString(p.last.text))*maxEchoCPU
	mayMisreadEnter := !onlyAddsText
	if p.echo.isOnCommandLine {
		mayMisreadEnter = searchesAsItGoes
	}
	switch {
	case p.last.isEscape && p.waitsWithoutTimer():
		return escapeWindow, "a key just after Escape would be taken for Alt"
	case p.last.isEscape:
		return longEscapeWindow, "a key just after Escape would be taken for Alt, and it has a timer running"
	case p.submitsText(p.next) && !p.skipPauses && mayMisreadEnter:
		return burstWindow, "Enter just after text would be taken for a part of a paste"
	case !answered && expectsAnswer:
		return answerWindow, "it has drawn nothing for the last key yet"
	}
	return 0, ""
}

// rest decides whether the program has dealt with all its input, and waits for more.
func (p pacing) rest() verdict {
	continues := p.expectsNoDialog()
	silence := p.at.Sub(p.lastOutput)
	hasMovedCursor := p.repeatsMove() && p.hasAnswered() && p.echo.showsCursor
	switch {
	case p.readsOnWhileComputing():
		return over("it has echoed the last key, and waits for the next")
	case !p.isCalm || !p.mayWait():
		return notYet(whyNotAtRest(p.observation))
	case !p.hasStarted && p.calm < calmAtStart(p.observation, p.hasDrawn):
		return notYet("it may still be starting")
	case !p.hasStarted:
		return over("it has started, and is calm")
	case p.waitsWithoutTimer():
		return over("it waits for its terminal")
	case continues && p.echo.place == atCursor && !p.isSynchronized:
		return over("it has echoed the last key")
	case hasMovedCursor && p.Known && !p.isSynchronized:
		return over("it has moved its cursor for the last key")
	case p.waitsInEventLoop():
		if p.calm < eventLoopBetweenKeys {
			return notYet("it may draw on a timer")
		}
		if !continues && silence < eventLoopBeforeInput {
			return notYet("it has a timer running, and may discard keys just after it has drawn")
		}
		return over("it waits for its terminal, with a timer running")
	}
	needsSilence := !continues || !p.Known
	if p.calm < unsureBetweenKeys || needsSilence && silence < unsureBeforeInput {
		return notYet("its waiting cannot be seen, and it has only just stopped")
	}
	return over("guess: its waiting cannot be seen, but it is calm")
}

// expectsNoDialog reports whether the program is still where the last stroke found it, so that the longer pauses are skipped.
func (p pacing) expectsNoDialog() bool {
	continuesText := !p.next.first || p.submitsText(p.next)
	startsLine := p.echo.isAtKnownPrompt && p.Raw && !p.next.secret
	isWhereItWas := p.hasAnswered() && (p.repeatsMove() || startsLine)
	return p.skipPauses || continuesText || isWhereItWas
}

// hasAnswered reports whether the program has drawn since the last stroke.
func (p pacing) hasAnswered() bool { return p.version != p.last.version }

func (p pacing) repeatsMove() bool { return p.next.moves() && p.next.key == p.last.key }

// readsOnWhileComputing reports whether one thread is ready for the next key of a text, while another
// works on the last, as in a finder that searches as you type.
func (p pacing) readsOnWhileComputing() bool {
	continuesText := !p.next.first && isPrintable(p.next.part)
	return continuesText && p.echo.place == atCursor && p.waitsWithoutTimer() && p.onlyComputes() && !p.inUpdate
}

// isStarting reports whether the program has had no input, and has drawn nothing.
func (p pacing) isStarting() bool { return p.isFirst && !p.hasDrawn }

// isRestless reports whether a program that is not at rest does wait for its terminal.
func (p pacing) isRestless() bool {
	probablyWaits := p.Waiting == child.Unsure && !p.Busy
	waits := p.Waiting == child.Yes || probablyWaits
	return waits && !p.unread && !p.isStarting()
}

func (p pacing) restlessLimit() time.Duration {
	switch {
	case p.restless && !p.next.first:
		return eventLoopBetweenKeys
	case p.restless:
		return maxAfterLimit
	case p.next.interrupts(): // it is meant to stop that work
		return eventLoopBeforeInput
	case p.Busy || !p.next.first:
		return maxRestless
	}
	return maxAnimation
}

// typeAhead is for a program that is not ready for input, or is starting and has not drawn yet. It gives no reason for held.
func (p pacing) typeAhead() (pace, string) {
	hasReadLastKey := !p.next.first && p.isCalm
	isSignal := p.next.signals() && !p.isStarting()
	switch {
	case p.typingAhead:
		if p.elapsed >= maxAfterLimit || hasReadLastKey {
			return typedAhead, "limit: the input before was typed ahead too"
		}
	case isSignal:
		if max(p.asleep, p.cpu) >= maxBeforeSignal {
			return typedAhead, "the key is a signal, which is meant for a program at work"
		}
	case p.isStarting() && p.mayWait():
		if p.elapsed >= maxPace {
			return despiteStart, "limit: it has not finished starting"
		}
	case p.asleep >= p.maxAsleep:
		return typedAhead, "limit: it is asleep, and not waiting for its terminal"
	case p.cpu >= maxComputing && !p.isStarting():
		return typedAhead, "limit: it goes on computing"
	case p.elapsed >= maxPace:
		return typedAhead, "limit: it has not come to rest"
	}
	return held, ""
}
