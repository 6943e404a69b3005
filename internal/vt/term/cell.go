package term

import (
	"slices"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A pen is a style without pointers, so that rows of cells copy quickly.
type pen struct {
	fg, bg screen.Color
	attrs  screen.Attrs
	link   textID
}

func (p pen) style(texts *pool) screen.Style {
	return screen.Style{FG: p.fg, BG: p.bg, Attrs: p.attrs, Link: texts.text(p.link)}
}

// showsOnSpace reports whether a space in this pen differs from an empty cell.
func (p pen) showsOnSpace() bool {
	return p.bg != 0 || p.attrs&screen.VisibleOnSpace != 0 || p.link != 0
}

// A cell is one column of one row.
type cell struct {
	r rune // a character, or one of the values below
	pen
}

const (
	spacer      rune = -1               // the right half of a wide character
	gap         rune = -2               // the last column, which a wide character did not fit in
	clusterBase rune = utf8.MaxRune + 1 // plus the textID of a cluster of several runes
)

// isCluster reports whether a cell's rune stands for several, whose text is in the pool.
func isCluster(r rune) bool { return r > clusterBase }

var blank = cell{r: ' '}

// blanks is there to be copied, which is faster than setting cells one by one.
var blanks = slices.Repeat([]cell{blank}, 128)

// isEmpty reports whether the cell looks as if nothing had been written there.
func (c cell) isEmpty() bool {
	isSpace := c.r == ' ' || c.r == gap
	return isSpace && !c.showsOnSpace()
}

// cells is a row from its left edge. The columns past its end are blank.
type cells []cell

// span returns columns [from, to) for overwriting. It extends the row if need
// be, and blanks any wide character that the span would cut in half.
func (c *cells) span(from, to int) []cell {
	row := *c
	if from < len(row) {
		row.split(from)
		row.split(to)
	}
	if known := len(row); to > known {
		row = slices.Grow(row, to-known)[:to]
		for x := known; x < from; {
			x += copy(row[x:from], blanks)
		}
		*c = row
	}
	return row[from:to]
}

// split blanks the wide character that lies across the left edge of column x.
func (c cells) split(x int) {
	if x < len(c) && c[x].r == spacer {
		c[x-1].r, c[x].r = ' ', ' '
	}
}

// fill sets columns [from, to) to a narrow cell.
func (c *cells) fill(from, to int, with cell) {
	if with == blank && to >= len(*c) {
		c.split(from)
		*c = (*c)[:min(from, len(*c))]
		return
	}
	span := c.span(from, to)
	for x := range span {
		span[x] = with
	}
}

// part returns columns [from, to), after blanking the wide characters that lie across their edges.
func (c cells) part(from, to int) cells {
	c.split(from)
	c.split(to)
	return c[min(from, len(c)):min(to, len(c))]
}
