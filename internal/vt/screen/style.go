package screen

import (
	"fmt"
	"slices"
	"strings"
)

// A Color is the default colour (zero), a palette entry, or an RGB value.
type Color uint32

const (
	paletteColor Color = 1 << 24
	rgbColor     Color = 2 << 24
)

// What the default colours look like: in pictures, and to a program that asks.
const (
	Foreground = rgbColor | 0xe5e5e5
	Background = rgbColor | 0x121212
)

// Palette returns entry n of the 256 colours.
func Palette(n uint8) Color { return paletteColor | Color(n) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return rgbColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns the palette entry that c is, if it is one.
func (c Color) Index() (n uint8, ok bool) { return uint8(c), c&paletteColor != 0 }

// basicColors are chosen to be readable on Background.
var basicColors = [16]Color{
	0x000000, 0xd9453d, 0x3fb950, 0xd7b62c, 0x3b6fd9, 0xc460d1, 0x2db5c4, 0xd0d0d0,
	0x767676, 0xff7068, 0x62e072, 0xf7e25b, 0x7aaaff, 0xe88cf2, 0x5fdde9, 0xffffff,
}

// Channels returns the red, green and blue of a colour other than the default.
func (c Color) Channels() (r, g, b uint8) {
	n, isEntry := c.Index()
	switch {
	case !isEntry:
		return c.unpack()
	case n < 16:
		return basicColors[n].unpack()
	case n < 232: // xterm's cube of 6 × 6 × 6
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		n -= 16
		return levels[n/36], levels[n/6%6], levels[n%6]
	}
	grey := 8 + 10*(n-232)
	return grey, grey, grey
}

func (c Color) unpack() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Hex returns a colour other than the default as #rrggbb.
func (c Color) Hex() string {
	r, g, b := c.Channels()
	return fmt.Sprintf("#%02x%02x%02x", r, g, b)
}

// Attrs is a set of text attributes.
type Attrs uint32

// The attributes, in the order of their SGR numbers.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Underline
	Blink
	Reverse
	Hidden
	Strike
)

// VisibleOnSpace are the attributes that show without a character.
const VisibleOnSpace = Underline | Reverse | Strike

// A Style is how text looks. The zero value is plain.
type Style struct {
	FG, BG Color
	Attrs  Attrs
	Link   string
}

// Has reports whether the style has any of attrs.
func (s Style) Has(attrs Attrs) bool { return s.Attrs&attrs != 0 }

// showsOnSpace reports whether a space in this style differs from an empty cell.
func (s Style) showsOnSpace() bool { return s.BG != 0 || s.Link != "" || s.Has(VisibleOnSpace) }

// Ink returns the colour that text is drawn in: FG, or its bright version if the text
// is bold. xterm does that, and the frames of dialog(1) rely on it.
func (s Style) Ink() Color {
	if n, ok := s.FG.Index(); ok && n < 8 && s.Has(Bold) {
		return Palette(n + 8)
	}
	return s.FG
}

// WebLink returns the link if it is safe in a page. Other schemes, such as
// javascript:, would let screen text run as code.
func (s Style) WebLink() string {
	scheme, _, found := strings.Cut(s.Link, ":")
	if found && slices.Contains([]string{"http", "https", "mailto"}, strings.ToLower(scheme)) {
		return s.Link
	}
	return ""
}
