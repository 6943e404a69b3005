package term

import (
	"slices"

	"terminal-capture/internal/vt/screen"
)

// A grid is the primary or the alternate screen.
//
// Its cells live in vt10x, which takes text one character at a time and
// slowly. So changes to a row gather in a draft, and reach vt10x when the
// screen is read. Text that is overwritten or scrolls off before anyone looks
// never gets there. That is the draft fast path; the plain path is to commit
// after every token.
type grid struct {
	store *store
	texts *pool // the terminal's
	rows  []*row
	cols  int
	// stored counts the rows that are not drafts.
	stored int
	saved  savedCursor
	// oldTexts has the text of each row that vt10x holds from before reset, until the next commit.
	oldTexts []string
}

// A row is in one of the three forms that the package comment lists.
type row struct {
	cells   cells   // of a draft; for a row in vt10x, only the length counts
	asText  textRow // if it has any text, the row is a draft without cells
	draft   bool    // what vt10x has for this row is out of date
	wrapped bool    // the text goes on in the next row
	// unwritten is how many columns, from the left, have had nothing printed in them since the last Mark.
	unwritten int
	line      *screen.Line // what was last read, until the row changes
	blanks    *rowBlanks   // or nil; see blanks.go
	unseen    columns      // see unseen.go
}

func (r *row) isText() bool { return r.asText.width > 0 }

// isBlankFrom reports whether the row is a draft that ends before column x.
func (r *row) isBlankFrom(x int) bool { return r.draft && x >= len(r.cells) && x >= r.asText.width }

func newGrid(size screen.Size, texts *pool) *grid {
	g := &grid{rows: make([]*row, size.Rows), cols: size.Cols, texts: texts}
	rows := make([]row, size.Rows)
	for y := range rows {
		rows[y].draft = true
		g.rows[y] = &rows[y]
	}
	return g
}

// reset makes the grid as good as new, and returns it.
func (g *grid) reset() *grid {
	g.oldTexts = g.oldTexts[:0]
	for _, r := range g.rows {
		if r.line != nil {
			g.oldTexts = append(g.oldTexts, r.line.Text)
		}
		r.asText.reset()
		*r = row{cells: r.cells[:0], asText: r.asText, draft: true}
	}
	g.stored = 0
	g.saved = savedCursor{}
	return g
}

// edit returns the cells of row y, to be changed.
func (g *grid) edit(y int) *cells {
	r := g.rows[y]
	if !r.draft || r.isText() {
		g.open(y)
	}
	return &r.cells
}

// print returns columns [from, to) of row y, to be printed in.
func (g *grid) print(y, from, to int) []cell {
	r := g.rows[y]
	r.unwritten = min(r.unwritten, from)
	r.forgetBlanks(from, to)
	return g.edit(y).span(from, to)
}

// open makes row y a draft of cells.
func (g *grid) open(y int) {
	r := g.rows[y]
	r.cells = g.load(y)
	if !r.draft {
		r.draft = true
		r.line = nil
		g.stored--
	}
}

// openAll makes every row a draft of cells.
func (g *grid) openAll() {
	for y := range g.rows {
		g.open(y)
	}
}

// load returns the cells of row y, valid until the grid is next used.
func (g *grid) load(y int) cells {
	r := g.rows[y]
	if r.isText() {
		g.expandText(r)
	}
	if r.draft || len(r.cells) == 0 {
		return r.cells
	}
	return g.store.read(r.cells[:0], y, len(r.cells))
}

// maxShift is the furthest that realign looks.
const maxShift = 64

// minExtras is how many dead entries a store may have beyond one for each cell.
const minExtras = 4096

// commit moves every draft into vt10x.
func (g *grid) commit() {
	g.realign()
	widest := 0
	for _, r := range g.rows {
		if r.isText() {
			g.expandText(r)
		}
		widest = max(widest, len(r.cells))
	}
	if g.store == nil {
		if widest == 0 {
			return // making vt10x would be most of the work for an empty input
		}
		g.store = newStore(len(g.rows), min(max(widest, screen.DefaultCols), g.cols))
	}
	g.store.widen(widest, g.cols)
	if len(g.store.extras) > len(g.rows)*g.store.cols+minExtras {
		g.openAll()
		g.store.forget()
	}
	for y, r := range g.rows {
		if r.draft && len(r.cells) > 0 {
			g.store.write(y, r.cells)
		}
		r.draft = false
	}
	g.stored = len(g.rows)
}

