package term

// setSideMargins sets the left and right margins, counted from 1.
func (t *Terminal) setSideMargins(left, right int) {
	t.sawTerminal()
	if right == 0 || right > t.size.Cols {
		right = t.size.Cols
	}
	if left < right {
		t.left, t.right = left-1, right-1
		t.setPosition(0, 0)
	}
}

func (t *Terminal) resetMargins() {
	t.top, t.bottom = 0, t.size.Rows-1
	t.resetSideMargins()
}

func (t *Terminal) resetSideMargins() { t.left, t.right = 0, t.size.Cols-1 }

// hasSideMargins reports whether the left and right margins leave out some columns.
func (t *Terminal) hasSideMargins() bool { return t.left > 0 || t.right < t.size.Cols-1 }

// betweenSides reports whether the cursor is within the left and right margins.
func (t *Terminal) betweenSides() bool { return t.x >= t.left && t.x <= t.right }

// inRegion reports whether the cursor is within all four margins.
func (t *Terminal) inRegion() bool { return t.y >= t.top && t.y <= t.bottom && t.betweenSides() }

// leftStop is as far as the cursor can go back: to the margin, unless it is outside that.
func (t *Terminal) leftStop() int {
	if t.x < t.left {
		return 0
	}
	return t.left
}

// rightStop is the last column that the cursor can reach by going forward.
func (t *Terminal) rightStop() int {
	if t.x > t.right {
		return t.size.Cols - 1
	}
	return t.right
}

// setScrollRegion sets the top and bottom margins, counted from 1.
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
