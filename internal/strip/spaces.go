package strip

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/escape"
)

// maxSpaces caps the white space for one move, so that a few bytes of input
// cannot make much output.
const maxSpaces = 120

const tabWidth = 8

// A cursor follows moves roughly: it has no screen, and counts every character
// as one column. A move becomes white space only when text follows it:
//
//	one, CSI 1 C, two, CSI 10 G, three    one two  three
//	three, CSI 2;1 H, four                three LF four
type cursor struct {
	row, col int
	textEnd  int  // the column after the last text
	leftRow  bool // the cursor has changed rows since then
	midLine  bool // the output's last line has text
}

func (c *cursor) control(b byte) {
	switch b {
	case '\n':
		*c = cursor{row: c.row + 1}
	case '\r':
		c.col, c.textEnd = 0, 0
	case '\t':
		c.col += tabWidth - c.col%tabWidth
		c.textEnd = c.col
	}
}

func (c *cursor) moveTo(row, col int) {
	row = max(row, 0)
	c.leftRow = c.leftRow || row != c.row
	c.row, c.col = row, max(col, 0)
}

// moveUp always leaves the row: there may be rows above the one that the input started on.
func (c *cursor) moveUp(n int) {
	c.row = max(c.row-n, 0)
	c.leftRow = true
}

// text moves past text that has been written.
func (c *cursor) text(run []byte) {
	for _, b := range run {
		if utf8.RuneStart(b) {
			c.col++
		}
	}
	c.textEnd = c.col
	c.leftRow = false
	c.midLine = true
}

func (c *cursor) csi(seq *escape.Sequence) {
	switch n := seq.Count(0); seq.Final {
	case 'A': // up
		c.moveUp(n)
	case 'B', 'e': // down
		c.moveTo(c.row+n, c.col)
	case 'C', 'a': // right
		c.col += n
	case 'D': // left
		c.moveTo(c.row, c.col-n)
	case 'E': // to the start of a row below
		c.moveTo(c.row+n, 0)
	case 'F': // to the start of a row above
		c.moveUp(n)
		c.col = 0
	case 'G', '`': // to a column
		c.col = n - 1
	case 'H', 'f': // to a row and a column
		c.moveTo(n-1, seq.Count(1)-1)
	case 'I': // right by tab stops
		c.col += n*tabWidth - c.col%tabWidth
	case 'd': // to a row
		c.moveTo(n-1, c.col)
	}
}

func (c *cursor) escape(seq *escape.Sequence) {
	if seq.Intermediate != 0 {
		return
	}
	switch seq.Final {
	case 'E': // next line
		c.moveTo(c.row+1, 0)
	case 'D', 'M', '8': // down, up, restore the cursor
		c.leftRow = true
	}
}

// emitMoves writes the white space for the moves since the last text.
func (s *Writer) emitMoves() {
	c := &s.cursor
	if c.leftRow && c.midLine {
		s.newline()
		c.textEnd = 0
	}
	spaces := min(c.col-c.textEnd, maxSpaces)
	startsAgain := s.opts.CR == Overwrite && s.line.returned
	switch {
	case s.line.isInside(), spaces < 0 && startsAgain:
		spaces = 0 // the text goes over what is there
	case spaces < 0:
		spaces = 1 // a move back still parts two words
	}
	for range spaces {
		s.emit([]byte{' '})
	}
}
