// Package screen describes what a terminal shows: lines of styled text and a
// cursor. The values are immutable, so they may be shared between goroutines.
//
// Start at [Screen], which holds a [Line] for each row, whose runs each have a
// [Style]. cluster.go says which runes share a cell, and how wide that cell is.
package screen

import "fmt"

// The size of a screen that nobody chose, and the largest that is accepted.
const (
	DefaultRows = 40
	DefaultCols = 120
	MaxRows     = 1000
	MaxCols     = 2000
)

// The size of a cell in pixels, for a program that asks.
const (
	CellWidth  = 10
	CellHeight = 20
)

// Size is a screen's height and width in cells.
type Size struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
}

// Check names the dimension that is out of range, if one is.
func (s Size) Check() error {
	switch {
	case s.Rows < 1 || s.Rows > MaxRows:
		return fmt.Errorf("rows must be from 1 to %d, not %d", MaxRows, s.Rows)
	case s.Cols < 1 || s.Cols > MaxCols:
		return fmt.Errorf("cols must be from 1 to %d, not %d", MaxCols, s.Cols)
	}
	return nil
}

// Cursor is a position on the visible grid, counted from 0.
type Cursor struct {
	Row     int  `json:"row"`
	Col     int  `json:"col"`
	Visible bool `json:"visible"`
}

// A Screen is one moment of a terminal.
type Screen struct {
	Size
	Cursor    Cursor
	Title     string
	Clipboard string // what the program last copied with OSC 52
	Status    Status // what it last reported with OSC 7501
	Alternate bool
	Theme     *Theme // nil unless the program or a recording has set colours
	// Lines has one element for each row of the visible grid.
	Lines []Line
}

// TrimBlank returns lines without the blank ones at the end.
func TrimBlank(lines []Line) []Line {
	for len(lines) > 0 && lines[len(lines)-1].Trimmed() == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
