package picture

import (
	"image"
	"image/color"
	"math"
	"strings"
	"unicode/utf8"
)

// boxArms has four digits for each character from U+2500 to U+257F: the weight
// of its left, upper, right and lower arm. 1 is light, 2 heavy and 3 double.
const boxArms = "" +
	"1010" + "2020" + "0101" + "0202" + "1010" + "2020" + "0101" + "0202" + // ─━│┃┄┅┆┇
	"1010" + "2020" + "0101" + "0202" + "0011" + "0021" + "0012" + "0022" + // ┈┉┊┋┌┍┎┏
	"1001" + "2001" + "1002" + "2002" + "0110" + "0120" + "0210" + "0220" + // ┐┑┒┓└┕┖┗
	"1100" + "2100" + "1200" + "2200" + "0111" + "0121" + "0211" + "0112" + // ┘┙┚┛├┝┞┟
	"0212" + "0221" + "0122" + "0222" + "1101" + "2101" + "1201" + "1102" + // ┠┡┢┣┤┥┦┧
	"1202" + "2201" + "2102" + "2202" + "1011" + "2011" + "1021" + "2021" + // ┨┩┪┫┬┭┮┯
	"1012" + "2012" + "1022" + "2022" + "1110" + "2110" + "1120" + "2120" + // ┰┱┲┳┴┵┶┷
	"1210" + "2210" + "1220" + "2220" + "1111" + "2111" + "1121" + "2121" + // ┸┹┺┻┼┽┾┿
	"1211" + "1112" + "1212" + "2211" + "1221" + "2112" + "1122" + "2221" + // ╀╁╂╃╄╅╆╇
	"2122" + "2212" + "1222" + "2222" + "1010" + "2020" + "0101" + "0202" + // ╈╉╊╋╌╍╎╏
	"3030" + "0303" + "0031" + "0013" + "0033" + "3001" + "1003" + "3003" + // ═║╒╓╔╕╖╗
	"0130" + "0310" + "0330" + "3100" + "1300" + "3300" + "0131" + "0313" + // ╘╙╚╛╜╝╞╟
	"0333" + "3101" + "1303" + "3303" + "3031" + "1013" + "3033" + "3130" + // ╠╡╢╣╤╥╦╧
	"1310" + "3330" + "3131" + "1313" + "3333" + "0011" + "1001" + "1100" + // ╨╩╪╫╬╭╮╯
	"0110" + "0000" + "0000" + "0000" + "1000" + "0100" + "0010" + "0001" + // ╰╱╲╳╴╵╶╷
	"2000" + "0200" + "0020" + "0002" + "1020" + "0102" + "2010" + "0201" //   ╸╹╺╻╼╽╾╿

const midX, midY = cellWidth / 2, cellHeight / 2

// A shape is the coverage of one cell.
type shape struct{ *image.Alpha }

// shapes caches them by the cell's text.
type shapes map[string]*image.Alpha

// of returns the shape of a box line, a block, a Braille pattern or one of drawnSymbols, or nil.
func (cache shapes) of(text string) *image.Alpha {
	r, size := utf8.DecodeRuneInString(text)
	isBox, isBraille, isSymbol := r >= 0x2500 && r <= 0x259f, r >= 0x2800 && r <= 0x28ff, strings.ContainsRune(drawnSymbols, r)
	if size != len(text) || !isBox && !isBraille && !isSymbol {
		return nil
	}
	if cache[text] == nil {
		s := shape{image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))}
		switch {
		case isSymbol:
			s.symbol(r)
		case isBraille:
			s.braille(r)
		case r >= 0x2580:
			s.block(r)
		case r >= '╭' && r <= '╳':
			s.curve(r)
		default:
			s.lines(r)
		}
		cache[text] = s.Alpha
	}
	return cache[text]
}

func (s shape) fill(x0, y0, x1, y1 int, alpha uint8) {
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			s.SetAlpha(x, y, color.Alpha{alpha})
		}
	}
}

