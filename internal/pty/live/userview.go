package live

import (
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/term"
)

// A UserView is what the user sees when pressing a key, for the script recorder.
type UserView struct {
	state.Cursor
	child.Discipline
	Modes term.Modes
	// IsLaidOut means that the cursor is somewhere in a form or a full-screen program, and not at the end of a line.
	IsLaidOut bool
	// Text is the screen's text, with wrapped rows joined.
	Text string
	// DrewAfter is the time from the last input to the latest output, or 0 if no output has followed the input.
	DrewAfter time.Duration

	// HoldsSecret reports whether a text contains all or part of a secret that a step or a rule types.
	HoldsSecret func(text string) bool

	// These two functions are valid until the next input.

	// IsNew reports whether a text would match as new text, given that the program waits for input.
	IsNew func(text string) bool
	// LineText returns the line with a number, or "" if the line has been dropped from the log.
	LineText func(number int) string
}

// UserView returns what the user sees now.
func (t *Terminal) UserView() UserView {
	discipline := t.program.Discipline()
	t.mu.Lock()
	defer t.mu.Unlock()
	shown, page := t.term.Screen(), Screen{t}.Visible()
	_, isAtEnd := page.Cursor()
	now := UserView{
		Cursor:      Screen{t}.Cursor(),
		Discipline:  discipline,
		IsLaidOut:   shown.Alternate || !isAtEnd,
		Modes:       t.term.Modes(),
		Text:        page.Text(),
		HoldsSecret: t.holdsSecret,
		IsNew:       t.isNew,
		LineText:    t.lineText,
	}
	if t.beforeInput != nil {
		now.DrewAfter = max(t.frames.lastOutput.Sub(t.lastInput.At), 0)
	}
	return now
}

func (t *Terminal) isNew(text string) bool {
	pattern, err := match.Literal(text)
	if err != nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	_, verdict := t.log.SearchNew(pattern).Next(Screen{t}.View())
	return verdict != match.NotNew
}

func (t *Terminal) holdsSecret(text string) bool {
	masked, isSafe := t.secrets.Screen("\n" + text) // without the newline, text would count as the screen's top row
	return !isSafe || masked != "\n"+text
}

func (t *Terminal) lineText(number int) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(Screen{t}.Lines(number, number+1), "")
}
