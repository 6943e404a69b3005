package term

// erased is what erasing leaves: a space with the current background.
// Without a margin, that would have no end.
func (t *Terminal) erased() cell {
	if t.marginless {
		return blank
	}
	return cell{' ', pen{bg: t.pen.bg}}
}

// eraseInLine erases in the line. During a pending wrap the cursor is still on the last
// column, so that is erased too, and the wrap is cancelled.
func (t *Terminal) eraseInLine(which int) {
	from, to := 0, t.size.Cols
	switch which {
	case 0:
		from = t.x
	case 1:
		to = t.x + 1
	case 2:
	default:
		return
	}
	t.grid.fill(t.y, from, to, t.erased())
	t.wrapNext = false
}

func (t *Terminal) eraseInDisplay(which int) {
	from, to := 0, t.size.Rows
	switch which {
	case 0:
		from = t.y + 1
	case 1:
		to = t.y
	case 2:
	case 3:
		t.history.clear()
		t.wipes++
		return
	default:
		return
	}
	if t.opts.Clearing != nil && t.clearsPrimary(which) {
		t.opts.Clearing()
	}
	t.eraseInLine(which)
	for y := from; y < to; y++ {
		t.grid.fill(y, 0, t.size.Cols, t.erased())
	}
	if t.grid == t.primary && (which != 0 || t.x+t.y == 0) {
		t.detachHistory()
	}
	t.repaints++
}

// clearsPrimary reports whether ED clears the primary screen. A block of progress lines
// may start at the top too, but its writer goes up to there, and does not address it.
func (t *Terminal) clearsPrimary(which int) bool {
	fromHome := which == 0 && t.homed && t.x+t.y == 0
	return t.grid == t.primary && (which == 2 || fromHome)
}

func (t *Terminal) eraseChars(n int) {
	t.grid.fill(t.y, t.x, min(t.x+n, t.size.Cols), t.erased())
	t.wrapNext = false
}

func (t *Terminal) insertChars(n int) {
	if t.betweenSides() {
		t.grid.insert(t.y, t.x, t.right+1, n, t.erased())
	}
	t.wrapNext = false
}

func (t *Terminal) deleteChars(n int) {
	if t.betweenSides() {
		t.grid.remove(t.y, t.x, t.right+1, n, t.erased())
	}
	t.wrapNext = false
}

// shiftColumns inserts n columns at x in every row of the region, or deletes
// them if n is negative. It serves DECIC, DECDC, SR and SL.
func (t *Terminal) shiftColumns(x, n int) {
	if !t.inRegion() {
		return
	}
	for y := t.top; y <= t.bottom; y++ {
		if n > 0 {
			t.grid.insert(y, x, t.right+1, n, t.erased())
		} else {
			t.grid.remove(y, x, t.right+1, -n, t.erased())
		}
	}
}

func (t *Terminal) drawAlignmentPattern() {
	t.sawTerminal()
	t.resetMargins()
	t.origin = false
	for y := range t.size.Rows {
		t.grid.fill(y, 0, t.opts.Size.Cols, cell{r: 'E'})
	}
	t.setPosition(0, 0)
}
