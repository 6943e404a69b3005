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
	found := t.fit.found
	found.Narrow = found.Narrow || t.fit.frame.ignoredWraps()
	return found
}

// A misfitDetector looks for those signs. It does not affect the screen.
type misfitDetector struct {
	found Misfit
	// suspect is the sign that the last move gives, which counts only once text is printed.
	// A program may move past the edge just to ask for the position, and so learn the size.
	suspect    Misfit
	hasSuspect bool

	scrolled bool // the primary screen has scrolled since the last absolute move

	frame frame

	lineWrapped bool // since the last CR
	returns     int  // the CRs from a wrapped part of this line
}

// A frame is a move up, and what has been drawn since.
type frame struct {
	rowsUp        int
	passedWrap    bool // the move went over a wrapped row, or ended just below one
	passedLineEnd bool // it went over the end of a line, so this is no line editor
	feeds         int
	wraps         int
}

// noteTarget notes the position that a move asked for. In 8 columns, CSI 2;20 H
// and then text show that 20 are needed.
func (t *Terminal) noteTarget(x, y int) {
	var needed screen.Size
	if x >= t.size.Cols && x+1 < toTheEdge {
		needed.Cols = x + 1
	}
	if y >= t.size.Rows && y+1 < toTheEdge {
		needed.Rows = y + 1
	}
	if needed != (screen.Size{}) {
		t.fit.suspect = Misfit{Needed: needed}
		t.fit.hasSuspect = true
	}
}

// confirmSuspect is called when text is printed after a suspect move.
func (t *Terminal) confirmSuspect() {
	found := &t.fit.found
	suspect := t.fit.suspect
	found.Short = found.Short || suspect.Short
	if suspect.Needed != (screen.Size{}) {
		found.Needed.Rows = max(found.Needed.Rows, suspect.Needed.Rows, t.opts.Size.Rows)
		found.Needed.Cols = max(found.Needed.Cols, suspect.Needed.Cols, t.opts.Size.Cols)
	}
	t.fit.suspect = Misfit{}
	t.fit.hasSuspect = false
}

// forgetTarget is called when the cursor leaves the place of a suspect move.
// A move up that was stopped by the top has misplaced all that follows, so Short stays.
func (f *misfitDetector) forgetTarget() { f.suspect.Needed = screen.Size{} }

// noteUp notes that the cursor is about to go up by n rows. The screen is too short if
// that leads past the top to lines that have scrolled off: in 4 rows, five lines and CSI 5 A.
func (t *Terminal) noteUp(n int) {
	f := &t.fit
	if f.frame.feeds+f.frame.wraps > 0 {
		f.found.Narrow = f.found.Narrow || f.frame.ignoredWraps()
		f.frame = frame{}
	}
	f.frame.rowsUp += n
	f.leaveLine()
	target := t.y - n
	for y := max(target-1, 0); y < t.y; y++ {
		if t.grid.rows[y].wrapped {
			f.frame.passedWrap = true
		} else if y >= target {
			f.frame.passedLineEnd = true
		}
	}
	pastTop := target < 0 && n < toTheEdge
	if pastTop && f.scrolled && t.grid == t.primary {
		f.suspect.Short = true
		f.hasSuspect = true
	}
}

// ignoredWraps reports whether the writer went up by as many rows as it then
// wrote lines, though those lines take more rows than that:
//
//	CSI 2 A, a line that wraps, LF, another line, LF
func (f *frame) ignoredWraps() bool {
	overWrappedLines := f.passedWrap && f.passedLineEnd
	return overWrappedLines && f.wraps > 0 && f.feeds == f.rowsUp
}

func (f *misfitDetector) noteWrap() {
	f.frame.wraps++
	f.lineWrapped = true
}

func (f *misfitDetector) noteFeed() {
	f.frame.feeds++
	f.leaveLine()
}

func (f *misfitDetector) leaveLine() {
	f.returns = 0
	f.lineWrapped = false
}

// noteReturn is called for a CR from column x. It finds a progress line that wraps each
// time that it is drawn. Shells also send CR after a wrap, but only once, or after no
// more than a space. In 8 columns:
//
//	"a wide 10%\ra wide 99%\r\n"    too narrow
//	"12345678 \r12345678 \rab"      a shell that forces the wrap
func (f *misfitDetector) noteReturn(x int) {
	if f.lineWrapped && x > 1 {
		f.returns++
		f.found.Narrow = f.found.Narrow || f.returns > 1
	}
	f.lineWrapped = false
	f.forgetTarget()
}