// realign serves a series of snapshots, in which each screen is often the one before,
// scrolled up. It scrolls vt10x by as much, so that fewer cells differ. A wrong guess
// only costs time, as every cell is compared afterwards.
func (g *grid) realign() {
	oldTexts := g.oldTexts
	g.oldTexts = g.oldTexts[:0]
	if g.store == nil || len(oldTexts) != len(g.rows) {
		return
	}
	bestShift, mostSame := 0, 0
	for shift := range min(len(oldTexts), maxShift) {
		same := 0
		for y, text := range oldTexts[shift:] {
			if text == string(g.rows[y].asText.text) {
				same += len(text)
			}
		}
		if same > mostSame {
			bestShift, mostSame = shift, same
		}
	}
	if bestShift > 0 {
		g.store.scroll(0, len(g.rows)-1, bestShift)
	}
}

// setWrapped says whether the text of row y goes on in the next row.
func (g *grid) setWrapped(y int, wrapped bool) {
	if y >= 0 && g.rows[y].wrapped != wrapped {
		g.rows[y].wrapped = wrapped
		g.rows[y].line = nil
	}
}

// fill sets columns [from, to) of row y.
func (g *grid) fill(y, from, to int, with cell) {
	r := g.rows[y]
	if from == 0 && to == g.cols { // no need to load what is about to go
		r.cells = r.cells[:0]
		r.asText.reset()
		r.unseen = columns{}
	}
	r.forgetBlanks(from, to)
	isBlankAlready := with == blank && r.isBlankFrom(from)
	if !isBlankAlready {
		g.edit(y).fill(from, to, with)
	}
	if to == g.cols {
		g.setWrapped(y, false)
	}
}

// insert moves columns [x, end) of row y to the right by n. What passes end is lost.
func (g *grid) insert(y, x, end, n int, with cell) {
	n = min(n, end-x)
	g.rows[y].forgetBlanks(x, end)
	if row := g.edit(y); x < len(*row) {
		row.split(x)
		row.fill(end-n, end, blank)
		last := min(len(*row), end-n)
		row.span(last, last+n)
		copy((*row)[x+n:], (*row)[x:last])
		clear((*row)[x : x+n]) // leaves no spacer for fill to repair
	}
	g.edit(y).fill(x, x+n, with)
}

// remove deletes n cells of row y at column x, and closes up the rest as far as end.
func (g *grid) remove(y, x, end, n int, with cell) {
	n = min(n, end-x)
	g.rows[y].forgetBlanks(x, end)
	row := g.edit(y)
	row.split(x)
	moved := row.part(x+n, end)
	if x < len(*row) {
		copy((*row)[x:], moved)
		vacated := (*row)[x+len(moved) : min(end, len(*row))]
		clear(vacated) // leaves no spacer for fill to repair
		row.fill(x+len(moved), end, blank)
	}
	g.fill(y, end-n, end, with)
}

// scroll moves rows top to bottom up by n, or down if n is negative, and fills
// the rows that come in. The size of n is at most the number of rows.
func (g *grid) scroll(top, bottom, n int, with cell) {
	if g.stored > 0 {
		g.store.scroll(top, bottom, n)
	}
	region := g.rows[top : bottom+1]
	from, to := bottom+1-n, bottom+1 // the rows that come in
	switch {
	case n == 1 && len(region) == len(g.rows): // the usual case, in which the other rows need not move
		g.setWrapped(bottom, false)
		g.rows = append(g.rows[1:], g.rows[0])
	case n > 0:
		g.setWrapped(bottom, false)
		rotate(region, n)
	default:
		rotate(region, len(region)+n)
		g.setWrapped(bottom, false)
		from, to = top, top-n
	}
	g.setWrapped(top-1, false)
	for y := from; y < to; y++ {
		g.fill(y, 0, g.cols, with)
	}
}

// rotate moves the first n rows to the end.
func rotate(rows []*row, n int) {
	if n == 1 {
		first := rows[0]
		copy(rows, rows[1:])
		rows[len(rows)-1] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

// scrollPane is scroll for columns [from, to) alone: a pane between side margins.
func (g *grid) scrollPane(top, bottom, from, to, n int, with cell) {
	y, step := top, 1
	if n < 0 {
		y, step = bottom, -1
	}
	for ; y >= top && y <= bottom; y += step {
		source := y + n
		if source < top || source > bottom {
			g.fill(y, from, to, with)
			continue
		}
		moved := g.edit(source).part(from, to)
		g.fill(y, from, to, blank)
		copy(g.edit(y).span(from, from+len(moved)), moved)
		if firstWritten := g.rows[source].unwritten; firstWritten < to {
			g.rows[y].unwritten = min(g.rows[y].unwritten, max(firstWritten, from))
		}
	}
}

// cropped returns a grid of another size, with as much of the top left as fits.
func (g *grid) cropped(size screen.Size) *grid {
	cropped := newGrid(size, g.texts)
	cropped.saved = g.saved
	for y := range min(size.Rows, len(g.rows)) {
		cropped.rows[y].cells = g.edit(y).part(0, size.Cols)
	}
	return cropped
}
