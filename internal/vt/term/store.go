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
// It has no widths, clusters, dim, strike or links. So a glyph holds only its
// character, and its foreground colour is really an index in extras. That entry
// has the whole style, and says if the cell is a cluster, a spacer or a gap.
type store struct {
	vt     vt10x.Terminal
	extras []cell       // r is 0 where the glyph's own character is the right one
	index  map[cell]int // of each extra
	buf    []byte       // queued for vt
	cols   int          // of vt, which grows with the text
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

// selectExtra makes vt10x tag what it writes next with extra.
func (s *store) selectExtra(extra cell) {
	id, ok := s.index[extra]
	if !ok {
		id = len(s.extras)
		s.index[extra] = id
		s.extras = append(s.extras, extra)
	}
	s.csi('m', 38, 2, id>>16, id>>8&0xff, id&0xff) // the id as an RGB foreground
}

// forget empties the table of extras. Every row must be written again before it is read.
func (s *store) forget() {
	s.extras = s.extras[:0]
	clear(s.index)
}

// write sets the start of row y. It skips cells that vt10x has already, because reading one is faster than writing it.
func (s *store) write(y int, row cells) {
	var selected cell
	hasSelected := false
	writing := false // vt10x's cursor is at column x
	for x, c := range row {
		if !writing {
			if s.holds(x, y, c) {
				continue
			}
			s.csi('H', y+1, x+1)
		}
		char, extra := splitCell(c)
		if !hasSelected || extra != selected {
			s.selectExtra(extra)
			selected, hasSelected = extra, true
		}
		s.buf = utf8.AppendRune(s.buf, char)
		writing = !s.worthSkipping(x+1, y, row)
	}
	s.send()
}

// worthSkipping reports whether vt10x has so many cells right from column x on that a
// cursor move is cheaper than writing them. To save time, it looks only at every 16th column.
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

// holds reports whether vt10x has c at column x of row y.
func (s *store) holds(x, y int, c cell) bool {
	glyph := s.vt.Cell(x, y)
	return int(glyph.FG) < len(s.extras) && s.cellOf(glyph) == c
}

// splitCell returns the character that vt10x is given for c, and the rest. cellOf puts them together.
func splitCell(c cell) (char rune, extra cell) {
	if c.r > 0 && c.r < clusterBase {
		return c.r, cell{pen: c.pen}
	}
	return ' ', c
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
