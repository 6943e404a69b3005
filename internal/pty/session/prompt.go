package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// Cursor returns where the cursor is now.
func (s *Session) Cursor() state.Cursor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cursor()
}

// cursor is Cursor for a caller that holds mu.
func (s *Session) cursor() state.Cursor {
	if s.knownCursor == nil { // each key asks several times
		line, _, before := s.log.BeforeCursor(s.term.Screen())
		s.knownCursor = &state.Cursor{Line: line, Before: before}
	}
	return *s.knownCursor
}

// linesAbove is how many lines a snapshot has above the cursor's.
const linesAbove = 8

// snapshot puts an observation together with the screen. The caller holds mu.
func (s *Session) snapshot(o state.Observation) state.Snapshot {
	modes := s.term.Modes()
	shown := s.echoScreen()
	at := state.Snapshot{
		Observation:  o,
		Cursor:       shown.Cursor,
		Above:        s.linesFrom(shown.Line-linesAbove, shown.Line),
		Alternate:    shown.Alternate,
		CursorHidden: shown.CursorHidden,
		TakesPastes:  shown.TakesPastes,
		WantsKeys:    modes.AppCursor || modes.Mouse != 0,
		IsPiped:      s.isPiped,
		MayRelay:     o.Raw && s.mayRelay(o),
		IsAnswered:   s.echo.HasOnlyEchoed(shown),
		IsHandedOver: s.releasesAtEnter != nil && *s.releasesAtEnter != s.releases,
	}
	at.InputPrompt, at.IsTyping = s.echo.Prompt()
	return at
}

// echoScreen returns the screen as the echo tracker needs it. The caller holds mu.
func (s *Session) echoScreen() echo.Screen {
	shown, modes := s.term.Screen(), s.term.Modes()
	return echo.Screen{
		Cursor:       s.cursor(),
		Now:          time.Now(),
		Version:      s.frames.version,
		Updates:      s.frames.updates,
		Alternate:    shown.Alternate,
		CursorHidden: modes.CursorHidden,
		TakesPastes:  modes.BracketedPaste,
		IsOnLastRow:  shown.Cursor.Row == shown.Rows-1,
		Lines:        s.linesFrom,
		Text:         func() string { return s.visible().Text() },
		IsCropped: func() bool {
			return slices.ContainsFunc(shown.Lines, func(row screen.Line) bool {
				return !row.Wrapped && screen.Width(strings.TrimRightFunc(row.Text, screen.IsFiller)) >= shown.Cols-1
			})
		},
	}
}

// linesFrom returns the lines with the numbers [first, end), as far as they are kept. The caller holds mu.
func (s *Session) linesFrom(first, end int) (lines []string) {
	s.log.Page(first, match.View{Screen: s.term.Screen()}).Each(func(line match.Line) {
		if first <= line.Number && line.Number < end {
			lines = append(lines, line.Text)
		}
	})
	return lines
}

// AwaitPrompt returns when the program waits for input, with no alert open, where whyPrompt gives a reason. If it is
// still starting, that is over first. If it stays at a question instead, the error is a *Question.
//
// No output is taken in during a call of whyPrompt, which must not use the session.
func (s *Session) AwaitPrompt(ctx context.Context, whyPrompt func(state.Snapshot) (reason string)) (at state.Snapshot, err error) {
	s.awaitReplyInTurn()
	var question error
	err = s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		if v := s.mayBePrompting(o); !v.IsOver {
			return v
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.frames.version != o.Version || o.Writing {
			return state.NotYet("it is drawing")
		}
		if s.alerts.raiseBeforeInput(s) {
			return state.NotYet("a rule is being carried out")
		}
		at = s.snapshot(o)
		if reason := whyPrompt(at); reason != "" {
			return state.Over(reason)
		}
		if question = at.Unanswered(); question != nil {
			return state.Over("it waits at a question")
		}
		return state.NotYet("it waits for input, but not at its prompt")
	})
	if err == nil {
		s.SkipStart()
	}
	return at, cmp.Or(err, question)
}

// mayBePrompting decides whether the screen is worth a look.
func (s *Session) mayBePrompting(o state.Observation) state.Verdict {
	isStarting := !s.keyboard.started.Load() && o.Silent < state.MaxBusy
	switch {
	case !o.AwaitsInput():
		return state.NotYet(o.WhyNotWaiting())
	case o.Report.State == screen.Working:
		return state.NotYet("it reports that it is at work")
	case isStarting && o.Idle < o.StartDelay(s.hasText()):
		return state.NotYet("it may still be starting")
	}
	return state.Over("it waits for input")
}
