package live

import (
	"context"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// Checkpoint makes everything that has been drawn and reported old. The first write of each input calls it.
func (s Screen) Checkpoint() {
	s.t.checkpointScreen()
	s.t.reports.checkpoint()
}

// checkpointScreen makes everything that has been drawn old. The caller holds mu.
func (t *Terminal) checkpointScreen() {
	t.beforeInput = new(t.term.Screen())
	t.log.Mark(*t.beforeInput)
	t.term.Mark()
}

// BeforeInput returns the screen at the last checkpoint, or nil.
func (s Screen) BeforeInput() *screen.Screen { return s.t.beforeInput }

// NoteWrite records input that is about to be written, for the echo tracker and for the waits that follow.
func (s Screen) NoteWrite(w echo.Write) {
	s.t.echo.Note(w, s.ForEcho())
	s.t.writes++
	s.t.releasesAtEnter = nil
	if w.IsEnter {
		s.t.releasesAtEnter = new(s.t.releases)
		s.t.triggers.question = nil
	}
	s.NoteEvent()
}

// NoteEvent records a key, a resize or a signal that the program has yet to react to.
func (s Screen) NoteEvent() {
	s.t.lastInput = state.LastInput{At: time.Now(), Version: s.Version()}
	s.t.hasReacted = false
}

// Writes counts the writes of input.
func (s Screen) Writes() int { return s.t.writes }

// LastInput describes the last key, resize or signal.
func (s Screen) LastInput() state.LastInput { return s.t.lastInput }

// HasReacted reports whether NoteReaction has been called for the last input.
func (s Screen) HasReacted() bool { return s.t.hasReacted }

// NoteReaction records that the program has finished reacting to an input.
func (s Screen) NoteReaction(to state.LastInput) { s.t.hasReacted = s.t.lastInput == to }

// NoteStart records that a wait has shown the program's start-up to be over.
func (s Screen) NoteStart() { s.t.waitMatched = true }

// NoteMatch records that a wait for text has matched. Later waits then ignore titles and statuses that were replaced before the match.
func (s Screen) NoteMatch() {
	s.NoteStart()
	s.t.reports.forgetReplaced()
}

// HasStarted reports whether the program's start-up is over.
func (s Screen) HasStarted() bool { return s.t.waitMatched || s.t.IsStartSkipped() }

// AwaitOutput waits for output, until at most state.MinPoll after the last input. That saves a poll that would be too early.
func (t *Terminal) AwaitOutput() {
	t.mu.Lock()
	last := t.lastInput
	output := t.frames.onOutput.next()
	hasAnswered := t.frames.version != last.Version
	t.mu.Unlock()
	if rest := time.Until(last.At.Add(state.MinPoll)); rest > 0 && !hasAnswered {
		select {
		case <-output:
		case <-time.After(rest):
		}
	}
}

// ShareOf returns limit, or half of the time until the deadline of ctx if that is less.
func ShareOf(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(limit, time.Until(deadline)/2)
	}
	return limit
}
