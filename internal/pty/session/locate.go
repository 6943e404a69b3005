package session

import "terminal-capture/internal/vt/screen"

// A Place is the cell at which a match starts, counted from 0.
type Place struct {
	Row int `json:"row"`
	Col int `json:"col"`
}

// Locate returns where the pattern is on a screen, in reading order.
func (p Pattern) Locate(s screen.Screen) []Place {
	starts := []int{0} // the row at which each line starts
	for y, row := range s.Lines {
		if !row.Wrapped {
			starts = append(starts, y+1)
		}
	}
	places := []Place{}
	for _, m := range p.find(new(transcript).page(0, s), -1) {
		at := Place{starts[m.line], screen.Width(m.text[:m.col])}
		for ; s.Lines[at.Row].Wrapped && at.Row+1 < len(s.Lines) && at.Col >= s.Lines[at.Row].Width(); at.Row++ {
			at.Col -= s.Lines[at.Row].Width()
		}
		places = append(places, at)
	}
	return places
}
