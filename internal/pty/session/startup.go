package session

import (
	"context"
	"errors"
	"time"

	"terminal-capture/internal/pty/state"
)

// SkipStart declares the program's start-up over, for a caller that has its own way to know.
func (s *Session) SkipStart() { s.keyboard.started.Store(true) }

// AwaitStart returns when the program has drawn and settled. Once it has, later calls return at once.
// Unlike input, it does not need the program to wait for its terminal.
func (s *Session) AwaitStart(ctx context.Context) error {
	if s.hasStarted() {
		return nil
	}
	var drawnFor time.Duration
	err := s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		hasDrawn := s.hasText()
		if hasDrawn {
			drawnFor += o.Step
		}
		return o.Started(hasDrawn, drawnFor)
	})
	if errors.Is(err, ErrEnded) {
		return nil
	}
	if err != nil {
		return err
	}
	s.noteWaitMet()
	return nil
}

func (s *Session) noteWaitMet() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waitMet = true
}

// noteTextMet is called, with mu held, when a wait for text has matched.
func (s *Session) noteTextMet() {
	s.waitMet = true
	s.reports.forgetReplaced()
}

// hasStarted reports whether start-up is over, or a wait that has been met shows that it is.
func (s *Session) hasStarted() bool {
	if s.keyboard.started.Load() {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waitMet
}
