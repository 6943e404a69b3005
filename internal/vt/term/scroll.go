package term

// index moves down a row, or scrolls at the bottom margin.
func (t *Terminal) index() {
	switch {
	case t.y == t.bottom && t.betweenSides():
		t.scrollUp(1)
	case t.y != t.bottom && t.y < t.size.Rows-1:
		t.y++
	}
	t.wrapNext = false
}

// reverseIndex moves up a row, or scrolls at the top margin.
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
	needsLines := keep || t.opts.Scrolled != nil
	for y := t.top; needsLines && y < t.top+n; y++ {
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
	if t.opts.Scrolled == nil {
		return
	}
	for y := t.top; y < t.top+n; y++ {
		part := t.grid.edit(y).part(t.left, t.right+1)
		line := t.lines.build(part, false, len(part), &t.pool)
		unwritten := max(t.grid.rows[y].unwritten-t.left, 0)
		t.opts.Scrolled(line, unwritten)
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
		t.x = t.left
		t.wrapNext = false
	}
}
