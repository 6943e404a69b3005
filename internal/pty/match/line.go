package match

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// untouched is an offset past the end of any line. It is the writtenFrom of a line with nothing printed since the checkpoint.
const untouched = math.MaxInt32

// A line is one or more rows that the terminal has wrapped.
type line struct {
	// text is the line as drawn: tabs are expanded to spaces, and trailing spaces are removed.
	text string
	// cells is nil for one row of plain text without blanks, as most lines are.
	cells *cells
	// writtenFrom is the offset of the first byte that may have been printed since the checkpoint.
	writtenFrom int32
	// continues means that the line was too long to keep in one piece, and the next line is its continuation.
	continues bool
}

// A Line is the exported form of a line.
type Line struct {
	Number int
	// Text is as the program printed it, with its tabs and the spaces at its end.
	Text string
}

// Printed returns the text of one row as the program printed it, with its tabs and the spaces at its end.
func Printed(row screen.Line) string {
	text := row.Text
	if !row.Wrapped {
		text = row.Trimmed()
	}
	if row.Blanks == nil {
		return text
	}
	return line{text: text, cells: cellsOf(row)}.read(asPrinted, nil)
}

// isWrittenBefore reports whether anything before an offset may have been printed since the checkpoint.
func (l line) isWrittenBefore(offset int) bool { return int(l.writtenFrom) < min(offset, l.end()) }

// end returns the offset after the text and any trailing blanks that were printed.
func (l line) end() int {
	if l.cells == nil {
		return len(l.text)
	}
	return max(len(l.text), l.cells.blanksEnd)
}

// length returns how many bytes the line takes in a page's text, with its newline.
func (l line) length() int {
	if l.continues {
		return len(l.text)
	}
	return len(l.text) + 1
}

// A lineBuilder joins wrapped rows into a line.
type lineBuilder struct {
	text        []byte
	cells       cells
	writtenFrom int
}

// clone returns a copy that can be added to.
func (b *lineBuilder) clone() lineBuilder {
	return lineBuilder{text: slices.Clone(b.text), cells: b.cells.clone(), writtenFrom: b.writtenFrom}
}

// add appends a row. unwritten is as in [View].
func (b *lineBuilder) add(row screen.Line, unwritten int) {
	if len(b.text) == 0 {
		b.writtenFrom = untouched
	}
	if offset := writtenOffset(row, unwritten); offset != untouched {
		b.writtenFrom = min(b.writtenFrom, len(b.text)+offset)
	}
	b.cells.add(row, len(b.text))
	b.text = append(b.text, row.Text...)
}

// finish adds a line's last row, and returns the line.
func (b *lineBuilder) finish(row screen.Line, unwritten int) line {
	if len(b.text) == 0 && !row.Wrapped {
		return line{text: row.Trimmed(), cells: cellsOf(row), writtenFrom: int32(writtenOffset(row, unwritten))}
	}
	b.add(row, unwritten)
	finished := line{text: string(b.text), cells: new(b.cells.clone()), writtenFrom: int32(b.writtenFrom), continues: row.Wrapped}
	if !row.Wrapped {
		finished.text = strings.TrimRight(finished.text, " ")
	}
	b.text = b.text[:0]
	b.cells.reset()
	return finished
}

// writtenOffset returns the offset in a row's text of col, the first written column, or untouched if the row has nothing there.
func writtenOffset(row screen.Line, col int) int {
	switch {
	case col == 0:
		return 0
	case row.Blanks != nil && col < blanksEnd(row.Blanks):
		return offsetOf(row, col)
	case col >= len(row.Text): // no character has more columns than bytes
		return untouched
	}
	if offset := offsetOf(row, col); offset < len(row.Text) {
		return offset
	}
	return untouched
}

// offsetOf returns the offset of a column in a row's text. Past the end of the text, each column counts as one byte.
func offsetOf(row screen.Line, col int) (offset int) {
	if isASCII(row.Text) {
		return col
	}
	width := 0
	for cell := range row.Cells() {
		width = cell.Col + cell.Width
		if width > col {
			return offset
		}
		offset += len(cell.Text)
	}
	return offset + col - width
}

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}
