package screen

import "cmp"

// A Theme says what the default and the palette's colours look like. Each entry
// is an RGB colour, or zero for the built-in one. A nil Theme is all built-in.
type Theme struct {
	FG, BG, Cursor Color
	Palette        [256]Color
}

// Foreground returns the colour of text that has none of its own.
func (t *Theme) Foreground() Color {
	if t == nil {
		return Foreground
	}
	return cmp.Or(t.FG, Foreground)
}

// Background returns the colour of an empty cell.
func (t *Theme) Background() Color {
	if t == nil {
		return Background
	}
	return cmp.Or(t.BG, Background)
}

// Resolve returns what the theme makes of a palette entry. Other colours stay as they are.
func (t *Theme) Resolve(c Color) Color {
	n, isEntry := c.Index()
	if t == nil || !isEntry {
		return c
	}
	return cmp.Or(t.Palette[n], c)
}
