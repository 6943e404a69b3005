package term

// charsets holds G0 to G3, each named by the final byte that designates it.
// The zero value is ASCII throughout.
type charsets struct {
	sets   [4]byte
	active uint8
	single uint8 // G2 or G3 for the next character only, or 0
}

const (
	charsetGraphics = '0'
	charsetBritish  = 'A'
)

// decGraphics is the DEC Special Graphics set from '_' to '~'.
var decGraphics = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func (c *charsets) designate(g, final byte) {
	if final != charsetGraphics && final != charsetBritish {
		final = 0
	}
	c.sets[g] = final
}

func (c *charsets) plain() bool { return c.sets[c.active&3]|c.single == 0 }

func (c *charsets) translate(r rune) rune {
	set := c.sets[c.active]
	if c.single != 0 {
		set, c.single = c.sets[c.single], 0
	}
	switch {
	case set == charsetGraphics && r >= '_':
		return decGraphics[r-'_']
	case set == charsetBritish && r == '#':
		return '£'
	}
	return r
}
