package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A place is a position in a list of rows, which a rewrapper keeps on its character.
type place struct {
	row, col int
	moved    bool // row and col are in the new rows, not the old ones
}

// pastLastColumn is beyond the end of any row.
const pastLastColumn = maxLogCols + 1

// A rewrapper breaks lines into rows of another width.
type rewrapper struct {
	t      *Terminal
	cols   int
	places []*place
	cursor *place // one of places
	emit   func(screen.Line)

	row     cells // the one being filled
	emitted int
}

func (w *rewrapper) rewrap(lines []screen.Line) {
	for i, line := range lines {
		isWholeLine := len(w.row) == 0 && !line.Wrapped
		blanks := w.blanksBeforeCursor(i, line)
		if isWholeLine && line.Width()+blanks <= w.cols {
			w.move(i, 0, pastLastColumn)
			w.emit(line)
			w.emitted++
			continue
		}
		end := 0
		for span := range line.Cells() {
			end = span.Col + span.Width
			w.add(i, span)
		}
		for range blanks {
			w.add(i, screen.Span{Text: " ", Col: end, Width: 1})
			end++
		}
		w.move(i, end, pastLastColumn)
		if !line.Wrapped || i == len(lines)-1 {
			w.endRow(false)
		}
	}
}

// blanksBeforeCursor counts the columns between the end of a line's text and the cursor.
// They wrap as text does, so that what comes next keeps its distance. In 5 columns,
// "Name: " and then "Bob" give:
//
//	Name:
//	 Bob
func (w *rewrapper) blanksBeforeCursor(oldRow int, line screen.Line) int {
	hasCursor := !w.cursor.moved && w.cursor.row == oldRow
	isEmptyLine := line.Text == "" && len(w.row) == 0
	if !hasCursor || isEmptyLine || line.Wrapped {
		return 0
	}
	return max(w.cursor.col-line.Width(), 0)
}

// add appends one character of an old row.
func (w *rewrapper) add(oldRow int, span screen.Span) {
	if span.Width > w.cols {
		return
	}
	if len(w.row)+span.Width > w.cols {
		if len(w.row) < w.cols {
			w.row = append(w.row, cell{r: gap})
		}
		w.endRow(true)
	}
	w.move(oldRow, span.Col, span.Col+span.Width)
	w.row = w.t.appendCell(w.row, span)
}

// move is called when columns [from, to) of an old row come next in the new row.
// It gives the places in those columns their new position.
func (w *rewrapper) move(oldRow, from, to int) {
	for _, p := range w.places {
		if !p.moved && p.row == oldRow && p.col < to {
			*p = place{row: w.emitted, col: len(w.row) + max(p.col-from, 0), moved: true}
		}
	}
}

func (w *rewrapper) endRow(wrapped bool) {
	w.emit(w.t.lines.build(w.row, wrapped, w.cols, &w.t.pool))
	w.row = w.row[:0]
	w.emitted++
}

// cellsOf turns a line back into cells.
func (t *Terminal) cellsOf(line screen.Line) (row cells) {
	for span := range line.Cells() {
		row = t.appendCell(row, span)
	}
	return row
}

func (t *Terminal) appendCell(row cells, span screen.Span) cells {
	r, size := utf8.DecodeRuneInString(span.Text)
	if size < len(span.Text) {
		r = t.pool.internCluster([]byte(span.Text))
	}
	style := span.Style
	p := pen{fg: style.FG, bg: style.BG, attrs: style.Attrs, link: t.pool.intern([]byte(style.Link))}
	row = append(row, cell{r: r, pen: p})
	if span.Width == 2 {
		row = append(row, cell{r: spacer, pen: p})
	}
	return row
}
