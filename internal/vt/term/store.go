package term

import (
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"
)

// A store keeps cells in vt10x, and is the only code that talks to it.
//
// vt10x gets nothing but in-range sequences that are written here. Its own
// parser would take CSI > 1 u for "restore cursor", panic on CSI -5 @, and
// drop a character that is split between writes.
//
// It has no widths, clusters, dim, strike or links. So the colour of each of
// its glyphs is really an index in extras, which holds all that it cannot.
type store struct {
	vt     vt10x.Terminal
	extras []cell // r is 0 where the glyph's own character is the right one
	index  map[cell]int
	buf    []byte
	cols   int // of vt, which grows with the text
}

func newStore(rows, cols int) *store {
	return &store{vt: vt10x.New(vt10x.WithSize(cols, rows)), index: map[cell]int{}, cols: cols}
}

// widen makes room for rows of the given length.
func (s *store) widen(cols, limit int) {
	if cols > s.cols {
		_, rows := s.vt.Size()
		s.cols = min(max(cols, 2*s.cols), limit)
		s.vt.Resize(s.cols, rows)
	}
}

// csi queues a control sequence.
func (s *store) csi(final byte, params ...int) {
	s.buf = append(s.buf, "\x1b["...)
	for i, param := range params {
		if i > 0 {
			s.buf = append(s.buf, ';')
		}
		s.buf = strconv.AppendInt(s.buf, int64(param), 10)
	}
	s.buf = append(s.buf, final)
}

func (s *store) send() {
	_, _ = s.vt.Write(s.buf) // it only fails on invalid UTF-8
	s.buf = s.buf[:0]
}

// selectExtra makes vt10x tag what it writes or erases next with extra.
func (s *store) selectExtra(extra cell) {
	id, ok := s.index[extra]
	if !ok {
		id = len(s.extras)
		s.index[extra] = id
		s.extras = append(s.extras, extra)
	}
	s.csi('m', 38, 2, id>>16, id>>8&0xff, id&0xff)
}

// forget empties the table of extras. Every row must be written again before it is read.
func (s *store) forget() {
	s.extras = s.extras[:0]
	clear(s.index)
}

// write sets the start of row y. Cells that vt10x has already are left out, as it is quicker to ask than to tell.
func (s *store) write(y int, row cells) {
	var chosen cell
	hasChosen, next := false, -1 // next is the column of vt10x's cursor
	for x, extra := range row {
		if x != next && s.holds(x, y, extra) {
			continue
		}
		if x != next {
			s.csi('H', y+1, x+1)
		}
		char := ' '
		if extra.r > 0 && extra.r < clusterBase {
			char, extra.r = extra.r, 0
		}
		if !hasChosen || extra != chosen {
			s.selectExtra(extra)
			chosen, hasChosen = extra, true
		}
		s.buf = utf8.AppendRune(s.buf, char)
		next = x + 1
		if s.worthSkipping(next, y, row) {
			next = -1
		}
	}
	s.send()
}

// worthSkipping reports whether so many cells are right from column x on that moving past them pays.
func (s *store) worthSkipping(x, y int, row cells) bool {
	const step = 16
	if x%step != 0 {
		return false
	}
	for end := min(x+step, len(row)); x < end; x++ {
		if !s.holds(x, y, row[x]) {
			return false
		}
	}
	return true
}

func (s *store) holds(x, y int, c cell) bool {
	glyph := s.vt.Cell(x, y)
	return int(glyph.FG) < len(s.extras) && s.cellOf(glyph) == c
}

func (s *store) cellOf(glyph vt10x.Glyph) cell {
	c := s.extras[glyph.FG]
	if c.r == 0 {
		c.r = glyph.Char
	}
	return c
}

// read appends the first n cells of row y to row.
func (s *store) read(row cells, y, n int) cells {
	for x := range n {
		row = append(row, s.cellOf(s.vt.Cell(x, y)))
	}
	return row
}

// scroll moves rows top to bottom up by n, or down if n is negative.
func (s *store) scroll(top, bottom, n int) {
	s.csi('r', top+1, bottom+1)
	if n > 0 {
		s.csi('S', n)
	} else {
		s.csi('T', -n)
	}
	s.send()
}
