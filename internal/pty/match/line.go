package match

import (
	"math"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// untouched is an offset past the end of any line. It is the writtenFrom of one that has not been printed in.
const untouched = math.MaxInt

// A line is one or more rows that the terminal has wrapped.
type line struct {
	text string
	// writtenFrom is the offset of the first byte that may have been printed since the mark.
	writtenFrom int
	// continues means that it was too long to keep in one piece, and the next line is the rest of it.
	continues bool
}

// A Line is a line as callers get it.
type Line struct {
	Number int
	Text   string
	// Continues means that the next one is the rest of it.
	Continues bool
	// Written means that some of it has been printed since the mark.
	Written bool
}

func (l line) numbered(number int) Line {
	return Line{Number: number, Text: l.text, Continues: l.continues, Written: l.isWritten()}
}

func (l line) isWritten() bool { return l.writtenFrom < len(l.text) }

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
	writtenFrom int
}

// add appends a row. unwritten is as in [View].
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
	finished := line{text: string(b.text), writtenFrom: b.writtenFrom, continues: row.Wrapped}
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
