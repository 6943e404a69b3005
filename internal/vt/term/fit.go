package term

import "terminal-capture/internal/vt/screen"

// A Misfit holds the signs that output was made for a larger screen.
type Misfit struct {
	// Needed is the size that holds all the text that was placed outside the screen, or zero.
	Needed screen.Size
	// Narrow means that lines were redrawn as if they had not wrapped.
	Narrow bool
	// Short means that a redraw went back to lines that had scrolled off.
	Short bool
}

// Misfit returns the signs so far.
func (t *Terminal) Misfit() Misfit {
	t.playBacklog()
	found := t.fit.found
	found.Narrow = found.Narrow || t.fit.ignoredWraps()
	return found
}

// fit looks for those signs.
type fit struct {
	found Misfit
	// suspect is what the last move shows, if text is printed where it ended.
	suspect    Misfit
	hasSuspect bool

	scrolled bool // the primary screen has scrolled since the last absolute move

	// The frame is what has been drawn since the cursor last went up.
	rowsUp        int  // by how many rows it went up
	passedWrap    bool // some of them were wrapped
	passedLineEnd bool // some of them ended a line, so this is no line editor
	feeds, wraps  int  // in the frame

	lineWrapped bool // since the last CR
	returns     int  // from a wrapped part of this line
}

// noteTarget notes the position that a move asked for.
func (t *Terminal) noteTarget(x, y int) {
	var needed screen.Size
	if x >= t.size.Cols && x+1 < toTheEdge {
		needed.Cols = x + 1
	}
	if y >= t.size.Rows && y+1 < toTheEdge {
		needed.Rows = y + 1
	}
	if needed != (screen.Size{}) {
		t.fit.suspect, t.fit.hasSuspect = Misfit{Needed: needed}, true
	}
}

// confirmSuspect is called when text is printed after a suspect move.
func (t *Terminal) confirmSuspect() {
	found, suspect := &t.fit.found, t.fit.suspect
	found.Short = found.Short || suspect.Short
	if suspect.Needed != (screen.Size{}) {
		found.Needed.Rows = max(found.Needed.Rows, suspect.Needed.Rows, t.opts.Size.Rows)
		found.Needed.Cols = max(found.Needed.Cols, suspect.Needed.Cols, t.opts.Size.Cols)
	}
	t.fit.suspect, t.fit.hasSuspect = Misfit{}, false
}

// forgetTarget is called when the cursor leaves the place of a suspect move.
// One that stopped at the top has misplaced all that follows, so it stays suspect.
func (f *fit) forgetTarget() { f.suspect.Needed = screen.Size{} }

// noteUp notes that the cursor is about to go up by n rows.
func (t *Terminal) noteUp(n int) {
	t.homed = false
	f := &t.fit
	if f.feeds+f.wraps > 0 {
		f.found.Narrow = f.found.Narrow || f.ignoredWraps()
		f.rowsUp, f.feeds, f.wraps = 0, 0, 0
		f.passedWrap, f.passedLineEnd = false, false
	}
	f.rowsUp += n
	f.returns, f.lineWrapped = 0, false
	for y := max(t.y-n-1, 0); y < t.y; y++ {
		wrapped := t.grid.rows[y].wrapped
		f.passedWrap = f.passedWrap || wrapped
		f.passedLineEnd = f.passedLineEnd || !wrapped && y >= t.y-n
	}
	if n > t.y && n < toTheEdge && f.scrolled && t.grid == t.primary {
		f.suspect.Short, f.hasSuspect = true, true
	}
}

// ignoredWraps reports whether the writer went up by as many rows as it then
// wrote lines, though those lines take more rows than that:
//
//	CSI 2 A, a line that wraps, LF, another line, LF
func (f *fit) ignoredWraps() bool {
	return f.passedWrap && f.passedLineEnd && f.wraps > 0 && f.feeds == f.rowsUp
}

func (f *fit) noteWrap() {
	f.wraps++
	f.lineWrapped = true
}

func (f *fit) noteFeed() {
	f.feeds++
	f.returns, f.lineWrapped = 0, false
}

// noteReturn finds a progress line that wraps each time that it is drawn. Shells
// also send CR after a wrap, but only once, or after no more than a space.
func (f *fit) noteReturn(x int) {
	if f.lineWrapped && x > 1 {
		f.returns++
		f.found.Narrow = f.found.Narrow || f.returns > 1
	}
	f.lineWrapped = false
	f.forgetTarget()
}