// arm fills from the edge in direction i to reach pixels past the centre.
func (s shape) arm(i, halfWidth, reach int, alpha uint8) {
	switch i {
	case 0:
		s.fill(0, midY-halfWidth, midX+reach, midY+halfWidth, alpha)
	case 1:
		s.fill(midX-halfWidth, 0, midX+halfWidth, midY+reach, alpha)
	case 2:
		s.fill(midX-reach, midY-halfWidth, cellWidth, midY+halfWidth, alpha)
	case 3:
		s.fill(midX-halfWidth, midY-reach, midX+halfWidth, cellHeight, alpha)
	}
}

// lines draws a double arm as a wide one with its middle cut out. An arm's
// weight is also its half-width.
func (s shape) lines(r rune) {
	const double = 3
	weight := func(i int) int { return int(boxArms[int(r-0x2500)*4+i%4] - '0') }
	across := func(i int) int { return max(weight(i+1), weight(i+3), 1) }
	for i := range 4 {
		if weight(i) == double {
			s.arm(i, double, across(i), 0xff)
		}
	}
	for i := range 4 {
		if weight(i) == double {
			s.arm(i, 1, 1, 0)
		}
	}
	for i := range 4 {
		reach := across(i)
		if weight(i+1) == double && weight(i+3) == double && weight(i+2) == 0 {
			reach = -1 // it stops at the nearer line
		}
		if w := weight(i); w == 1 || w == 2 {
			s.arm(i, w, reach, 0xff)
		}
	}
	s.dashes(r, weight(0) != 0)
}

func (s shape) dashes(r rune, horizontal bool) {
	var n int
	switch r &^ 3 {
	case '┄':
		n = 3
	case '┈':
		n = 4
	case '╌':
		n = 2
	}
	for i := 1; i <= n; i++ {
		if horizontal {
			s.fill(i*cellWidth/n-max(1, 4-n), 0, i*cellWidth/n, cellHeight, 0)
		} else {
			s.fill(0, i*cellHeight/n-2, cellWidth, i*cellHeight/n, 0)
		}
	}
}

// curve draws a rounded corner or a diagonal, by each pixel's distance from it.
func (s shape) curve(r rune) {
	const radius = midX - 1
	arms := boxArms[(r-0x2500)*4:]
	for y := range cellHeight {
		for x := range cellWidth {
			dx, dy := float64(x-midX)+0.5, float64(y-midY)+0.5
			rising, falling := math.Abs(2*dx+dy)/math.Sqrt(5), math.Abs(2*dx-dy)/math.Sqrt(5)
			if arms[0] != '0' { // mirror every corner into ╭
				dx = -dx
			}
			if arms[1] != '0' {
				dy = -dy
			}
			distance := math.Abs(math.Hypot(min(dx-radius, 0), min(dy-radius, 0)) - radius)
			switch r {
			case '╱':
				distance = rising
			case '╲':
				distance = falling
			case '╳':
				distance = min(rising, falling)
			}
			s.SetAlpha(x, y, color.Alpha{uint8(0xff * max(0, min(1.5-distance, 1)))})
		}
	}
}

func (s shape) block(r rune) {
	const w, h = cellWidth, cellHeight
	switch {
	case r == '▀':
		s.fill(0, 0, w, midY, 0xff)
	case r <= '█':
		s.fill(0, h-h*int(r-'▀')/8, w, h, 0xff)
	case r <= '▏':
		s.fill(0, 0, (w*int('▐'-r)+4)/8, h, 0xff)
	case r == '▐':
		s.fill(midX, 0, w, h, 0xff)
	case r <= '▓':
		s.fill(0, 0, w, h, uint8(r-'▐')*0x40)
	case r == '▔':
		s.fill(0, 0, w, h/8, 0xff)
	case r == '▕':
		s.fill(w-2, 0, w, h, 0xff)
	default: // one bit for each quadrant, in reading order
		quadrants := [...]int{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}[r-'▖']
		for i := range 4 {
			if x, y := i%2*midX, i/2*midY; quadrants>>i&1 != 0 {
				s.fill(x, y, x+midX, y+midY, 0xff)
			}
		}
	}
}

func (s shape) braille(r rune) {
	for i, dot := range [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if x, y := 2+dot.X*midX, 2+dot.Y*cellHeight/4; r>>i&1 != 0 {
			s.fill(x, y, x+3, y+3, 0xff)
		}
	}
}
