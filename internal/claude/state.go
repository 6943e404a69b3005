package claude

import (
	"slices"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/row"
)

// presentState says how the exchange at the end of the screen stands.
func (e *exchange) presentState(screen *layout.Screen, busyHintSeen bool) State {
	switch {
	case e.spinsAfterError(screen):
		return Error
	case screen.Busy || e.isSpinning():
		return Working
	}
	if state, ok := e.explicitState(); ok {
		return state
	}
	// With no end line, only an idle box shows that the turn is over.
	isRetrying := e.failure != nil
	expectsMore := e.awaitsAnswer() || isRetrying || e.awaitsLastMessage(screen)
	if expectsMore || !screen.Idle(busyHintSeen) {
		return Working
	}
	return Complete
}

// spinsAfterError reports whether the spinner has stayed after a request failed for good:
//
//	> What is the answer?
//	  ⎿  API Error: 400
//
//	✻ Percolating… (esc to interrupt)
func (e *exchange) spinsAfterError(screen *layout.Screen) bool {
	if !screen.SpinsAfterError || !e.hasFailed() {
		return false
	}
	return e.failure.IsAPIError() && e.isSpinning()
}

// awaitsLastMessage reports whether Claude has more to say, on a release whose
// box is idle before that is drawn:
//
//	● Bash(ls)
//	  ⎿  notes.txt
//
//	────────
//	❯
//	────────
//	  ? for shortcuts
func (e *exchange) awaitsLastMessage(screen *layout.Screen) bool {
	if !screen.IdlesEarly {
		return false
	}
	return !e.endsWithMessage || e.lastBlock().MayResumeTurn()
}

// pastState says how an exchange ended that has something after it.
func (e *exchange) pastState(screen *layout.Screen) State {
	if state, ok := e.explicitState(); ok {
		return state
	}
	wasCutShort := screen.EndsTurns && !e.endsWithMessage
	if e.awaitsAnswer() || wasCutShort {
		return Interrupted
	}
	return Complete
}

// explicitState returns the state that the exchange's own blocks give it, if they give one.
func (e *exchange) explicitState() (State, bool) {
	switch {
	case e.hasUnknownTail():
		return Unknown, true
	case e.lastBlock().IsInterruption():
		return Interrupted, true
	case e.hasFailed():
		return Error, true
	case e.hasEndLine:
		return Complete, true
	}
	return "", false
}

// hasFailed reports whether the exchange ends with an error that is not being retried.
func (e *exchange) hasFailed() bool { return e.failure != nil && !e.failure.IsRetry() }

// tail returns the blocks after the last prompt, call or answer.
func (e *exchange) tail() []layout.Block {
	at := row.LastIndex(e.blocks, func(b layout.Block) bool {
		return b.Kind == layout.Prompt || b.Kind == layout.Call || b.Kind == layout.Answer
	})
	return e.blocks[at+1:]
}

// hasUnknownTail reports whether a block that is not recognised follows the last answer:
//
//	● Because.
//
//	◆ Something new
func (e *exchange) hasUnknownTail() bool {
	return slices.ContainsFunc(e.tail(), func(b layout.Block) bool { return b.Kind == layout.Unrecognised })
}

// isSpinning reports whether the exchange ends with a sign of work:
//
//	❯ Why?
//
//	✻ Wibbling…
func (e *exchange) isSpinning() bool {
	last := e.lastBlock().Kind
	return last == layout.Status || last == layout.Thinking || slices.ContainsFunc(e.tail(), layout.Block.IsSpinner)
}

// awaitsAnswer reports whether nothing has been drawn yet after the prompt, or
// after the notice that background work has ended:
//
//	❯ Why?
//
//	────────
//	❯
func (e *exchange) awaitsAnswer() bool {
	return e.lastStep == layout.Prompt || e.lastStep == layout.TaskEnd
}

// awaitsCall reports whether the last thing in the exchange is a call with no result:
//
//	● Bash(touch new.txt)
//	  ⎿  Waiting…
func (e *exchange) awaitsCall() bool {
	return e.state == Working && !e.hasEndLine && e.endsWithCall()
}

// hasWorkLeft reports whether a background shell or agent is running. Claude will speak again when it ends.
//
//	✻ Brewed for 0s · 1 shell still running
//	────────
//	❯
//	────────
//	  ⏵⏵ accept edits on · 1 shell
func (e *exchange) hasWorkLeft(screen *layout.Screen) bool {
	box := screen.Box
	switch {
	case e.lastBlock().LeavesWork():
		return true
	case box == nil:
		return false
	case box.HidesHints && !box.CountsTasks && !e.hasEndLine: // neither the footer nor an end line tells
		return e.openTasks() > 0
	}
	return box.CountsTasks
}

// awaitTasks puts a complete exchange back to work, until its background work has ended.
func (e *exchange) awaitTasks() {
	e.state = Working
	e.awaitsTasks = true
}

// openTasks counts the background commands that were started and are not said to have ended.
func (e *exchange) openTasks() int {
	n := 0
	for _, b := range e.blocks {
		switch {
		case b.StartsTask():
			n++
		case b.Kind == layout.TaskEnd:
			n--
		}
	}
	return n
}

// followsTask reports whether the last message is Claude's reply to the end of background work:
//
//	✻ Baked for 1s · 1 shell still running
//
//	● Background command "Build" completed (exit code 0)
//
//	● Built.
//
//	✻ Baked for 1s
func (e *exchange) followsTask() bool {
	task := row.LastIndex(e.blocks, func(b layout.Block) bool { return b.Kind == layout.TaskEnd })
	end := row.LastIndex(e.blocks[:len(e.blocks)-1], func(b layout.Block) bool { return b.Kind == layout.End })
	return task > end
}

// lastTurnKey returns the last turn as text, by which the exchange is known again on another screen.
func (e *exchange) lastTurnKey() string {
	if len(e.turns) == 0 {
		return "\n"
	}
	last := e.lastTurn()
	return last.Name + "\n" + last.Text
}
