package picture

import "math"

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

// A side is where an arm of a box character points to, in boxArms's order.
type side int

const (
	left side = iota
	up
	right
	down
	sides // their number
)

// The weights of an arm. Each is also its half-width in pixels.
const (
	noArm = iota
	light
	heavy
	double
)

// arms has a box character's weight on each side.
type arms [sides]int

func armsOf(r rune) (a arms) {
	digits := boxArms[(r-'─')*4:]
	for to := range sides {
		a[to] = int(digits[to] - '0')
	}
	return a
}

// crossing returns the weights of the two arms at right angles to a side.
func (a arms) crossing(to side) (int, int) { return a[(to+1)%sides], a[(to+3)%sides] }

// reach returns how far past the centre an arm must go to cover those that cross it.
func (a arms) reach(to side) int {
	one, other := a.crossing(to)
	return max(one, other, 1)
}

// endsAtDoubleLine reports whether an arm meets a double line and does not go on beyond it, as in ╢ and ╤.
func (a arms) endsAtDoubleLine(to side) bool {
	one, other := a.crossing(to)
	opposite := a[(to+2)%sides]
	return one == double && other == double && opposite == noArm
}

// arm fills from the edge on one side to reach pixels past the centre.
func (s shape) arm(to side, halfWidth, reach int, alpha uint8) {
	switch to {
	case left:
		s.fill(0, midY-halfWidth, midX+reach, midY+halfWidth, alpha)
	case up:
		s.fill(midX-halfWidth, 0, midX+halfWidth, midY+reach, alpha)
	case right:
		s.fill(midX-reach, midY-halfWidth, cellWidth, midY+halfWidth, alpha)
	case down:
		s.fill(midX-halfWidth, midY-reach, midX+halfWidth, cellHeight, alpha)
	}
}

// lines draws a character of straight lines. A double arm is a wide one with its
// middle cut out. All are drawn before any is cut, so that their gaps join.
func (s shape) lines(r rune) {
	a := armsOf(r)
	for to := range sides {
		if a[to] == double {
			s.arm(to, double, a.reach(to), opaque)
		}
	}
	for to := range sides {
		if a[to] == double {
			s.arm(to, 1, 1, transparent)
		}
	}
	for to := range sides {
		if a[to] != light && a[to] != heavy {
			continue
		}
		reach := a.reach(to)
		if a.endsAtDoubleLine(to) {
			reach = -1 // it stops at the nearer line
		}
		s.arm(to, a[to], reach, opaque)
	}
	s.cutDashes(dashCount(r), a[left] != noArm)
}

// dashCount returns the number of dashes in a character, or 0 if it is solid.
func dashCount(r rune) int {
	switch r {
	case '╌', '╍', '╎', '╏':
		return 2
	case '┄', '┅', '┆', '┇':
		return 3
	case '┈', '┉', '┊', '┋':
		return 4
	}
	return 0
}

// cutDashes cuts a gap at the end of each of n equal parts of a line.
func (s shape) cutDashes(n int, horizontal bool) {
	for i := 1; i <= n; i++ {
		if horizontal {
			end := i * cellWidth / n
			s.fill(end-max(1, 4-n), 0, end, cellHeight, transparent)
		} else {
			end := i * cellHeight / n
			s.fill(0, end-2, cellWidth, end, transparent)
		}
	}
}

// curve draws a rounded corner or a diagonal, by each pixel's distance from it.
func (s shape) curve(r rune) {
	s.shade(func(dx, dy float64) float64 { return 1.5 - distanceToCurve(r, dx, dy) })
}

func distanceToCurve(r rune, dx, dy float64) float64 {
	rising := math.Abs(2*dx+dy) / math.Sqrt(5)
	falling := math.Abs(2*dx-dy) / math.Sqrt(5)
	switch r {
	case '╱':
		return rising
	case '╲':
		return falling
	case '╳':
		return min(rising, falling)
	}
	// Mirror every corner into ╭.
	a := armsOf(r)
	if a[left] != noArm {
		dx = -dx
	}
	if a[up] != noArm {
		dy = -dy
	}
	const radius = midX - 1
	return math.Abs(math.Hypot(min(dx-radius, 0), min(dy-radius, 0)) - radius)
}
