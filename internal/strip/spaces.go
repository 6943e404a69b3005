package strip

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/escape"
)

// maxSpaces caps the white space for one move, so that a few bytes of input
// cannot make much output.
const maxSpaces = 120

// A cursor follows moves roughly: it has no screen, and counts every character
// as one column. A move becomes white space only when text follows it.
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
		c.col += 8 - c.col%8
		c.textEnd = c.col
	}
}

func (c *cursor) moveTo(row, col int) {
	row = max(row, 0)
	c.leftRow = c.leftRow || row != c.row
	c.row, c.col = row, max(col, 0)
}

func (c *cursor) csi(seq *escape.Sequence) {
	switch n := seq.Count(0); seq.Final {
	case 'A':
		c.row, c.leftRow = max(c.row-n, 0), true
	case 'B', 'e':
		c.moveTo(c.row+n, c.col)
	case 'C', 'a':
		c.col += n
	case 'D':
		c.moveTo(c.row, c.col-n)
	case 'E':
		c.moveTo(c.row+n, 0)
	case 'F':
		c.row, c.col, c.leftRow = max(c.row-n, 0), 0, true
	case 'G', '`':
		c.col = n - 1
	case 'H', 'f':
		c.moveTo(n-1, seq.Count(1)-1)
	case 'I':
		c.col += 8*n - c.col%8
	case 'd':
		c.moveTo(n-1, c.col)
	}
}

func (c *cursor) escape(seq *escape.Sequence) {
	switch {
	case seq.Intermediate != 0:
	case seq.Final == 'E':
		c.moveTo(c.row+1, 0)
	case seq.Final == 'D', seq.Final == 'M', seq.Final == '8':
		c.leftRow = true
	}
}

// catchUp writes the white space for the moves since the last text, and then counts text.
func (s *Writer) catchUp(text []byte) {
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
		spaces = 1
	}
	for range spaces {
		s.emit([]byte{' '})
	}
	for _, b := range text {
		if utf8.RuneStart(b) {
			c.col++
		}
	}
	c.textEnd, c.leftRow, c.midLine = c.col, false, true
}
