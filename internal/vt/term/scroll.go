package term

func (t *Terminal) setScrollRegion(top, bottom int) {
	if bottom == 0 || bottom > t.size.Rows {
		bottom = t.size.Rows
	}
	if top < bottom {
		t.sawTerminal()
		t.top, t.bottom = top-1, bottom-1
		t.setPosition(0, 0)
	}
}

// lineFeed serves LF, VT and FF.
func (t *Terminal) lineFeed() {
	t.index()
	if t.afterCR && t.newline == NewlineAuto {
		t.endLog()
		t.guessedFromCRLF = true
	}
	if t.modes.NewLine || t.isLog() {
		t.x = t.leftStop()
	}
	t.indentedByLF = t.indentedByLF || t.x > 0 && t.grid == t.primary
	t.hadCRLF = t.hadCRLF || t.afterCR
	t.fit.noteFeed()
}

func (t *Terminal) index() {
	switch {
	case t.y == t.bottom && t.betweenSides():
		t.scrollUp(1)
	case t.y != t.bottom && t.y < t.size.Rows-1:
		t.y++
	}
	t.wrapNext = false
}

func (t *Terminal) reverseIndex() {
	switch {
	case t.y == t.top && t.betweenSides():
		t.scrollDown(1)
	case t.y != t.top && t.y > 0:
		t.y--
	}
	t.wrapNext = false
	t.repaints++
}

// scrollUp scrolls the region. As in xterm, the lines go to the scrollback if
// the region starts at the top of the primary screen, and is as wide as that.
func (t *Terminal) scrollUp(n int) {
	n = min(n, t.bottom-t.top+1)
	if t.hasSideMargins() {
		t.reportPane(n)
		t.scrollRows(t.top, n)
		return
	}
	leavesScreen := t.top == 0 && t.grid == t.primary
	keep := leavesScreen && t.history.wanted()
	for y := t.top; y < t.top+n && (keep || t.opts.Scrolled != nil); y++ {
		line := t.line(t.grid, y)
		if keep {
			t.history.push(line)
		}
		if t.opts.Scrolled != nil {
			t.opts.Scrolled(line, t.grid.rows[y].unwritten)
		}
	}
	if leavesScreen {
		t.fit.scrolled = true
		t.refilledTo.row -= n
		if t.refilledTo.row < 0 {
			t.refilledTo = place{}
		}
	}
	t.grid.scroll(t.top, t.bottom, n, t.erased())
}

// reportPane tells Options.Scrolled of the first n rows between the margins.
func (t *Terminal) reportPane(n int) {
	for y := t.top; y < t.top+n && t.opts.Scrolled != nil; y++ {
		part := t.grid.edit(y).part(t.left, t.right+1)
		t.opts.Scrolled(t.lines.build(part, false, len(part), &t.pool), max(t.grid.rows[y].unwritten-t.left, 0))
	}
}

func (t *Terminal) scrollDown(n int) { t.scrollRows(t.top, -n) }

// scrollRows moves the region from row top on up by n, or down if n is negative.
func (t *Terminal) scrollRows(top, n int) {
	room := t.bottom - top + 1
	n = max(-room, min(n, room))
	if t.hasSideMargins() {
		t.grid.scrollPane(top, t.bottom, t.left, t.right+1, n, t.erased())
	} else {
		t.grid.scroll(top, t.bottom, n, t.erased())
	}
}

// shiftLines deletes n lines at the cursor, or inserts them if n is negative.
func (t *Terminal) shiftLines(n int) {
	if t.inRegion() {
		t.scrollRows(t.y, n)
		t.x, t.wrapNext = t.left, false
	}
}
