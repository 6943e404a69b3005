package match

import "terminal-capture/internal/vt/screen"

// A Place is the cell at which a match starts, counted from 0.
type Place struct {
	Row int `json:"row"`
	Col int `json:"col"`
}

// Locate returns where the pattern is on a screen, in reading order.
func (p Pattern) Locate(s screen.Screen) []Place {
	starts := []int{0} // the row at which each line starts
	widths := make([]int, len(s.Lines))
	for y, row := range s.Lines {
		widths[y] = row.Width()
		if !row.Wrapped {
			starts = append(starts, y+1)
		}
	}
	places := []Place{}
	// Each place is counted on from the one before, so that one long line takes linear time.
	line, counted, at := -1, 0, Place{}
	for _, m := range p.Find(new(Log).Page(0, View{Screen: s}), -1) {
		if m.Line != line {
			line, counted, at = m.Line, 0, Place{Row: starts[m.Line]}
		}
		at.Col += screen.Width(m.before[counted:])
		counted = m.col
		for s.Lines[at.Row].Wrapped && at.Row+1 < len(s.Lines) && at.Col >= widths[at.Row] {
			at = Place{at.Row + 1, at.Col - widths[at.Row]}
		}
		places = append(places, at)
	}
	return places
}
