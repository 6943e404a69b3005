package match

import (
	"strings"

	"terminal-capture/internal/vt/screen"
)

const (
	// maxLog is how many bytes of scrolled-off text are kept for a wait that has not begun.
	maxLog = 2 << 20
	// maxCells is how many bytes the styles and tabs of that text may take. Only text with a colour every few letters reaches it.
	maxCells = 16 << 20
	// maxLine is the length in bytes from which a wrapped line is kept in pieces.
	maxLine = 64 << 10
	// lineOverhead is how many bytes a line takes in addition to its text.
	lineOverhead = 32
)

// A Log numbers the lines that a program has drawn, with wrapped rows joined,
// and keeps the latest of those that have scrolled off. The zero value is empty.
type Log struct {
	lines []line
	first int         // the number of lines[0]
	open  lineBuilder // the scrolled-off rows of a line that is still partly on the screen

	size       footprint // of lines
	sizeAtTrim footprint

	checkpoints     int  // how many checkpoints have been set
	checkpoint      Page // the screen at the last checkpoint
	sinceCheckpoint events
}

// A footprint is the memory that lines take, in bytes.
type footprint struct{ text, cells int }

// Add takes a row that has scrolled off. unwritten is as in [View].
func (l *Log) Add(row screen.Line, unwritten int) {
	if row.Wrapped && len(l.open.text) < maxLine {
		l.open.add(row, unwritten)
		return
	}
	finished := l.open.finish(row, unwritten)
	l.lines = append(l.lines, finished)
	l.size.text += len(finished.text) + lineOverhead
	l.size.cells += finished.cells.size()
}

// Top returns the number of the first line on the screen.
func (l *Log) Top() int { return l.first + len(l.lines) }

// Full reports whether so much has scrolled off since the last Trim that the searches should read it now.
func (l *Log) Full() bool {
	return l.size.text-l.sizeAtTrim.text > maxLog/2 || l.size.cells-l.sizeAtTrim.cells > maxCells/2
}

// Trim drops the oldest lines. Call it when every search has seen them.
func (l *Log) Trim() {
	for l.size.text > maxLog || l.size.cells > maxCells {
		l.size.text -= len(l.lines[0].text) + lineOverhead
		l.size.cells -= l.lines[0].cells.size()
		l.lines[0] = line{}
		l.lines = l.lines[1:]
		l.first++
	}
	l.sizeAtTrim = l.size
}

// reachBack returns the number of the first line in which a match that ends on the screen can start.
func (l *Log) reachBack(p Pattern) int {
	first := len(l.lines)
	bytes := 0
	for first > 0 && len(l.lines)-first < p.reach() && bytes < maxLine+len(p.text) {
		first--
		bytes += len(l.lines[first].text)
	}
	return l.first + first
}

// Page returns the kept lines from line number from to the end of the screen.
func (l *Log) Page(from int, v View) Page {
	from = max(l.first, min(from, l.Top()))
	scrolledOff := l.lines[from-l.first:]
	p := Page{first: from, top: len(scrolledOff), topRow: -l.open.cells.rows, cursorGap: notAtEnd}
	p.lines = append(make([]line, 0, len(scrolledOff)+len(v.Lines)), scrolledOff...)
	joined := l.open.clone()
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

// BeforeCursor returns the number of the cursor's line, and its text up to the cursor, including blanks and tabs.
func (l *Log) BeforeCursor(s screen.Screen) (number int, text string) {
	number = l.Top()
	firstRow := 0
	for y, row := range s.Lines[:s.Cursor.Row] {
		if !row.Wrapped {
			number++
			firstRow = y + 1
		}
	}
	var joined lineBuilder
	if firstRow == 0 {
		joined = l.open.clone()
	}
	for _, row := range s.Lines[firstRow:s.Cursor.Row] {
		joined.add(row, 0)
	}
	row := s.Lines[s.Cursor.Row]
	inRow := row.Text[:min(offsetOf(row, s.Cursor.Col), len(row.Text))]
	blanks := max(s.Cursor.Col-screen.Width(inRow), 0)
	drawn := string(joined.text) + inRow + strings.Repeat(" ", blanks)
	joined.cells.add(row, len(joined.text))
	before := line{text: drawn, cells: &joined.cells}
	return number, before.read(withTabs, nil)
}
