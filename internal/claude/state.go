package claude

import (
	"slices"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/row"
)

// presentState says how the exchange at the end of the screen stands.
func (e *exchange) presentState(screen *layout.Screen, hintSeen bool) State {
	switch {
	case e.isSpinning() && screen.SpinsAfterError && e.hasFailed() && e.fault.IsAPIError():
		return Error
	case screen.Busy || e.isSpinning():
		return Working
	}
	if state, ok := e.statedEnd(); ok {
		return state
	}
	isRetrying := e.fault != nil
	lacksLastMessage := screen.IdlesEarly && (!e.final || e.lastBlock().MayResumeTurn())
	if e.awaitsAnswer() || isRetrying || lacksLastMessage || !screen.Idle(hintSeen) {
		return Working
	}
	return Complete
}

// pastState says how an exchange ended that has something after it.
func (e *exchange) pastState(screen *layout.Screen) State {
	if state, ok := e.statedEnd(); ok {
		return state
	}
	if e.awaitsAnswer() || screen.EndsTurns && !e.final {
		return Interrupted
	}
	return Complete
}

// statedEnd returns the state that the exchange's own blocks give it, if they give one.
func (e *exchange) statedEnd() (State, bool) {
	switch {
	case e.hasUnknownTail():
		return Unknown, true
	case e.lastBlock().IsInterruption():
		return Interrupted, true
	case e.hasFailed():
		return Error, true
	}
	return Complete, e.closed
}

func (e *exchange) hasFailed() bool { return e.fault != nil && !e.fault.IsRetry() }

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
func (e *exchange) awaitsAnswer() bool { return e.last == layout.Prompt || e.last == layout.TaskEnd }

// awaitsCall reports whether the last thing in the exchange is a call with no result:
//
//	● Bash(touch new.txt)
//	  ⎿  Waiting…
func (e *exchange) awaitsCall() bool {
	return e.state == Working && !e.closed && (e.last == layout.Call || e.last == layout.Summary)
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
	case box.HidesHints && !box.CountsTasks && !e.closed:
		return e.openTasks() > 0
	}
	return box.CountsTasks
}

// openTasks counts the background commands that were started and are not said to have ended.
func (e *exchange) openTasks() (n int) {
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

// followsTask reports whether the last message is Claude's reply to the end of background work.
func (e *exchange) followsTask() bool {
	task := row.LastIndex(e.blocks, func(b layout.Block) bool { return b.Kind == layout.TaskEnd })
	end := row.LastIndex(e.blocks[:len(e.blocks)-1], func(b layout.Block) bool { return b.Kind == layout.End })
	return task > end
}

// ending returns the last turn as text, by which the exchange is known again on another screen.
func (e *exchange) ending() string {
	if len(e.turns) == 0 {
		return "\n"
	}
	last := e.turns[len(e.turns)-1]
	return last.Name + "\n" + last.Text
}
