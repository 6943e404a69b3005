package match

import (
	"math"
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// untouched is the offset from which a line has been written, if it has not.
const untouched = math.MaxInt

// A line is one or more rows that the terminal has wrapped.
type line struct {
	text string
	// writtenFrom is the offset of the first byte that may have been printed since the mark.
	writtenFrom int
	// goesOn means that it was too long to keep in one piece, and the next line is the rest of it.
	goesOn bool
}

// A Line is a line as callers get it.
type Line struct {
	Number int
	Text   string
	// GoesOn means that the next one is the rest of it.
	GoesOn bool
	// Written means that some of it has been printed since the mark.
	Written bool
}

func (l line) numbered(number int) Line {
	return Line{Number: number, Text: l.text, GoesOn: l.goesOn, Written: l.writtenFrom < len(l.text)}
}

// length counts the line's end.
func (l line) length() int {
	if l.goesOn {
		return len(l.text)
	}
	return len(l.text) + 1
}

// A lineBuilder joins rows.
type lineBuilder struct {
	text        []byte
	writtenFrom int
}

// add appends a row, whose first columns, up to unwritten, have not been printed in.
func (b *lineBuilder) add(row screen.Line, unwritten int) {
	if len(b.text) == 0 {
		b.writtenFrom = untouched
	}
	if offset := offsetOf(row, unwritten); offset != untouched {
		b.writtenFrom = min(b.writtenFrom, len(b.text)+offset)
	}
	b.text = append(b.text, row.Text...)
}

// finish adds a line's last row, and returns the line.
func (b *lineBuilder) finish(row screen.Line, unwritten int) line {
	if len(b.text) == 0 && !row.Wrapped {
		return line{text: row.Trimmed(), writtenFrom: offsetOf(row, unwritten)}
	}
	b.add(row, unwritten)
	finished := line{text: string(b.text), writtenFrom: b.writtenFrom, goesOn: row.Wrapped}
	if !row.Wrapped {
		finished.text = strings.TrimRight(finished.text, " ")
	}
	b.text = b.text[:0]
	return finished
}

// offsetOf returns where in a row's text a column is, or untouched if it is past the end.
func offsetOf(row screen.Line, col int) (offset int) {
	switch {
	case col == 0:
		return 0
	case col >= len(row.Text): // no character has more columns than bytes
		return untouched
	}
	for cell := range row.Cells() {
		if cell.Col+cell.Width > col {
			return offset
		}
		offset += len(cell.Text)
	}
	return untouched
}

// A View is the terminal at one moment.
type View struct {
	screen.Screen
	// Unwritten is as in package term. If it is nil, everything counts as written.
	Unwritten []int
}

func (v View) unwritten(y int) int {
	if v.Unwritten == nil {
		return 0
	}
	return v.Unwritten[y]
}

// A Page is a stretch of numbered lines that ends with the screen.
type Page struct {
	first int // the number of lines[0]
	lines []line
	// cursorLine is an index in lines. cursorGap is the blank columns between
	// that line's text and the cursor, or -1 if it is hidden or inside the text.
	cursorLine, cursorGap int
}

// Text returns the lines, with a newline between each two.
func (p Page) Text() string {
	var text strings.Builder
	for i, l := range p.lines {
		text.WriteString(l.text)
		if !l.goesOn && i+1 < len(p.lines) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Cursor returns the number of the cursor's line, and that line with the blanks
// up to the cursor. atEnd reports whether the cursor shows, after all the text.
func (p Page) Cursor() (number int, text string, atEnd bool) {
	if len(p.lines) == 0 {
		return p.first, "", false
	}
	return p.first + p.cursorLine, p.lines[p.cursorLine].text + strings.Repeat(" ", max(p.cursorGap, 0)), p.cursorGap >= 0
}

// Each passes each line to take.
func (p Page) Each(take func(Line)) {
	for i, l := range p.lines {
		take(l.numbered(p.first + i))
	}
}

// line returns the text of the line with a number, or "" if it is not on the page.
func (p Page) line(number int) string {
	if index := number - p.first; index >= 0 && index < len(p.lines) {
		return p.lines[index].text
	}
	return ""
}

// written reports whether any of a span has been printed since the mark. Its offsets count from the start of a line.
func (p Page) written(index, start, end int) bool {
	for ; index < len(p.lines) && end >= start; index++ {
		l := p.lines[index]
		if l.writtenFrom < min(max(end, start+1), len(l.text)) {
			return true
		}
		start, end = 0, end-l.length()
		if end == 0 {
			break
		}
	}
	return false
}

func (p Page) withPlainSpaces() Page {
	const noBreakSpace = "\u00a0"
	if !slices.ContainsFunc(p.lines, func(l line) bool { return strings.Contains(l.text, noBreakSpace) }) {
		return p
	}
	p.lines = slices.Clone(p.lines)
	for i, l := range p.lines {
		if l.writtenFrom < len(l.text) {
			p.lines[i].writtenFrom = len(plainSpaces(l.text[:l.writtenFrom]))
		}
		p.lines[i].text = plainSpaces(l.text)
	}
	return p
}
