package match

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

const (
	// maxLog is how many bytes of scrolled-off text are kept for a wait that has not begun.
	maxLog = 2 << 20
	// maxLine is the length in bytes from which a wrapped line is kept in pieces.
	maxLine = 64 << 10
	// lineOverhead is what a line costs beside its text.
	lineOverhead = 32
)

// A Log numbers the lines that a program has drawn, with wrapped rows joined,
// and keeps the latest of those that have scrolled off. The zero value is empty.
type Log struct {
	// Finished, if set, receives each line as it scrolls off, or each piece of a very long one.
	Finished func(Line)

	lines []line
	first int         // the number of lines[0]
	open  lineBuilder // rows that have scrolled off, of a line that is still on the screen

	size       int // of lines, in bytes
	sizeAtTrim int

	marks     int  // how many there have been
	mark      Page // the screen at the last one
	sinceMark events
}

// Add takes a row that has scrolled off. unwritten is as in [View].
func (l *Log) Add(row screen.Line, unwritten int) {
	if row.Wrapped && len(l.open.text) < maxLine {
		l.open.add(row, unwritten)
		return
	}
	finished := l.open.finish(row, unwritten)
	if l.Finished != nil {
		l.Finished(finished.numbered(l.Top()))
	}
	l.lines = append(l.lines, finished)
	l.size += len(finished.text) + lineOverhead
}

// Top returns the number of the first line on the screen.
func (l *Log) Top() int { return l.first + len(l.lines) }

// Full reports whether so much has come since the last Trim that the searches should read it now.
func (l *Log) Full() bool { return l.size-l.sizeAtTrim > maxLog/2 }

// Trim drops the oldest lines. Call it when every search has seen them.
func (l *Log) Trim() {
	for l.size > maxLog {
		l.size -= len(l.lines[0].text) + lineOverhead
		l.lines[0] = line{}
		l.lines = l.lines[1:]
		l.first++
	}
	l.sizeAtTrim = l.size
}

// Page returns the lines from a number on, as far as they are kept.
func (l *Log) Page(from int, v View) Page {
	from = max(l.first, min(from, l.Top()))
	p := Page{first: from, cursorGap: notAtEnd}
	p.lines = slices.Grow(slices.Clone(l.lines[from-l.first:]), len(v.Lines))
	joined := lineBuilder{text: slices.Clone(l.open.text), writtenFrom: l.open.writtenFrom}
	for y, row := range v.Lines {
		if y == v.Cursor.Row {
			p.cursorLine = len(p.lines)
			p.cursorGap = v.cursorGap()
		}
		if row.Wrapped && y+1 < len(v.Lines) {
			joined.add(row, v.unwritten(y))
		} else {
			p.lines = append(p.lines, joined.finish(row, v.unwritten(y)))
		}
	}
	p.dropBlanksBelowCursor()
	return p
}

// BeforeCursor returns the number of the cursor's line, and its text up to the cursor, blanks included.
func (l *Log) BeforeCursor(s screen.Screen) (number int, before string) {
	number = l.Top()
	text := slices.Clone(l.open.text)
	for _, row := range s.Lines[:s.Cursor.Row] {
		if row.Wrapped {
			text = append(text, row.Text...)
		} else {
			number++
			text = text[:0]
		}
	}
	row := s.Lines[s.Cursor.Row]
	end := min(offsetOf(row, s.Cursor.Col), len(row.Text))
	inRow := row.Text[:end]
	blanks := max(s.Cursor.Col-screen.Width(inRow), 0)
	return number, string(text) + inRow + strings.Repeat(" ", blanks)
}
