package term

// charsets holds G0 to G3, each named by the final byte that designates it.
// The zero value is ASCII throughout.
type charsets struct {
	sets   [4]byte
	active uint8 // the index of the set in use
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

// plain reports whether translate would change nothing. The mask spares a bounds check.
func (c *charsets) plain() bool { return c.sets[c.active&3] == 0 && c.single == 0 }

// translate returns what an ASCII character stands for, and ends a single shift.
func (c *charsets) translate(r rune) rune {
	set := c.sets[c.active]
	if c.single != 0 {
		set = c.sets[c.single]
		c.single = 0
	}
	switch {
	case set == charsetGraphics && r >= '_':
		return decGraphics[r-'_']
	case set == charsetBritish && r == '#':
		return '£'
	}
	return r
}
