package session

import (
	"slices"
	"strings"

	"terminal-capture/internal/pty/match"
)

// maxEchoLines bounds the lines of one paste that are noted.
const maxEchoLines = 256

// An echoFilter tells the echo of our own input from the program's output. The
// caller of its methods holds the session's mu.
type echoFilter struct {
	typed   string // the latest text that has been typed or pasted
	entered bool   // a key, a click or a typed line end has followed it
	lines   []int  // the numbers of the lines in which it is echoed
}

// note takes a stroke that is about to go.
func (e *echoFilter) note(s *Session, st stroke) {
	if st.part != "" && st.first {
		if e.entered {
			*e = echoFilter{}
		}
		e.typed += st.text
	}
	if st.isText() {
		first, _, _ := s.visible().Cursor()
		count := strings.Count(strings.TrimRight(st.part, "\r\n"), "\n") + 1
		for i := range min(count, maxEchoLines) {
			if !slices.Contains(e.lines, first+i) {
				e.lines = append(e.lines, first+i)
			}
		}
	}
	e.entered = e.entered || endsTyping(st)
}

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

// isEcho reports whether a match is only there because of what we have typed.
// Before Enter, that is any part of the text, and what the program suggests after
// the cursor. After Enter, it is the text in the lines where it was typed:
//
//	sh> echo error     an echo of "error"
//	error              output
func (e *echoFilter) isEcho(s *Session, m match.Match) bool {
	isTyped := m.Text != "" && strings.Contains(e.typed, m.Text)
	if !e.entered {
		cursor := s.cursor()
		isSuggested := e.typed != "" && m.Line == cursor.Line && m.End() > len(cursor.Before)
		return isTyped || isSuggested
	}
	if !isTyped || !slices.Contains(e.lines, m.Line) {
		return false
	}
	isLineEnd := func(r rune) bool { return r == '\r' || r == '\n' }
	for line := range strings.FieldsFuncSeq(e.typed, isLineEnd) {
		if strings.Contains(line, m.Text) && strings.Contains(m.LineText, strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}
