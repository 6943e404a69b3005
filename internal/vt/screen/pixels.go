package screen

// The size of a cell in pixels, for a program that asks.
const (
	CellWidth  = 10
	CellHeight = 20
)
