package term

func (t *Terminal) inRegion() bool { return t.y >= t.top && t.y <= t.bottom }

func (t *Terminal) decstbm(top, bottom int) {
	if bottom == 0 || bottom > t.size.Rows {
		bottom = t.size.Rows
	}
	if top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.cup(0, 0)
	}
}

// lineFeed serves LF, VT and FF.
func (t *Terminal) lineFeed() {
	if t.afterCR && t.newline == NewlineAuto {
		t.newline, t.onlyCRLF = NewlineTTY, true
	}
	t.ind()
	if t.modes.NewLine || t.newline != NewlineTTY {
		t.x = 0
	}
	t.stairs = t.stairs || t.x > 0
}

func (t *Terminal) ind() {
	if t.y == t.bottom {
		t.scrollUp(1)
	} else if t.y < t.size.Rows-1 {
		t.y++
	}
	t.wrapNext = false
}

func (t *Terminal) ri() {
	if t.y == t.top {
		t.scrollDown(1)
	} else if t.y > 0 {
		t.y--
	}
	t.wrapNext = false
	t.repaints++
}

// scrollUp scrolls the region. As in xterm, the lines go to the scrollback if
// the region starts at the top of the primary screen.
func (t *Terminal) scrollUp(n int) {
	n = min(n, t.bottom-t.top+1)
	keep := t.top == 0 && t.grid == t.primary && t.history.wanted()
	for y := t.top; y < t.top+n && (keep || t.opts.Scrolled != nil); y++ {
		line := t.line(t.grid, y)
		if keep {
			t.history.push(line)
		}
		if t.opts.Scrolled != nil {
			t.opts.Scrolled(line, t.grid.rows[y].unwritten)
		}
	}
	t.grid.scroll(t.top, t.bottom, n, t.erased())
}

func (t *Terminal) scrollDown(n int) {
	t.grid.scroll(t.top, t.bottom, -min(n, t.bottom-t.top+1), t.erased())
}

// shiftLines deletes n lines at the cursor, or inserts them if n is negative.
func (t *Terminal) shiftLines(n int) {
	if t.inRegion() {
		room := t.bottom - t.y + 1
		t.grid.scroll(t.y, t.bottom, max(-room, min(n, room)), t.erased())
		t.x, t.wrapNext = 0, false
	}
}
