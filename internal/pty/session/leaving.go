package session

import (
	"context"
	"errors"
	"syscall"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/state"
)

// Signal sends a signal to the terminal's foreground job, once that has started and has reacted
// to the last input. For waits, it counts as input.
func (s *Session) Signal(ctx context.Context, signal syscall.Signal) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	s.AwaitReaction(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reading.Err() != nil {
		return ErrEnded
	}
	s.markScreen()
	s.reports.mark()
	s.noteInput()
	return s.program.Signal(signal)
}

// Leftovers are what a program has changed in its terminal, and has not put back.
type Leftovers struct {
	// Modes and Settings name each thing, such as "a hidden cursor" and "echo".
	Modes, Settings []string
	// HasSettings is false where the system forgets them with the program, as macOS does.
	HasSettings bool
}

// AwaitLeaving waits until the program has ended or is stopped, and returns what it has left.
func (s *Session) AwaitLeaving(ctx context.Context) (Leftovers, error) {
	err := s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if !o.Writing && !o.Busy && o.IsWhole && s.program.IsSuspended() {
			return state.Over("it is stopped")
		}
		return state.NotYet("it has neither ended nor stopped")
	})
	if hasEnded := errors.Is(err, ErrEnded) && s.Condition().HasEnded; err != nil && !hasEnded {
		return Leftovers{}, err
	}
	// A shell that has taken over from a job has set the terminal for itself.
	hasShell := err == nil && s.program.IsShell() && s.program.Activity().Waiting != child.No
	s.mu.Lock()
	defer s.mu.Unlock()
	left := Leftovers{Modes: s.term.LeftOn(hasShell), HasSettings: true}
	if !hasShell {
		left.Settings, left.HasSettings = s.program.ChangedSettings()
	}
	return left, nil
}
