package picture

import (
	"image/color"
	"math"
)

// drawnSymbols are the marks that terminal programs favour, and that the fonts lack.
const drawnSymbols = "⎿⏴⏵⏸⏹⏺"

func (s shape) symbol(r rune) {
	const half = 4 // of a mark's height
	switch r {
	case '⎿':
		s.fill(2, 2, 4, baseline, 0xff)
		s.fill(2, baseline-2, cellWidth, baseline, 0xff)
	case '⏸':
		s.fill(midX-half, midY-half, midX-1, midY+half, 0xff)
		s.fill(midX+1, midY-half, midX+half, midY+half, 0xff)
	case '⏹':
		s.fill(midX-half, midY-half, midX+half, midY+half, 0xff)
	case '⏺':
		s.shade(func(dx, dy float64) float64 { return math.Hypot(dx, dy) - half })
	case '⏵':
		s.shade(func(dx, dy float64) float64 { return max(-dx-half, math.Abs(dy)+(dx-half)/2) })
	case '⏴':
		s.shade(func(dx, dy float64) float64 { return max(dx-half, math.Abs(dy)-(dx+half)/2) })
	}
}

// shade fills a figure, given how far outside it a point is. Points count from the centre.
func (s shape) shade(outside func(dx, dy float64) float64) {
	for y := range cellHeight {
		for x := range cellWidth {
			coverage := 0.5 - outside(float64(x-midX)+0.5, float64(y-midY)+0.5)
			s.SetAlpha(x, y, color.Alpha{uint8(0xff * max(0, min(coverage, 1)))})
		}
	}
}
