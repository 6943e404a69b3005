package term

// cursor is the state that DECSC saves.
type cursor struct {
	x, y int
	// wrapNext means that the last column has been written, and the cursor
	// stays on it until the next character.
	wrapNext bool
	origin   bool // DECOM
	pen      pen
	charsets charsets
}

// A savedCursor holds no link, which is not an attribute that DECSC saves.
type savedCursor cursor

func (t *Terminal) decsc() {
	t.grid.saved = savedCursor(t.cursor)
	t.grid.saved.pen.link = 0
}

func (t *Terminal) decrc() {
	link := t.pen.link
	t.cursor = cursor(t.grid.saved)
	t.pen.link = link
	t.moveTo(t.x, t.y)
	t.repaints++
}

// moveTo keeps the cursor on the screen or, in origin mode, in the region.
func (t *Terminal) moveTo(x, y int) {
	top, bottom := 0, t.size.Rows-1
	if t.origin {
		top, bottom = t.top, t.bottom
	}
	t.x, t.y, t.wrapNext = max(0, min(x, t.size.Cols-1)), max(top, min(y, bottom)), false
}

// cup moves to an absolute position, counted from 0.
func (t *Terminal) cup(x, y int) {
	if t.origin {
		y += t.top
	}
	t.moveTo(x, y)
	t.repaints++
	t.sawTerminal()
}

// cuu moves up, and stops at the top margin unless it starts above it.
func (t *Terminal) cuu(n int) {
	y := t.y - n
	if t.y >= t.top {
		y = max(y, t.top)
	}
	t.moveTo(t.x, y)
	t.repaints++
}

// cud moves down, and stops at the bottom margin unless it starts below it.
func (t *Terminal) cud(n int) {
	y := t.y + n
	if t.y <= t.bottom {
		y = min(y, t.bottom)
	}
	t.moveTo(t.x, y)
}

// sawTerminal ends NewlineAuto's guess that the input is a plain text file.
func (t *Terminal) sawTerminal() {
	if t.onlyCRLF = false; t.newline == NewlineAuto {
		t.newline = NewlineTTY
	}
}
