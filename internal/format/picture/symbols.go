package picture

import "math"

// drawnSymbols are the marks that terminal programs favour, and that the fonts lack.
const drawnSymbols = "⎿⏴⏵⏸⏹⏺"

func (s shape) symbol(r rune) {
	const half = 4 // of a mark's height
	switch r {
	case '⎿':
		s.fill(2, 2, 4, baseline, opaque)
		s.fill(2, baseline-2, cellWidth, baseline, opaque)
	case '⏸':
		s.fill(midX-half, midY-half, midX-1, midY+half, opaque)
		s.fill(midX+1, midY-half, midX+half, midY+half, opaque)
	case '⏹':
		s.fill(midX-half, midY-half, midX+half, midY+half, opaque)
	case '⏺':
		s.figure(func(dx, dy float64) float64 { return math.Hypot(dx, dy) - half })
	case '⏵':
		s.figure(func(dx, dy float64) float64 { return max(-dx-half, math.Abs(dy)+(dx-half)/2) })
	case '⏴':
		s.figure(func(dx, dy float64) float64 { return max(dx-half, math.Abs(dy)-(dx+half)/2) })
	}
}

// figure fills a figure with smooth edges, given how far outside it a point is.
func (s shape) figure(outside func(dx, dy float64) float64) {
	s.shade(func(dx, dy float64) float64 { return 0.5 - outside(dx, dy) })
}
