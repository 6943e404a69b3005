// Package wait has the waits, as functions over a live terminal.
//
// A wait for text checks each complete frame (text.go). A wait that depends on what the program is doing
// polls, and asks package state for the decision: start-up and reaction (this file), silence and the end of
// a turn (idle.go), a prompt or a question (prompt.go), a status or a title (status.go), and a whole screen (screen.go).
//
// A wait returns when it is satisfied, or when its context ends. If the program exits first, a wait that
// needs the program returns live.ErrEnded; a wait for start-up, a reaction or a stable screen is then satisfied.
package wait

import (
	"context"
	"errors"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// Start returns when the program has drawn and become idle. After that, later calls return at once. Unlike input,
// Start does not need the program to wait for its terminal.
func Start(ctx context.Context, t *live.Terminal) error {
	if live.Get(t, live.Screen.HasStarted) {
		return nil
	}
	var drawnFor time.Duration
	err := t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		hasDrawn := live.Get(t, live.Screen.HasText)
		if hasDrawn {
			drawnFor += o.Step
		}
		return o.Started(hasDrawn, drawnFor)
	})
	if err == nil {
		t.With(live.Screen.NoteStart)
	}
	return unlessEnded(err)
}

// Reaction returns when the program has read the last input or has been resized, and has drawn the result. The program need
// not be waiting for more. If the program or ctx ends first, Reaction returns, and the caller's next step reports the error.
func Reaction(ctx context.Context, t *live.Terminal) {
	if live.Get(t, func(s live.Screen) bool { return s.HasReacted() || time.Since(s.LastInput().At) > state.MaxReaction }) {
		return
	}
	limit := live.ShareOf(ctx, state.MaxReaction)
	_ = t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		v := o.Reacted(0)
		staysBusy := o.MayWait() && !o.Unread && o.Elapsed >= state.MaxBusy
		switch {
		case v.IsOver:
			t.With(func(s live.Screen) { s.NoteReaction(o.Input) })
		case staysBusy || o.Elapsed >= limit:
			return state.Over("limit: the program has not finished reacting to the last input")
		}
		return v
	})
}

// Settled is Start and then Reaction.
func Settled(ctx context.Context, t *live.Terminal) error {
	if err := Start(ctx, t); err != nil {
		return err
	}
	Reaction(ctx, t)
	return nil
}

// Leftovers are what a program has changed in its terminal, and has not restored.
type Leftovers struct {
	// Modes and Settings name each thing, such as "a hidden cursor" and "echo".
	Modes, Settings []string
	// HasSettings is false if the system resets the settings when the program exits, as macOS does.
	HasSettings bool
}

// Leaving waits until the program has exited or is suspended, and returns what it has not restored.
func Leaving(ctx context.Context, t *live.Terminal) (Leftovers, error) {
	program := t.Program()
	err := t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if !o.Writing && !o.Busy && o.IsWhole && program.IsSuspended() {
			return state.Over("the program is stopped")
		}
		return state.NotYet("the program has neither ended nor stopped")
	})
	if hasEnded := errors.Is(err, live.ErrEnded) && t.Condition().HasEnded; err != nil && !hasEnded {
		return Leftovers{}, err
	}
	// A shell that has taken over from a job has applied its own terminal settings.
	hasShell := err == nil && program.IsShell() && program.Activity().Waiting != child.No
	left := Leftovers{HasSettings: true}
	t.With(func(s live.Screen) { left.Modes = s.LeftOn(hasShell) })
	if !hasShell {
		left.Settings, left.HasSettings = program.ChangedSettings()
	}
	return left, nil
}

// watch is Terminal.Watch with reasons for the trace: missing while it waits, and found when it succeeds.
func watch(ctx context.Context, t *live.Terminal, missing, found string, check live.Check) error {
	live.Note(ctx, state.NotYet(missing))
	err := t.Watch(ctx, check)
	if err == nil {
		live.Note(ctx, state.Over(found))
	}
	return err
}

// unlessEnded drops live.ErrEnded, for a wait that the program's exit also satisfies.
func unlessEnded(err error) error {
	if errors.Is(err, live.ErrEnded) {
		return nil
	}
	return err
}
