package session

import (
	"context"

	"terminal-capture/internal/pty/match"
)

// A Cursor is where the program has left the cursor.
type Cursor struct {
	// Line is the number of its line, and Before is that line's text up to it, with its tabs.
	Line   int
	Before string
}

// Cursor returns where the cursor is now.
func (s *Session) Cursor() Cursor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cursor()
}

// cursor is Cursor for a caller that holds mu.
func (s *Session) cursor() Cursor {
	line, _, before := s.log.BeforeCursor(s.term.Screen())
	return Cursor{Line: line, Before: before}
}

// AwaitPrompt returns when the program waits for input, with no alert open, and
// the cursor where isPrompt wants it. If it is still starting, that is over first.
func (s *Session) AwaitPrompt(ctx context.Context, isPrompt func(Cursor) bool) (at Cursor, err error) {
	if s.keyboard.turn.tryAcquire() { // or else a rule is typing
		s.awaitEcho()
		s.keyboard.turn.release()
	}
	err = s.await(ctx, wakeOnOutput, func(o observation) verdict {
		if !o.awaitsInput() {
			return notYet(whyNotAtRest(o))
		}
		if isStarting := !s.keyboard.started.Load() && o.calm < calmAtStart(o, s.hasText()); isStarting {
			return notYet("it may still be starting")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.frames.version != o.version {
			return notYet("it is drawing")
		}
		if s.alerts.raiseBeforeInput(s) {
			return notYet("a rule is being carried out")
		}
		at = s.cursor()
		if !isPrompt(at) {
			return notYet("it waits for input, but not at its prompt")
		}
		return over("it waits at its prompt")
	})
	if err == nil {
		s.SkipStart()
	}
	return at, err
}

// Lines passes the lines that are on the screen to take, as Options.Finished gets those that leave it.
func (s *Session) Lines(take func(match.Line)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visible().Each(take)
}
