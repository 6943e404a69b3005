package term

// cursor is the state that DECSC saves.
type cursor struct {
	x, y int
	// wrapNext means that the last column has been written, and the cursor
	// stays on it until the next character.
	wrapNext bool
	origin   bool // DECOM: positions count from the margins
	pen      pen
	charsets charsets
}

// A savedCursor holds no link, which is not an attribute that DECSC saves.
type savedCursor cursor

func (t *Terminal) saveCursor() {
	t.grid.saved = savedCursor(t.cursor)
	t.grid.saved.pen.link = 0
}

func (t *Terminal) restoreCursor() {
	link := t.pen.link
	t.cursor = cursor(t.grid.saved)
	t.pen.link = link
	t.moveTo(t.x, t.y)
	t.repaints++
}

// moveTo keeps the cursor on the screen or, in origin mode, in the region.
func (t *Terminal) moveTo(x, y int) {
	top, bottom := 0, t.size.Rows-1
	left, right := 0, t.size.Cols-1
	if t.origin {
		top, bottom = t.top, t.bottom
		left, right = t.left, t.right
	}
	t.x = max(left, min(x, right))
	t.y = max(top, min(y, bottom))
	t.wrapNext = false
	t.fit.forgetTarget()
}

// home returns the position from which absolute moves count.
func (t *Terminal) home() (x, y int) {
	if t.origin {
		return t.left, t.top
	}
	return 0, 0
}

// setPosition moves to an absolute position, counted from 0.
func (t *Terminal) setPosition(x, y int) {
	t.sawTerminal()
	left, top := t.home()
	t.moveTo(left+x, top+y)
	t.noteTarget(x, y)
	t.fit.scrolled = false
	t.homed = x == 0 && y == 0
	t.repaints++
}

// setRow moves to row y, counted from 0.
func (t *Terminal) setRow(y int) {
	t.sawTerminal()
	left, _ := t.home()
	t.setPosition(t.x-left, y)
}

// setColumn moves to column n, counted from 1.
func (t *Terminal) setColumn(n int) {
	left, _ := t.home()
	if n == 1 {
		t.fit.noteReturn(t.x)
	}
	t.moveTo(t.logColumn(left+n-1, n), t.y)
	t.noteTarget(n-1, t.y)
}

func (t *Terminal) carriageReturn() {
	t.fit.noteReturn(t.x)
	t.x = t.leftStop()
	t.wrapNext = false
}

func (t *Terminal) cursorForward(n int) {
	x := t.logColumn(t.x+n, n)
	t.moveTo(min(x, t.rightStop()), t.y)
	t.noteTarget(x, t.y)
}

// cursorBack moves left. With reverse wrap it goes on at the end of a row that wrapped into this one.
func (t *Terminal) cursorBack(n int) {
	left := t.leftStop()
	if t.modes.reverseWrap && !t.modes.noWrap {
		if t.wrapNext { // as in xterm, undoing that is the first step
			n--
		}
		for n > t.x-left && t.continuesRowAbove() {
			n -= t.x - left + 1
			t.x, t.y = t.right, t.y-1
			t.repaints++
		}
	}
	t.moveTo(max(t.x-n, left), t.y)
}

// continuesRowAbove reports whether text wrapped into the cursor's row, other than across the top margin.
func (t *Terminal) continuesRowAbove() bool {
	return t.y > 0 && t.y != t.top && t.grid.rows[t.y-1].wrapped
}

// cursorUp moves up, and stops at the top margin unless it starts above it.
func (t *Terminal) cursorUp(n int) {
	t.homed = false
	t.noteUp(n)
	y := t.y - n
	if t.y >= t.top {
		y = max(y, t.top)
	}
	t.moveTo(t.x, y)
	t.repaints++
}

// cursorDown moves down, and stops at the bottom margin unless it starts below it.
func (t *Terminal) cursorDown(n int) {
	t.fit.frame.feeds += n
	y := t.y + n
	if t.y <= t.bottom {
		y = min(y, t.bottom)
	}
	t.moveTo(t.x, y)
}
