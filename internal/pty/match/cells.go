package match

import (
	"slices"
	"sort"
	"unsafe"

	"terminal-capture/internal/vt/screen"
)

// cells has a line's styles, tabs and row boundaries. Offsets are bytes in the line's text. Past the end of the text,
// each blank column counts as one byte.
type cells struct {
	runs      []screen.Run // text before the first run is plain
	tabs      []screen.Tab // the spaces that each tab is drawn as, in bytes and not in columns
	blanksEnd int          // the offset after the last blank that was printed
	rows      int
	wraps     []int // the offset of each row except the first
	indent    int   // the column at which the text starts, in a line of selected cells
}

// cellsOf returns the cells of a line that has one row, or nil if the row has no styles and no printed blanks.
func cellsOf(row screen.Line) *cells {
	if row.Runs == nil && row.Blanks == nil {
		return nil
	}
	c := &cells{runs: row.Runs, rows: 1}
	if row.Blanks != nil && isASCII(row.Text) { // columns equal byte offsets
		c.tabs = row.Blanks.Tabs
		c.blanksEnd = blanksEnd(row.Blanks)
	} else {
		c.addBlanks(row, 0)
	}
	return c
}

// add appends a row whose text starts at an offset.
func (c *cells) add(row screen.Line, start int) {
	if c.rows > 0 {
		c.wraps = append(c.wraps, start)
	}
	c.rows++
	endsStyled := len(c.runs) > 0 && c.runs[len(c.runs)-1].Style != screen.Style{}
	if row.Runs == nil && endsStyled {
		c.runs = append(c.runs, screen.Run{Offset: start})
	}
	for _, run := range row.Runs {
		c.runs = append(c.runs, screen.Run{Offset: start + run.Offset, Style: run.Style})
	}
	c.addBlanks(row, start)
}

func (c *cells) addBlanks(row screen.Line, start int) {
	if row.Blanks == nil {
		return
	}
	isOneToOne := isASCII(row.Text)
	offset := func(col int) int {
		inRow := col
		if !isOneToOne {
			inRow = offsetOf(row, col)
		}
		if row.Wrapped { // later offsets belong to the next row
			inRow = min(inRow, len(row.Text))
		}
		return start + inRow
	}
	c.tabs = slices.Grow(c.tabs, len(row.Blanks.Tabs))
	for _, tab := range row.Blanks.Tabs {
		from := offset(tab.Col)
		c.tabs = append(c.tabs, screen.Tab{Col: from, Width: offset(tab.End()) - from})
	}
	c.blanksEnd = offset(blanksEnd(row.Blanks))
}

// blanksEnd returns the column after the last of a row's blanks.
func blanksEnd(b *screen.Blanks) int {
	if len(b.Tabs) == 0 {
		return b.End
	}
	return max(b.End, b.Tabs[len(b.Tabs)-1].End())
}

func (c *cells) clone() cells {
	cloned := *c
	cloned.runs = slices.Clone(c.runs)
	cloned.tabs = slices.Clone(c.tabs)
	cloned.wraps = slices.Clone(c.wraps)
	return cloned
}

func (c *cells) reset() { *c = cells{runs: c.runs[:0], tabs: c.tabs[:0], wraps: c.wraps[:0]} }

// size returns about how many bytes the cells take. c may be nil.
func (c *cells) size() int {
	if c == nil {
		return 0
	}
	size := int(unsafe.Sizeof(*c))
	size += len(c.runs) * int(unsafe.Sizeof(screen.Run{}))
	size += len(c.tabs) * int(unsafe.Sizeof(screen.Tab{}))
	for i := range c.runs {
		size += len(c.runs[i].Style.Link)
	}
	return size
}

// appendStyles appends the styles of the bytes [from, to). c may be nil.
func (c *cells) appendStyles(styles []screen.Style, from, to int) []screen.Style {
	if from >= to {
		return styles
	}
	var runs []screen.Run
	if c != nil {
		runs = c.runs
	}
	next := sort.Search(len(runs), func(i int) bool { return runs[i].Offset > from })
	var first screen.Style
	if next > 0 {
		first = runs[next-1].Style
	}
	styles = append(styles, first)
	for ; next < len(runs) && runs[next].Offset < to; next++ {
		styles = append(styles, runs[next].Style)
	}
	return styles
}

func (l line) rowCount() int {
	if l.cells == nil {
		return 1
	}
	return l.cells.rows
}

// cellAt returns which of the line's rows an offset is in, and its column there.
func (l line) cellAt(offset int) (row, col int) {
	rowStart := 0
	if l.cells != nil {
		row = sort.SearchInts(l.cells.wraps, offset+1)
	}
	if row > 0 {
		rowStart = l.cells.wraps[row-1]
	}
	before := l.text[min(rowStart, len(l.text)):min(offset, len(l.text))]
	blanks := offset - rowStart - len(before)
	if l.cells != nil && rowStart == 0 {
		blanks += l.cells.indent
	}
	return row, screen.Width(before) + blanks
}
