package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/term"
)

// A chunk is one write: a key, a click, a paste, or a part of a text.
type chunk struct {
	Input
	first      bool             // the first chunk of its input
	part       string           // the chunk's part of the input's text
	discipline child.Discipline // at the last poll
	// isBatched means that several keys are sent together because earlier keys were echoed. They must be echoed too.
	isBatched bool
	// findsIdle means that the program was seen to have finished with all earlier chunks.
	findsIdle bool
}

type sentChunk struct {
	chunk
	isEscape bool
}

// String describes the chunk for a trace.
func (c chunk) String() string {
	const shown = 60
	switch {
	case c.secret:
		return "a secret"
	case c.kind == pressed:
		return c.key.String()
	case c.kind == clicked && c.target != nil:
		return "mouse on the text"
	case c.kind == clicked:
		return fmt.Sprintf("mouse at %d,%d", c.at.Row, c.at.Col)
	case utf8.RuneCountInString(c.part) > shown:
		return fmt.Sprintf("%d bytes", len(c.part))
	}
	return strconv.Quote(c.part)
}

// isText reports whether the chunk is typed or pasted text, other than Enter.
func (c chunk) isText() bool { return c.part != "" && !c.submits() }

// forTracker describes the chunk to the echo tracker.
func (c chunk) forTracker() echo.Write {
	w := echo.Write{
		Text:      c.part,
		IsFirst:   c.first,
		IsEnter:   c.isSubmission(),
		IsBatched: c.isBatched,
		IsSecret:  c.secret,
		Raw:       c.discipline.Raw,
		Echo:      c.discipline.Echo,
		IsIdle:    c.findsIdle,
	}
	if c.kind == typed {
		w.Text = strings.TrimRight(w.Text, "\r\n")
	}
	isKey := func(r rune) bool {
		return unicode.IsControl(r) && (c.kind == typed && w.Text == string(r) || !unicode.IsSpace(r))
	}
	if strings.ContainsFunc(w.Text, isKey) { // such as Tab, Ctrl+U or an escape sequence, whose effect on the line is not known
		w.Text = ""
	}
	return w
}

// moves reports whether the chunk is a key that moves a cursor or a selection.
func (c chunk) moves() bool {
	names := []string{"Up", "Down", "Left", "Right", "PageUp", "PageDown", "Backspace"}
	return c.kind == pressed && slices.Contains(names, c.key.String())
}

// submits reports whether the chunk is Enter.
func (c chunk) submits() bool {
	if c.kind == pressed {
		return c.key == keys.Enter
	}
	isLineEnd := c.part == "\r" || c.part == "\n"
	return c.kind == typed && isLineEnd
}

// isSubmission reports whether the chunk is Enter, or typed text that contains a line end.
func (c chunk) isSubmission() bool {
	return c.submits() || c.kind == typed && strings.ContainsAny(c.part, "\r\n")
}

// signals reports whether the chunk is Ctrl+C, Ctrl+Z or Ctrl+\.
func (c chunk) signals() bool {
	sent := c.part
	if c.kind == pressed {
		sent = c.key.Encode(term.Modes{})
	}
	return len(sent) == 1 && strings.ContainsAny(sent, "\x03\x1a\x1c")
}

// interrupts reports whether the chunk is a key that stops a program's work: a signal key, or Escape.
func (c chunk) interrupts() bool {
	if c.signals() {
		return true
	}
	return c.kind == pressed && c.key.Encode(term.Modes{}) == escape
}
