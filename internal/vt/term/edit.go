package term

// The parameters of ED and EL.
const (
	eraseToEnd      = 0
	eraseToStart    = 1
	eraseAll        = 2
	eraseScrollback = 3 // ED alone
)

// erased is what erasing leaves: a space with the current background.
// Without a margin the colour would have no end, so there it is left out.
func (t *Terminal) erased() cell {
	if t.marginless {
		return blank
	}
	return cell{r: ' ', pen: pen{bg: t.pen.bg}}
}

// eraseInLine is EL. During a pending wrap the cursor is still on the last
// column, so that is erased too, and the wrap is cancelled.
func (t *Terminal) eraseInLine(which int) {
	from, to := 0, t.size.Cols
	switch which {
	case eraseToEnd:
		from = t.x
	case eraseToStart:
		to = t.x + 1
	case eraseAll:
	default:
		return
	}
	t.grid.fill(t.y, from, to, t.erased())
	t.wrapNext = false
}

// eraseInDisplay is ED.
func (t *Terminal) eraseInDisplay(which int) {
	from, to := 0, t.size.Rows // the rows to erase whole
	switch which {
	case eraseToEnd:
		from = t.y + 1
	case eraseToStart:
		to = t.y
	case eraseAll:
	case eraseScrollback:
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
	t.eraseRows(from, to)
	erasedTopLeft := which != eraseToEnd || t.atTopLeft()
	if erasedTopLeft && t.grid == t.primary {
		t.detachHistory()
	}
	t.repaints++
}

// eraseRows erases rows [from, to).
func (t *Terminal) eraseRows(from, to int) {
	for y := from; y < to; y++ {
		t.grid.fill(y, 0, t.size.Cols, t.erased())
	}
}

func (t *Terminal) atTopLeft() bool { return t.x == 0 && t.y == 0 }

// clearsPrimary reports whether ED clears the primary screen. A block of progress lines
// may start at the top too, but its writer goes up to there, and does not address it:
//
//	CSI 2 J           clears
//	CSI H, CSI J      clears
//	CSI 2 A, CSI J    redraws a block, even from the top left
func (t *Terminal) clearsPrimary(which int) bool {
	fromHome := which == eraseToEnd && t.homed && t.atTopLeft()
	return t.grid == t.primary && (which == eraseAll || fromHome)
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

// drawAlignmentPattern is DECALN, which fills the screen with E.
func (t *Terminal) drawAlignmentPattern() {
	t.sawTerminal()
	t.resetMargins()
	t.origin = false
	for y := range t.size.Rows {
		t.grid.fill(y, 0, t.opts.Size.Cols, cell{r: 'E'})
	}
	t.setPosition(0, 0)
}
