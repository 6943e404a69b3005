package session

import (
	"slices"
	"strings"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

// maxEchoLines bounds the lines of one paste that are noted.
const maxEchoLines = 256

// An entry is the part of the receipt that tells the echo of our own input from the
// program's output. The caller of its methods holds the session's mu.
type entry struct {
	typed   string // the latest text that has been typed or pasted
	prompt  string // what stood before the cursor as it began
	isAhead bool   // the cursor had yet to leave the line of the last Enter
	entered bool   // a key, a click or a typed line end has followed it
	lines   []int  // the numbers of the lines in which it is echoed

	// returned is the end of what the program has written since, if isChecked and until it is entered; see AwaitEcho.
	returned  []byte
	isChecked bool
}

// LongestEcho returns how many bytes one drawing of a text and its prompt can take, however they are coloured.
func LongestEcho(text string) int {
	const bytesPerKey, forPrompt = 16, 16 << 10
	return bytesPerKey*len(text) + forPrompt
}

// noteOutput keeps enough for one drawing of the text.
func (e *entry) noteOutput(data []byte) {
	if !e.isChecked || e.entered {
		return
	}
	enough := LongestEcho(e.typed)
	e.returned = append(e.returned, data...)
	if len(e.returned) > 2*enough {
		e.returned = slices.Delete(e.returned, 0, len(e.returned)-enough)
	}
}

// note takes a stroke that is about to go. staysInLine means that it goes on with printable keys.
func (e *entry) note(s *Session, st stroke, staysInLine bool) {
	// In canonical mode the echo is never late, so only a rule needs to know it, or a line that may be typed ahead.
	isNeeded := st.discipline.Raw || len(s.alerts.all) > 0 || !st.findsIdle
	if st.part != "" && st.first {
		if e.entered {
			*e = entry{}
		}
		if e.typed == "" && isNeeded {
			at, enter := s.cursor(), s.receipt.lastEnter
			e.prompt = at.Before
			e.isAhead = enter != nil && enter.line == at.Line
		}
		e.typed += st.text
	}
	if st.isText() && isNeeded && !staysInLine {
		first := s.cursor().Line
		count := strings.Count(strings.TrimRight(st.part, "\r\n"), "\n") + 1
		for i := range min(count, maxEchoLines) {
			if !slices.Contains(e.lines, first+i) {
				e.lines = append(e.lines, first+i)
			}
		}
	}
	e.entered = e.entered || endsTyping(st)
}

// isOpen reports whether there is text that has not been entered, and no other key has followed it.
func (e *entry) isOpen() bool { return e.typed != "" && !e.entered }

// isBack reports whether the cursor is after the prompt and all of the text.
func (e *entry) isBack(s *Session) bool { return seen(s.cursor().Before) == seen(e.prompt+e.typed) }

// endsTyping reports whether the program may act on the stroke, and not only add it to its input line.
func endsTyping(st stroke) bool {
	switch st.kind {
	case pasted:
		return false
	case typed:
		return strings.ContainsAny(st.part, "\r\n")
	}
	return true
}

// mayBeEcho reports whether a match is a part of what we have typed.
func (e *entry) mayBeEcho(m match.Match) bool {
	return m.Text != "" && strings.Contains(e.typed, m.Text)
}

// on returns a test of whether a match on a screen is only there because of what we have
// typed. Before Enter, that is any part of the text, and what the program suggests after the cursor.
func (e *entry) on(log *match.Log, shown screen.Screen) (isEcho func(match.Match) bool) {
	if !e.isOpen() {
		return e.isEntered
	}
	cursorLine, before, _ := log.BeforeCursor(shown)
	return func(m match.Match) bool {
		isSuggested := m.Line == cursorLine && m.End() > len(before)
		return e.mayBeEcho(m) || isSuggested
	}
}

// isEntered reports whether a match is the text that we have entered, in the lines where it was typed:
//
//	sh> echo error     an echo of "error"
//	error              output
func (e *entry) isEntered(m match.Match) bool {
	if !e.mayBeEcho(m) || !slices.Contains(e.lines, m.Line) {
		return false
	}
	for line := range strings.FieldsFuncSeq(e.typed, isLineEnd) {
		if strings.Contains(line, m.Text) && strings.Contains(m.LineText, strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }
