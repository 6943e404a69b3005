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
	first      bool             // of its input
	part       string           // of the input's text
	discipline child.Discipline // as it was last seen
	// isBatched means that it goes on the strength of the echo, and so must come back too.
	isBatched bool
	// findsIdle means that the program is seen to have done all that it will about the chunks before.
	findsIdle bool
}

// A sentChunk is a chunk that has gone.
type sentChunk struct {
	chunk
	isEscape bool
}

// String says what the chunk is, for a trace.
func (st chunk) String() string {
	const shown = 60
	switch {
	case st.secret:
		return "a secret"
	case st.kind == pressed:
		return st.key.String()
	case st.kind == clicked && st.target != nil:
		return "mouse on the text"
	case st.kind == clicked:
		return fmt.Sprintf("mouse at %d,%d", st.at.Row, st.at.Col)
	case utf8.RuneCountInString(st.part) > shown:
		return fmt.Sprintf("%d bytes", len(st.part))
	}
	return strconv.Quote(st.part)
}

// isText reports whether the chunk is typed or pasted text, other than Enter.
func (st chunk) isText() bool { return st.part != "" && !st.submits() }

// forTracker describes the chunk to the echo tracker.
func (st chunk) forTracker() echo.Write {
	w := echo.Write{
		Text:      st.part,
		IsFirst:   st.first,
		IsEnter:   st.isSubmission(),
		IsBatched: st.isBatched,
		IsSecret:  st.secret,
		Raw:       st.discipline.Raw,
		Echo:      st.discipline.Echo,
		IsIdle:    st.findsIdle,
	}
	if st.kind == typed {
		w.Text = strings.TrimRight(w.Text, "\r\n")
	}
	isKey := func(r rune) bool {
		return unicode.IsControl(r) && (st.kind == typed && w.Text == string(r) || !unicode.IsSpace(r))
	}
	if strings.ContainsFunc(w.Text, isKey) { // such as Tab, Ctrl+U or an escape sequence, whose effect on the line is not known
		w.Text = ""
	}
	return w
}

// moves reports whether the chunk is a key that moves a cursor or a selection.
func (st chunk) moves() bool {
	names := []string{"Up", "Down", "Left", "Right", "PageUp", "PageDown", "Backspace"}
	return st.kind == pressed && slices.Contains(names, st.key.String())
}

// submits reports whether the chunk is Enter.
func (st chunk) submits() bool {
	if st.kind == pressed {
		return st.key == keys.Enter
	}
	isLineEnd := st.part == "\r" || st.part == "\n"
	return st.kind == typed && isLineEnd
}

// isSubmission reports whether the chunk is Enter, or a text that has it.
func (st chunk) isSubmission() bool {
	return st.submits() || st.kind == typed && strings.ContainsAny(st.part, "\r\n")
}

// signals reports whether the chunk is Ctrl+C, Ctrl+Z or Ctrl+\.
func (st chunk) signals() bool {
	sent := st.part
	if st.kind == pressed {
		sent = st.key.Encode(term.Modes{})
	}
	return len(sent) == 1 && strings.ContainsAny(sent, "\x03\x1a\x1c")
}

// interrupts reports whether the chunk is one that stops a program's work: a signal, or the Escape key.
func (st chunk) interrupts() bool {
	if st.signals() {
		return true
	}
	return st.kind == pressed && st.key.Encode(term.Modes{}) == escape
}
