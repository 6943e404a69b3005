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

// gridSize returns the size of the grid for a screen of the given size.
func (t *Terminal) gridSize(size screen.Size) screen.Size {
	if t.marginless {
		size.Cols = min(maxLogCols, screen.MaxRows*screen.MaxCols/size.Rows)
	}
	return size
}

// logColumn returns the column at which a move ends. That is x, unless its parameter n
// means "to the edge" in a log, which has none. Then it is the edge of the screen or the
// end of the text, whichever is further. In 8 columns, "ok", CSI 999 C and "x" give:
//
//	ok     x
func (t *Terminal) logColumn(x, n int) int {
	if t.marginless && n >= toTheEdge {
		return max(t.opts.Size.Cols-1, len(t.grid.load(t.y)))
	}
	return x
}
