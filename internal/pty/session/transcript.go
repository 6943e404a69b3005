package session

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

const (
	// maxTranscript is how many bytes of scrolled-off text are kept for a wait that has not begun.
	maxTranscript = 2 << 20
	// maxLine is where a line that wraps on and on is cut.
	maxLine = 64 << 10
	// lineOverhead is what a line costs beside its text.
	lineOverhead = 16
)

// A transcript numbers the lines that the program has drawn, with wrapped rows
// joined, and keeps those that scrolled off since the last step.
type transcript struct {
	lines []string
	first int    // the number of lines[0]
	open  []byte // rows that scrolled off, of a line that is still on the screen
	bytes int
	seen  int  // bytes at the last whole frame
	mark  page // the screen at the last input
}

func (t *transcript) add(row screen.Line, _ int) {
	text := row.Text
	if row.Wrapped && len(t.open) < maxLine {
		t.open = append(t.open, text...)
		return
	}
	if len(t.open) > 0 {
		text, t.open = string(t.open)+text, t.open[:0]
	}
	text = strings.TrimRight(text, " ")
	t.lines = append(t.lines, text)
	t.bytes += len(text) + lineOverhead
}

// top returns the number of the first line on the screen.
func (t *transcript) top() int { return t.first + len(t.lines) }

func (t *transcript) backlog() int { return t.bytes - t.seen }

// trim is called after every watcher has seen the lines.
func (t *transcript) trim() {
	for t.bytes > maxTranscript {
		t.forget(t.first + 1)
	}
	t.seen = t.bytes
}

// forget drops the scrolled-off lines before a number.
func (t *transcript) forget(before int) {
	for ; t.first < before && len(t.lines) > 0; t.first++ {
		t.bytes -= len(t.lines[0]) + lineOverhead
		t.lines[0], t.lines = "", t.lines[1:]
	}
	t.seen = min(t.seen, t.bytes)
}

// A page is a stretch of the transcript that ends with the screen.
type page struct {
	first int // the number of lines[0]
	lines []string
	// The cursor's line (an index in lines), its row on the screen, and the
	// blank columns between the line's text and the cursor, or -1 if it is
	// hidden or inside the text.
	cursorLine, cursorRow, cursorGap int
	rows                             []screen.Line
}

// page returns the lines from a number on, as far as they are kept.
func (t *transcript) page(from int, s screen.Screen) page {
	from = max(t.first, min(from, t.top()))
	p := page{first: from, cursorRow: s.Cursor.Row, cursorGap: -1, rows: s.Lines}
	p.lines = slices.Grow(slices.Clone(t.lines[from-t.first:]), len(s.Lines))
	joined := slices.Clone(t.open)
	for y, row := range s.Lines {
		if y == s.Cursor.Row {
			if p.cursorLine = len(p.lines); s.Cursor.Visible && !row.Wrapped {
				p.cursorGap = max(s.Cursor.Col-screen.Width(row.Trimmed()), -1)
			}
		}
		switch {
		case row.Wrapped:
			joined = append(joined, row.Text...)
		case len(joined) > 0:
			p.lines, joined = append(p.lines, strings.TrimRight(string(joined)+row.Text, " ")), joined[:0]
		default:
			p.lines = append(p.lines, row.Trimmed())
		}
	}
	for len(p.lines) > p.cursorLine+1 && p.lines[len(p.lines)-1] == "" {
		p.lines = p.lines[:len(p.lines)-1]
	}
	return p
}

func (p page) text() string { return strings.Join(p.lines, "\n") }

// visible returns the page of the screen alone. The caller holds mu.
func (s *Session) visible() page { return s.transcript.page(s.transcript.top(), s.term.Screen()) }
