package picture

import (
	"image"
	"image/color"
	"strings"
	"unicode/utf8"
)

// The centre of a cell.
const (
	midX = cellWidth / 2
	midY = cellHeight / 2
)

// The coverage of a pixel.
const (
	transparent = 0
	opaque      = 0xff
)

// A shape is the coverage of one cell.
type shape struct{ *image.Alpha }

// shapes caches them by the cell's text.
type shapes map[string]*image.Alpha

// of returns the shape of a box line, a block, a Braille pattern or one of drawnSymbols, or nil.
func (cache shapes) of(text string) *image.Alpha {
	r, size := utf8.DecodeRuneInString(text)
	draw := drawerOf(r)
	if draw == nil || size != len(text) {
		return nil
	}
	if cache[text] == nil {
		cache[text] = image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))
		draw(shape{cache[text]}, r)
	}
	return cache[text]
}

// drawerOf returns the method that draws a character, or nil if that is left to a font.
func drawerOf(r rune) func(shape, rune) {
	switch {
	case r >= '╭' && r <= '╳':
		return shape.curve
	case r >= '─' && r <= '╿':
		return shape.lines
	case r >= '▀' && r <= '▟':
		return shape.block
	case r >= '\u2800' && r <= '⣿':
		return shape.braille
	case strings.ContainsRune(drawnSymbols, r):
		return shape.symbol
	}
	return nil
}

func (s shape) fill(x0, y0, x1, y1 int, alpha uint8) {
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			s.SetAlpha(x, y, color.Alpha{A: alpha})
		}
	}
}

// shade gives each pixel its coverage, which counts from 0 to 1 and is cut to
// that range. dx and dy are the pixel's distance from the centre of the cell.
func (s shape) shade(coverage func(dx, dy float64) float64) {
	for y := range cellHeight {
		for x := range cellWidth {
			covered := coverage(float64(x-midX)+0.5, float64(y-midY)+0.5)
			s.SetAlpha(x, y, color.Alpha{A: uint8(opaque * max(0, min(covered, 1)))})
		}
	}
}

func (s shape) block(r rune) {
	const w, h = cellWidth, cellHeight
	switch {
	case r == '▀':
		s.fill(0, 0, w, midY, opaque)
	case r <= '█': // ▁▂▃▄▅▆▇█
		eighths := int(r - '▀')
		s.fill(0, h-h*eighths/8, w, h, opaque)
	case r <= '▏': // ▉▊▋▌▍▎▏
		eighths := int('▐' - r)
		s.fill(0, 0, (w*eighths+4)/8, h, opaque)
	case r == '▐':
		s.fill(midX, 0, w, h, opaque)
	case r <= '▓': // ░▒▓
		quarters := uint8(r - '▐')
		s.fill(0, 0, w, h, quarters*0x40)
	case r == '▔':
		s.fill(0, 0, w, h/8, opaque)
	case r == '▕':
		s.fill(w-2, 0, w, h, opaque)
	default:
		s.quadrants(r)
	}
}

func (s shape) quadrants(r rune) {
	// For each of ▖▗▘▙▚▛▜▝▞▟, one bit for each quadrant, in reading order.
	filled := [...]int{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}[r-'▖']
	for bit, corner := range []image.Point{{0, 0}, {midX, 0}, {0, midY}, {midX, midY}} {
		if filled&(1<<bit) != 0 {
			s.fill(corner.X, corner.Y, corner.X+midX, corner.Y+midY, opaque)
		}
	}
}

// braille draws a dot for each of the code point's low eight bits.
func (s shape) braille(r rune) {
	for bit, dot := range []image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r&(1<<bit) != 0 {
			x := 2 + dot.X*midX
			y := 2 + dot.Y*cellHeight/4
			s.fill(x, y, x+3, y+3, opaque)
		}
	}
}
