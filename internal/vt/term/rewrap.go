package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A place is a position in a list of rows, which a rewrapper keeps on its character.
type place struct {
	row, col int
	moved    bool // it counts in the new rows
}

// A rewrapper breaks lines into rows of another width.
type rewrapper struct {
	t      *Terminal
	cols   int
	places []*place
	emit   func(screen.Line)

	row     cells // the one being filled
	emitted int
}

func (w *rewrapper) rewrap(lines []screen.Line) {
	for i, line := range lines {
		ends := !line.Wrapped || i == len(lines)-1
		if len(w.row) == 0 && !line.Wrapped && line.Width() <= w.cols {
			w.move(i, 0, maxLogCols+1)
			w.emit(line)
			w.emitted++
			continue
		}
		end := 0
		for span := range line.Cells() {
			end = span.Col + span.Width
			w.add(i, span)
		}
		w.move(i, end, maxLogCols+1)
		if ends {
			w.endRow(false)
		}
	}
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

// move takes the places before column to of an old row along, as its column from comes next in the new one.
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
		r = clusterBase + rune(t.pool.intern([]byte(span.Text)))
	}
	style := span.Style
	p := pen{style.FG, style.BG, style.Attrs, t.pool.intern([]byte(style.Link))}
	row = append(row, cell{r, p})
	if span.Width == 2 {
		row = append(row, cell{spacer, p})
	}
	return row
}
