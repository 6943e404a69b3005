package match

import (
	"cmp"
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A View is the terminal at one moment.
type View struct {
	screen.Screen
	// Unwritten has, for each row, how many columns from the left have had nothing
	// printed in them since the checkpoint. If it is nil, everything counts as written.
	Unwritten []int
	// MidWrite, if set, reports whether more of the program's last write may still arrive. A search calls it only for a
	// match that more text could change, and withholds that match if the result is true:
	//
	//	test_1█      `^test_\d+$` matches, but " ok" has yet to be read
	MidWrite func() bool
}

// withholds reports whether a match on the view's page must wait for the rest of a write.
func (v View) withholds(m Match) bool { return m.mayChange && v.MidWrite != nil && v.MidWrite() }

func (v View) unwritten(y int) int {
	if v.Unwritten == nil {
		return 0
	}
	return v.Unwritten[y]
}

// notAtEnd is the gap of a cursor that is hidden, or inside its line's text.
const notAtEnd = -1

// cursorGap returns the number of blank columns between the end of the cursor's line and the cursor:
//
//	--More--█     0
//	>>> █         1
//	>>> 6█7       notAtEnd
func (v View) cursorGap() int {
	row := v.Lines[v.Cursor.Row]
	if !v.Cursor.Visible || row.Wrapped {
		return notAtEnd
	}
	gap := v.Cursor.Col - screen.Width(row.Trimmed())
	if gap < 0 {
		return notAtEnd
	}
	return gap
}

// A Page is a range of numbered lines that ends with the screen.
type Page struct {
	first int // the number of lines[0]
	lines []line

	top    int // the index of the first line that is on the screen
	topRow int // the row in which that line starts; negative if its start has scrolled off

	cursorLine int // an index in lines
	cursorGap  int // as View.cursorGap returns it
}

func (p *Page) dropBlanksBelowCursor() {
	for len(p.lines) > p.cursorLine+1 && p.lines[len(p.lines)-1].end() == 0 {
		p.lines = p.lines[:len(p.lines)-1]
	}
}

// Text returns the lines, joined by newlines.
func (p Page) Text() string {
	size := 0
	for _, l := range p.lines {
		size += l.length()
	}
	var text strings.Builder
	text.Grow(size)
	for i, l := range p.lines {
		text.WriteString(l.text)
		if !l.continues && i+1 < len(p.lines) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Cursor returns the number of the cursor's line, and whether the cursor is visible and follows all of the line's text.
func (p Page) Cursor() (number int, atEnd bool) {
	if len(p.lines) == 0 {
		return p.first, false
	}
	return p.first + p.cursorLine, p.cursorGap != notAtEnd
}

// Each passes each line to take.
func (p Page) Each(take func(Line)) {
	for i, l := range p.lines {
		take(Line{Number: p.first + i, Text: l.read(asPrinted, nil)})
	}
}

// line returns the text of the line with a number, or "" if it is not on the page.
func (p Page) line(number int) string {
	if index := number - p.first; index >= 0 && index < len(p.lines) {
		return p.lines[index].text
	}
	return ""
}

func (p Page) hasLine(text string) bool {
	return slices.ContainsFunc(p.lines, func(l line) bool { return l.text == text })
}

// A position is a place in the drawn text of a page.
type position struct {
	index  int // in its lines
	offset int // in that line, in bytes
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.index, other.index), cmp.Compare(p.offset, other.offset))
}

// isWritten reports whether any of the text between two positions has been printed since the checkpoint.
func (p Page) isWritten(start, end position) bool {
	if start == end { // an empty span is judged by the character after it
		end.offset++
	}
	for _, l := range p.lines[start.index:end.index] {
		if l.isWrittenBefore(l.end()) {
			return true
		}
	}
	return p.lines[end.index].isWrittenBefore(end.offset)
}

// styles returns the styles between two positions, in order, or nil if all is plain.
func (p Page) styles(start, end position) (styles []screen.Style) {
	hasRuns := func(l line) bool { return l.cells != nil && len(l.cells.runs) > 0 }
	if !slices.ContainsFunc(p.lines[start.index:end.index+1], hasRuns) {
		return nil
	}
	for i := start.index; i <= end.index; i++ {
		from, to := 0, p.lines[i].end()
		if i == start.index {
			from = start.offset
		}
		if i == end.index {
			to = end.offset
		}
		styles = p.lines[i].cells.appendStyles(styles, from, to)
	}
	styles = slices.Compact(styles)
	if len(styles) == 1 && styles[0] == (screen.Style{}) {
		return nil
	}
	return styles
}

// place sets the Place of each match. The matches must be in order.
func (p Page) place(matches []Match) {
	index, firstRow := p.top, p.topRow // of a line on the screen
	for i := range matches {
		m := &matches[i]
		for ; index < m.start.index; index++ {
			firstRow += p.lines[index].rowCount()
		}
		row, col := p.lines[m.start.index].cellAt(m.start.offset)
		m.Place = Place{Row: max(firstRow+row, ScrolledOff), Col: col}
		if m.start.index < p.top {
			m.Row = ScrolledOff
		}
	}
}

// ScreenPage returns the page of a screen that has no history.
func ScreenPage(s screen.Screen) Page {
	var empty Log
	return empty.Page(0, View{Screen: s})
}
