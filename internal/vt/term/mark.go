package term

// Mark starts a new record of where text is printed, on both screens. Waits use
// it to tell text that has been written from text that has stayed, moved or come back.
func (t *Terminal) Mark() {
	t.playBacklog()
	for _, g := range t.grids() {
		for _, r := range g.rows {
			r.unwritten = g.cols
		}
	}
}

// Unwritten returns, for each visible row, how many columns from the left have
// had nothing printed in them since the last Mark.
func (t *Terminal) Unwritten() []int {
	t.playBacklog()
	columns := make([]int, len(t.grid.rows))
	for y, r := range t.grid.rows {
		columns[y] = r.unwritten
	}
	return columns
}

// Printed returns a number that grows whenever text is printed.
func (t *Terminal) Printed() int {
	t.playBacklog()
	return t.printed
}

// Wipes counts the times that the program has erased the scrollback, as one does before it prints everything again.
func (t *Terminal) Wipes() int { return t.wipes }

// HandOvers counts the times that a program has switched off one of the modes that it has on for as
// long as it owns the terminal: application cursor keys, bracketed paste, or the alternate screen.
func (t *Terminal) HandOvers() int { return t.handOvers }

func (t *Terminal) noteHandOver(private bool, mode int, on bool) {
	const set = 1
	if owns := mode == 1 || mode == 2004 || mode == 1049; private && owns && !on && t.modeReport(private, mode) == set {
		t.handOvers++
	}
}
