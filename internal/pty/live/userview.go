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
	// IsLaidOut means that the cursor is not at the end of a line of dialogue, but somewhere in a form or a full-screen program.
	IsLaidOut bool
	// Text is that of the screen, with wrapped rows joined.
	Text string
	// DrewAfter is how long after the last input the program has last written, if it has.
	DrewAfter time.Duration

	// HoldsSecret reports whether a text has a secret that a step or a rule types, or a piece of one.
	HoldsSecret func(text string) bool

	// These two functions are valid until the next input.

	// IsNew reports whether a text would match as new text, given that the program waits for input.
	IsNew func(text string) bool
	// LineText returns the line with a number, if that is kept.
	LineText func(number int) string
}

// UserView returns what the user sees now.
func (t *Terminal) UserView() UserView {
	discipline := t.program.Discipline()
	t.mu.Lock()
	defer t.mu.Unlock()
	shown, page := t.term.Screen(), Screen{t}.Visible()
	_, _, isAtEnd := page.Cursor()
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
	masked, isSafe := t.secrets.Screen("\n" + text) // which is no top row
	return !isSafe || masked != "\n"+text
}

func (t *Terminal) lineText(number int) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(Screen{t}.Lines(number, number+1), "")
}
