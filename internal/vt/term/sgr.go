package term

import (
	"fmt"
	"slices"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

// sgrAttrs maps SGR 1 to 9 to what they set. 23 to 29 clear what 3 to 9 set.
var sgrAttrs = [10]screen.Attrs{
	1: screen.Bold, 2: screen.Dim, 3: screen.Italic, 4: screen.Underline, 5: screen.Blink,
	6: screen.Blink, 7: screen.Reverse, 8: screen.Hidden, 9: screen.Strike,
}

// sgr applies an SGR sequence. One without parameters is a reset.
func (p *pen) sgr(seq *escape.Sequence) {
	for i := 0; i < max(seq.Len(), 1); i++ {
		switch n := seq.Param(i); {
		case n == 0:
			*p = pen{link: p.link}
		case n == 4 && seq.IsSub(i+1) && seq.Param(i+1) == 0: // 4:0 is the underline style "none"
			p.attrs &^= screen.Underline
		case n <= 9:
			p.attrs |= sgrAttrs[n]
		case n == 21: // doubly underlined
			p.attrs |= screen.Underline
		case n == 22:
			p.attrs &^= screen.Bold | screen.Dim
		case n >= 23 && n <= 29 && n != 26:
			p.attrs &^= sgrAttrs[n-20]
		case n >= 30 && n <= 37:
			p.fg = screen.Palette(uint8(n - 30))
		case n == 38:
			i = extendedColor(seq, i, &p.fg)
		case n == 39:
			p.fg = 0
		case n >= 40 && n <= 47:
			p.bg = screen.Palette(uint8(n - 40))
		case n == 48:
			i = extendedColor(seq, i, &p.bg)
		case n == 49:
			p.bg = 0
		case n == 58: // the underline's colour is read, only to be skipped
			i = extendedColor(seq, i, new(screen.Color))
		case n >= 90 && n <= 97:
			p.fg = screen.Palette(uint8(n - 90 + 8))
		case n >= 100 && n <= 107:
			p.bg = screen.Palette(uint8(n - 100 + 8))
		}
		for seq.IsSub(i + 1) {
			i++
		}
	}
}

// extendedColor reads the colour after parameter i into c, if it is valid, and
// returns the index of its last parameter.
func extendedColor(seq *escape.Sequence, i int, c *screen.Color) int {
	switch seq.Param(i + 1) {
	case 5: // 38;5;index
		i += 2
		if i < seq.Len() && seq.Param(i) < 256 {
			*c = screen.Palette(uint8(seq.Param(i)))
		}
	case 2: // 38;2;r;g;b
		if seq.IsSub(i+4) && seq.IsSub(i+5) { // 38:2:colour space:r:g:b
			i++
		}
		i += 4
		r := seq.Param(i - 2)
		g := seq.Param(i - 1)
		b := seq.Param(i)
		if i < seq.Len() && max(r, g, b) < 256 {
			*c = screen.RGB(uint8(r), uint8(g), uint8(b))
		}
	default:
		i++
	}
	return i
}

// parameters returns those of the SGR that sets the pen from any state, such as "0;1;31".
func (p *pen) parameters() string {
	list := "0"
	for attr := screen.Bold; attr <= screen.Strike; attr <<= 1 {
		if p.attrs&attr != 0 {
			list += fmt.Sprintf(";%d", slices.Index(sgrAttrs[:], attr))
		}
	}
	return list + colorParameter(p.fg, 30) + colorParameter(p.bg, 40)
}

// colorParameter returns a semicolon and the parameter for c, given the one for black.
// It uses colons within a colour, the only form that Neovim takes for true colour.
func colorParameter(c screen.Color, black int) string {
	const bright, extended = 60, 8 // from black
	n, isEntry := c.Index()
	switch {
	case c == 0:
		return ""
	case !isEntry:
		r, g, b := c.Channels()
		return fmt.Sprintf(";%d:2::%d:%d:%d", black+extended, r, g, b)
	case n < 8:
		return fmt.Sprintf(";%d", black+int(n))
	case n < 16:
		return fmt.Sprintf(";%d", black+bright+int(n)-8)
	}
	return fmt.Sprintf(";%d:5:%d", black+extended, n)
}

// ApplySGR returns what an SGR sequence makes of a style.
func ApplySGR(style screen.Style, seq *escape.Sequence) screen.Style {
	p := pen{fg: style.FG, bg: style.BG, attrs: style.Attrs}
	p.sgr(seq)
	return screen.Style{FG: p.fg, BG: p.bg, Attrs: p.attrs, Link: style.Link}
}
