package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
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
	if s.knownCursor == nil { // each key asks several times
		line, _, before := s.log.BeforeCursor(s.term.Screen())
		s.knownCursor = &Cursor{Line: line, Before: before}
	}
	return *s.knownCursor
}

// linesAbove is how many lines a Standing has above the cursor's.
const linesAbove = 8

// A Standing is how a program stands that may be waiting for input.
type Standing struct {
	Cursor
	child.Discipline
	// Above has the last lines above the cursor's, in order.
	Above []string
	// TakesPastes means that bracketed paste is on.
	TakesPastes bool
	// MayRelay means that it may be passing on another terminal, as ssh -t does.
	MayRelay bool
	// IsSeen means that the system shows it to wait for its terminal, and it is no relay.
	IsSeen bool
	// OnlyReads means that, and that nothing but input can wake it.
	OnlyReads bool
	// IsAnswered means that the last input was Enter, and nothing but its echo has come since.
	IsAnswered bool
	// Calm is for how long it has not read, computed or written.
	Calm time.Duration
}

// standing puts an observation together with the screen. The caller holds mu.
func (s *Session) standing(o observation) Standing {
	at := Standing{Cursor: s.cursor(), Discipline: o.Discipline, Calm: o.calm, TakesPastes: s.term.Modes().BracketedPaste}
	at.MayRelay = o.Raw && s.mayRelay(o)
	at.IsSeen = o.Waiting == child.Yes && !at.MayRelay
	at.OnlyReads = at.IsSeen && o.OnlyReads
	at.Above = s.linesFrom(at.Line-linesAbove, at.Line)
	if enter := s.receipt.lastEnter; enter != nil && enter.line == at.Line {
		entry := &s.receipt.entry
		back, hasPrompt := strings.CutPrefix(at.Before, entry.prompt)
		isEchoing := hasPrompt && back != "" && strings.HasPrefix(entry.typed, back)
		at.IsAnswered = enter.version == s.frames.version || isEchoing
	}
	return at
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
func (s *Session) AwaitPrompt(ctx context.Context, whyPrompt func(Standing) (reason string)) (at Standing, err error) {
	s.awaitReplyInTurn()
	var question error
	err = s.await(ctx, wakeOnOutput, func(o observation) verdict {
		if v := s.mayBePrompting(o); !v.isOver {
			return v
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.frames.version != o.version || o.writing {
			return notYet("it is drawing")
		}
		if s.alerts.raiseBeforeInput(s) {
			return notYet("a rule is being carried out")
		}
		at = s.standing(o)
		if reason := whyPrompt(at); reason != "" {
			return over(reason)
		}
		if question = s.question(o, at); question != nil {
			return over("it waits at a question")
		}
		return notYet("it waits for input, but not at its prompt")
	})
	if err == nil {
		s.SkipStart()
	}
	return at, cmp.Or(err, question)
}

// mayBePrompting decides whether the screen is worth a look.
func (s *Session) mayBePrompting(o observation) verdict {
	isStarting := !s.keyboard.started.Load() && o.silent < maxRestless
	switch {
	case !o.awaitsInput():
		return notYet(whyNotAtRest(o))
	case o.report.State == screen.Working:
		return notYet("it reports that it is at work")
	case isStarting && o.calm < calmAtStart(o, s.hasText()):
		return notYet("it may still be starting")
	}
	return over("it waits for input")
}
