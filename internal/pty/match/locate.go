package match

import "terminal-capture/internal/vt/screen"

// A Place is the cell at which a match starts, counted from 0.
type Place struct {
	Row int `json:"row"`
	Col int `json:"col"`
}

// Locate returns where the pattern is on a screen, in reading order.
func (p Pattern) Locate(s screen.Screen) []Place {
	firstRows := []int{0} // of each line
	widths := make([]int, len(s.Lines))
	for y, row := range s.Lines {
		widths[y] = row.Width()
		if !row.Wrapped {
			firstRows = append(firstRows, y+1)
		}
	}
	isOnNextRow := func(at Place) bool {
		return s.Lines[at.Row].Wrapped && at.Row+1 < len(s.Lines) && at.Col >= widths[at.Row]
	}

	var empty Log
	page := empty.Page(0, View{Screen: s})
	places := []Place{} // not nil, which JSON would show as null
	// Each place is counted on from the one before, so that one long line takes linear time.
	var at Place
	var previous Match
	for _, m := range p.Find(page, -1) {
		if m.Line == previous.Line {
			at.Col += screen.Width(m.before[previous.offset:])
		} else {
			at = Place{Row: firstRows[m.Line], Col: screen.Width(m.before)}
		}
		for isOnNextRow(at) {
			at.Col -= widths[at.Row]
			at.Row++
		}
		places = append(places, at)
		previous = m
	}
	return places
}
