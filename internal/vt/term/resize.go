package term

import (
	"slices"

	"terminal-capture/internal/vt/screen"
)

// Resize changes the size, which must pass Check. The primary screen and the
// scrollback are wrapped anew, so that no text is lost. The alternate screen is
// cropped, because its program will draw it again.
func (t *Terminal) Resize(size screen.Size) {
	if size != t.opts.Size {
		t.playBacklog()
		t.resize(size)
	}
}

func (t *Terminal) resize(size screen.Size) {
	t.opts.Size, size = size, t.gridSize(size)
	if size == t.size {
		return
	}
	onAlternate := t.grid != t.primary
	primaryCursor := &t.cursor
	if onAlternate {
		primaryCursor = (*cursor)(&t.primary.saved)
	}
	saved := t.primary.saved
	moved := t.reflow(*primaryCursor, size)
	t.size, t.last, t.spare = size, lastChar{}, nil
	t.resetMargins()
	t.growTabs()
	if t.alternate != nil {
		t.alternate = t.alternate.cropped(size)
	}
	if onAlternate {
		t.primary.saved, t.grid = savedCursor(moved), t.alternate
		t.moveTo(t.x, t.y)
	} else {
		t.primary.saved, t.grid, t.cursor = saved, t.primary, moved
	}
}

// reflow makes a new primary screen and scrollback, and returns where the cursor went.
// If it was on the last row, rows that come free are filled from the scrollback.
func (t *Terminal) reflow(at cursor, size screen.Size) cursor {
	above := t.history.take(size.Cols != t.size.Cols, size.Rows)
	shown := t.Primary()
	refill := at.y >= len(shown)-1
	shown = shown[:max(len(screen.TrimBlank(shown)), min(at.y+1, len(shown)))]

	oldTop := &place{row: len(above)}
	unreported := &place{row: len(above) + t.refilledTo.row, col: t.refilledTo.col}
	caret := &place{row: len(above) + min(at.y, len(shown)-1), col: at.x}
	if at.wrapNext {
		caret.col++
	}

	var rows []screen.Line // the last of the new rows
	top := 0               // the number of the first of those
	scrollOff := func() {
		t.scrollOffRow(rows[0], top, *unreported)
		rows = rows[1:]
		top++
	}
	w := rewrapper{t: t, cols: size.Cols, places: []*place{oldTop, unreported, caret}}
	w.emit = func(line screen.Line) {
		rows = append(rows, line)
		if len(rows) > size.Rows {
			scrollOff()
		}
	}
	w.rewrap(slices.Concat(above, shown))
	for !refill && top < oldTop.row {
		scrollOff()
	}

	t.primary = newGrid(size, &t.pool)
	for y, line := range rows {
		r := t.primary.rows[y]
		r.cells, r.wrapped = t.cellsOf(line), line.Wrapped
		if r.wrapped && len(r.cells) < size.Cols {
			r.cells = append(r.cells, cell{r: gap})
		}
		t.printed += len(r.cells)
	}
	t.refilledTo = place{}
	if unreported.moved && unreported.row >= top {
		t.refilledTo = place{row: unreported.row - top, col: unreported.col}
	} else if !unreported.moved {
		t.refilledTo = place{row: len(rows)}
	}
	at.wrapNext = caret.col == size.Cols
	at.x, at.y = min(caret.col, size.Cols-1), max(caret.row-top, 0)
	return at
}

// scrollOffRow puts a row of the new layout in the scrollback, and reports the part of it that has never been there.
func (t *Terminal) scrollOffRow(line screen.Line, row int, unreported place) {
	if t.history.wanted() {
		t.history.push(line)
	}
	if t.opts.Scrolled == nil || !unreported.moved || row < unreported.row {
		return
	}
	if row == unreported.row && unreported.col > 0 {
		wrapped := line.Wrapped
		line = line.Columns(unreported.col, maxLogCols)
		line.Wrapped = wrapped
	}
	t.opts.Scrolled(line, 0)
}

func (g *grid) cropped(size screen.Size) *grid {
	cropped := newGrid(size, g.texts)
	cropped.saved = g.saved
	for y := range min(size.Rows, len(g.rows)) {
		cropped.rows[y].cells = g.edit(y).part(0, size.Cols)
	}
	return cropped
}
