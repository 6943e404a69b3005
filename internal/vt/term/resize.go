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
		t.resize(size)
	}
}

func (t *Terminal) resize(screenSize screen.Size) {
	t.opts.Size = screenSize
	size := t.gridSize(screenSize)
	if size == t.size {
		return
	}
	onAlternate := t.grid != t.primary
	saved := t.primary.saved
	primaryCursor := t.cursor
	if onAlternate {
		primaryCursor = cursor(saved)
	}
	primaryCursor = t.reflow(primaryCursor, size)

	t.size = size
	t.last = lastChar{}
	t.spare = nil
	t.resetMargins()
	t.growTabs()
	if t.alternate != nil {
		t.alternate = t.alternate.cropped(size)
	}
	if onAlternate {
		t.grid = t.alternate
		t.primary.saved = savedCursor(primaryCursor)
		t.moveTo(t.x, t.y)
	} else {
		t.grid = t.primary
		t.primary.saved = saved
		t.cursor = primaryCursor
	}
}

// reflow makes a new primary screen and scrollback, and returns where the cursor went.
// If it was on the last row, rows that come free are filled from the scrollback.
func (t *Terminal) reflow(at cursor, size screen.Size) cursor {
	// At the same width, only the lines that could come back on the screen matter.
	affected := size.Rows
	if size.Cols != t.size.Cols {
		affected = t.history.len()
	}
	above := t.history.take(affected)
	shown := t.Primary()
	refill := at.y >= len(shown)-1
	cursorRow := min(at.y, len(shown)-1)
	usedRows := max(len(screen.TrimBlank(shown)), cursorRow+1)

	// The rewrapper moves these three along with the text.
	oldTop := &place{row: len(above)}
	unreported := &place{row: len(above) + t.refilledTo.row, col: t.refilledTo.col}
	newCursor := &place{row: len(above) + cursorRow, col: at.x}
	if at.wrapNext {
		newCursor.col++
	}

	var rows []screen.Line // the new rows that have not scrolled off
	top := 0               // how many have
	scrollOff := func() {
		t.scrollOffRow(rows[0], top, *unreported)
		rows = rows[1:]
		top++
	}
	w := rewrapper{t: t, cols: size.Cols, places: []*place{oldTop, unreported, newCursor}, cursor: newCursor}
	w.emit = func(line screen.Line) {
		rows = append(rows, line)
		if len(rows) > size.Rows {
			scrollOff()
		}
	}
	w.rewrap(slices.Concat(above, shown[:usedRows]))
	for !refill && top < oldTop.row {
		scrollOff()
	}

	t.replacePrimary(rows, size)
	switch {
	case !unreported.moved: // it is past the end of the text
		t.refilledTo = place{row: len(rows)}
	case unreported.row >= top:
		t.refilledTo = place{row: unreported.row - top, col: unreported.col}
	default:
		t.refilledTo = place{}
	}
	at.x = min(newCursor.col, size.Cols-1)
	at.y = max(newCursor.row-top, 0)
	at.wrapNext = newCursor.col == size.Cols
	return at
}

// replacePrimary makes a new primary screen that shows lines.
func (t *Terminal) replacePrimary(lines []screen.Line, size screen.Size) {
	t.primary = newGrid(size, &t.pool)
	for y, line := range lines {
		r := t.primary.rows[y]
		r.cells = t.cellsOf(line)
		r.wrapped = line.Wrapped
		r.blanks = importBlanks(line.Blanks)
		if r.wrapped && len(r.cells) < size.Cols {
			r.cells = append(r.cells, cell{r: gap})
		}
		t.printed += len(r.cells)
	}
}

// scrollOffRow puts a row of the new layout in the scrollback.
// Options.Scrolled gets the part from unreported on, as it has had the rest before.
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
