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

func (t *Terminal) betweenSides() bool { return t.x >= t.left && t.x <= t.right }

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

// scrollPane is grid.scroll for columns [from, to) alone.
func (g *grid) scrollPane(top, bottom, from, to, n int, with cell) {
	y, step := top, 1
	if n < 0 {
		y, step = bottom, -1
	}
	for ; y >= top && y <= bottom; y += step {
		source := y + n
		if source < top || source > bottom {
			g.fill(y, from, to, with)
			continue
		}
		moved := g.edit(source).part(from, to)
		g.fill(y, from, to, blank)
		copy(g.edit(y).span(from, from+len(moved)), moved)
		if written := g.rows[source].unwritten; written < to {
			g.rows[y].unwritten = min(g.rows[y].unwritten, max(written, from))
		}
	}
}

// part returns columns [from, to), after blanking the wide characters that lie across their edges.
func (c cells) part(from, to int) cells {
	c.split(from)
	c.split(to)
	return c[min(from, len(c)):min(to, len(c))]
}
