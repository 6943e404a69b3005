package session

import (
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/term"
)

// A Moment is what a person has before them as they press a key.
type Moment struct {
	state.Cursor
	child.Discipline
	Modes term.Modes
	// IsLaidOut means that the cursor is not at the end of a line of dialogue, but somewhere in a form or a full-screen program.
	IsLaidOut bool
	// Text is that of the screen, with wrapped rows joined.
	Text string
	// DrewAfter is how long after the last input the program has last written, if it has.
	DrewAfter time.Duration

	// HoldsSecret reports whether a text has a secret that a step or a rule types, or a piece of one.
	HoldsSecret func(text string) bool

	// These two hold until the next input.

	// IsNew reports whether a text would meet WaitNew, given that the program waits for input.
	IsNew func(text string) bool
	// LineText returns the line with a number, if that is kept.
	LineText func(number int) string
}

// Moment returns the present one.
func (s *Session) Moment() Moment {
	discipline := s.program.Discipline()
	s.mu.Lock()
	defer s.mu.Unlock()
	shown, page := s.term.Screen(), s.visible()
	_, _, isAtEnd := page.Cursor()
	now := Moment{
		Cursor:      s.cursor(),
		Discipline:  discipline,
		IsLaidOut:   shown.Alternate || !isAtEnd,
		Modes:       s.term.Modes(),
		Text:        page.Text(),
		HoldsSecret: s.holdsSecret,
		IsNew:       s.isNew,
		LineText:    s.lineText,
	}
	if s.beforeInput != nil {
		now.DrewAfter = max(s.frames.lastOutput.Sub(s.beforeInput.at), 0)
	}
	return now
}

func (s *Session) isNew(text string) bool {
	pattern, err := match.Literal(text)
	if err != nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, verdict := s.log.SearchNew(pattern).Next(s.view())
	return verdict != match.NotNew
}

func (s *Session) holdsSecret(text string) bool {
	masked, isSafe := s.secrets.Screen("\n" + text) // which is no top row
	return !isSafe || masked != "\n"+text
}

func (s *Session) lineText(number int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.linesFrom(number, number+1), "")
}
