package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/term"
)

// A keyboard is what pacing remembers from one stroke to the next.
type keyboard struct {
	turn    lock        // held for one Send
	started atomic.Bool // start-up is over

	typing // it belongs to the holder of turn
}

// typing is what is known of the strokes that have gone.
type typing struct {
	last sentStroke
	// unechoed means that the stroke before the last was text, and drew nothing, as at a password prompt.
	unechoed bool
	// Each of these means that a limit has been reached, and that the program has not been seen at rest since.
	typingAhead bool // it does not wait for its terminal
	restless    bool // it does, but goes on computing or drawing
	// repaintsBefore is the terminal's count before the text that is being typed.
	repaintsBefore int
	// textCPU is what the program has used while the keys of that text were held back.
	textCPU time.Duration
}

// record notes a stroke as it goes. It is sent as data. hasDrawn and repaints describe the screen before it.
func (k *keyboard) record(st stroke, data string, hasDrawn bool, repaints int) {
	k.unechoed = k.last.isText() && !hasDrawn
	if st.first {
		k.repaintsBefore = repaints
	}
	k.last = sentStroke{stroke: st, isEscape: strings.HasSuffix(data, escape)}
}

// submitsText reports whether next is the Enter that follows a text.
func (t typing) submitsText(next stroke) bool { return t.last.isText() && next.submits() }

// A stroke is one write: a key, a click, a paste, or a part of a text.
type stroke struct {
	Input
	first      bool             // of its input
	part       string           // of the input's text
	discipline child.Discipline // as it was last seen
	// isHurried means that it goes on the strength of the echo, and so must come back too.
	isHurried bool
	// findsIdle means that the program is seen to have done all that it will about the strokes before.
	findsIdle bool
}

// A sentStroke is a stroke that has gone.
type sentStroke struct {
	stroke
	isEscape bool
}

// String says what the stroke is, for a trace.
func (st stroke) String() string {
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

// isText reports whether the stroke is typed or pasted text, other than Enter.
func (st stroke) isText() bool { return st.part != "" && !st.submits() }

// forTracker describes the stroke to the echo tracker.
func (st stroke) forTracker() echo.Write {
	w := echo.Write{
		Text:      st.part,
		IsFirst:   st.first,
		IsEnter:   st.isSubmission(),
		IsBatched: st.isHurried,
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

// moves reports whether the stroke is a key that moves a cursor or a selection.
func (st stroke) moves() bool {
	names := []string{"Up", "Down", "Left", "Right", "PageUp", "PageDown", "Backspace"}
	return st.kind == pressed && slices.Contains(names, st.key.String())
}

// submits reports whether the stroke is Enter.
func (st stroke) submits() bool {
	if st.kind == pressed {
		return st.key == keys.Enter
	}
	isLineEnd := st.part == "\r" || st.part == "\n"
	return st.kind == typed && isLineEnd
}

// isSubmission reports whether the stroke is Enter, or a text that has it.
func (st stroke) isSubmission() bool {
	return st.submits() || st.kind == typed && strings.ContainsAny(st.part, "\r\n")
}

// signals reports whether the stroke is Ctrl+C, Ctrl+Z or Ctrl+\.
func (st stroke) signals() bool {
	sent := st.part
	if st.kind == pressed {
		sent = st.key.Encode(term.Modes{})
	}
	return len(sent) == 1 && strings.ContainsAny(sent, "\x03\x1a\x1c")
}

// interrupts reports whether the stroke is one that stops a program's work: a signal, or the Escape key.
func (st stroke) interrupts() bool {
	if st.signals() {
		return true
	}
	return st.kind == pressed && st.key.Encode(term.Modes{}) == escape
}
