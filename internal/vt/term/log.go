package term

import "terminal-capture/internal/vt/screen"

// A log is input whose LF also returns the carriage. It was not written for a
// screen of a known width, so with Options.OpenMargin it is given none.

const (
	// maxLogCols is where even a log's line wraps, to bound memory.
	maxLogCols = 16384
	// toTheEdge is the least count or position that means "as far as possible".
	toTheEdge = 999
)

func (t *Terminal) isLog() bool { return t.newline != NewlineTTY }

// gridSize returns the size of the grid for a screen of the given size.
func (t *Terminal) gridSize(size screen.Size) screen.Size {
	if t.marginless {
		size.Cols = min(maxLogCols, screen.MaxRows*screen.MaxCols/size.Rows)
	}
	return size
}

// sawTerminal ends NewlineAuto's guess that the input is a log.
func (t *Terminal) sawTerminal() {
	t.guessedFromCRLF = false
	if t.newline == NewlineAuto {
		t.endLog()
	}
}

func (t *Terminal) endLog() {
	t.newline, t.marginless = NewlineTTY, false
	t.resize(t.opts.Size)
}

// logColumn returns where a move by or to n columns ends, which is x. But a log
// has no edge to go to, so that of the screen or of the text stands in.
func (t *Terminal) logColumn(x, n int) int {
	if t.marginless && n >= toTheEdge {
		return max(t.opts.Size.Cols-1, len(t.grid.load(t.y)))
	}
	return x
}

// tab is HT. At the margin a terminal ignores it, which would run two fields
// of a log or of a joined line together, so there it is a space.
func (t *Terminal) tab() {
	atMargin := t.x == t.size.Cols-1 && (t.isLog() || t.opts.Joined)
	if !atMargin {
		t.tabForward(1)
		return
	}
	row := *t.grid.edit(t.y)
	switch {
	case t.wrapNext:
		t.tabPending = true
	case t.x > 0 && len(row) == t.x && !row[t.x-1].isEmpty():
		t.put(blank, 1)
	}
}
