package term

// Mark starts a new record of where text is printed, on both screens. Waits use
// it to tell text that has been written from text that has stayed, moved or come back.
func (t *Terminal) Mark() {
	for _, g := range t.grids() {
		for _, r := range g.rows {
			r.unwritten = g.cols
		}
	}
}

// Unwritten returns, for each visible row, how many columns from the left have
// had nothing printed in them since the last Mark.
func (t *Terminal) Unwritten() []int {
	columns := make([]int, len(t.grid.rows))
	for y, r := range t.grid.rows {
		columns[y] = r.unwritten
	}
	return columns
}
