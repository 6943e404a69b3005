package screen

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

const (
	firstCombining = 0x300 // every printable rune below it is narrow and joins nothing
	zeroWidthJoin  = 0x200d
	emojiSelector  = 0xfe0f
)

// RuneWidth returns the columns that a printable rune takes when it stands alone.
func RuneWidth(r rune) int {
	switch {
	case r < firstCombining, r >= 0x2500 && r <= 0x259f: // Latin, box lines and blocks
		return 1
	case r >= 0x4e00 && r <= 0x9fff: // ideographs
		return 2
	case isRegional(r): // only a pair is a flag
		return 1
	case r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // Hangul vowels and finals
		return 0
	}
	return displaywidth.Rune(r)
}

// SimpleWidth returns the width of a rune that always starts a cell, except after
// a joiner. It returns 0 for any other: a control, a mark, half a flag or a skin tone.
func SimpleWidth(r rune) int {
	if unicode.IsControl(r) || isRegional(r) || isSkinTone(r) {
		return 0
	}
	return RuneWidth(r)
}

func isRegional(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }
func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// isInEmojiBlocks reports whether r is in the blocks from Mahjong Tiles to Symbols and Pictographs Extended-A.
func isInEmojiBlocks(r rune) bool { return r >= 0x1f000 && r <= 0x1faff }

// isKeycap reports whether r can start a keycap emoji.
func isKeycap(r rune) bool { return strings.ContainsRune("0123456789#*", r) }

// isPictograph errs towards yes. It is only asked about the neighbours of a
// joiner, a selector or a skin tone, which are put there to make an emoji.
func isPictograph(r rune) bool {
	switch {
	case r < 0x203c:
		return r == '©' || r == '®'
	case r < 0x3300:
		return unicode.In(r, unicode.So, unicode.Sm) || strings.ContainsRune("‼⁉ℹ", r)
	}
	return isInEmojiBlocks(r) && !isRegional(r)
}

// MayJoin is a quick test: if it fails, r starts a cell wherever it stands.
func MayJoin(r rune, width int) bool {
	isSymbol := r >= 0x2194 && r < 0x2c00 // from ↔ to ⭕ and the end of its block
	return width == 0 || isSymbol || isInEmojiBlocks(r)
}

// A Cluster sums up the runes in one cell, as far as joining depends on them.
type Cluster struct {
	First, Last rune
	Width       int
}

// Join reports whether r, whose own width is given, belongs in the same cell,
// and if so adds it. Marks join anything. An emoji sequence (a skin tone, a
// flag, a selector or a joined family) is one cell of two columns.
func (c *Cluster) Join(r rune, width int) bool {
	switch {
	case !MayJoin(r, width):
		return false
	case c.takesSelector(r), c.completesFlag(r), c.takesSkinTone(r), c.continuesAfterJoiner(r):
		c.Width = 2
	case width != 0:
		return false
	}
	c.Last = r
	return true
}

// takesSelector reports whether r asks for the emoji form of a lone character: ❤ and U+FE0F.
func (c *Cluster) takesSelector(r rune) bool {
	if r != emojiSelector || c.Last != c.First {
		return false
	}
	return isPictograph(c.First) || isKeycap(c.First)
}

// completesFlag reports whether r is the second letter of a flag: 🇫 and 🇷.
func (c *Cluster) completesFlag(r rune) bool {
	return isRegional(r) && isRegional(c.Last) && c.Width == 1
}

// takesSkinTone reports whether r is a tone for an emoji that has none yet: 👍 and 🏽.
func (c *Cluster) takesSkinTone(r rune) bool {
	if !isSkinTone(r) || isSkinTone(c.Last) {
		return false
	}
	return isPictograph(c.First) && isPictograph(c.Last)
}

// continuesAfterJoiner reports whether r is the next emoji of a joined sequence: 👩, U+200D and 💻.
func (c *Cluster) continuesAfterJoiner(r rune) bool {
	return c.Last == zeroWidthJoin && isPictograph(c.First) && isPictograph(r)
}

// Clusters yields the cells that text fills, each with its width.
func Clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		var cluster Cluster
		start := 0
		for i, r := range text {
			width := RuneWidth(r)
			if i > 0 && cluster.Join(r, width) {
				continue
			}
			if i > 0 && !yield(text[start:i], cluster.Width) {
				return
			}
			cluster = Cluster{First: r, Last: r, Width: width}
			start = i
		}
		if text != "" {
			yield(text[start:], cluster.Width)
		}
	}
}

// WouldJoin reports whether the first character of right would join the last
// cell of left, if it were printed straight after it.
func WouldJoin(left, right string) bool {
	r, _ := utf8.DecodeRuneInString(right)
	width := RuneWidth(r)
	if left == "" || !MayJoin(r, width) {
		return false
	}
	var cluster Cluster
	for text, w := range Clusters(left) {
		cluster = ClusterOf(text, w)
	}
	return cluster.Join(r, width)
}

// ClusterOf sums up the text of one cell.
func ClusterOf(text string, width int) Cluster {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return Cluster{First: first, Last: last, Width: width}
}

// IsFiller reports whether a character is white space or a part of a box, which wrapping and redrawing add and take away.
func IsFiller(r rune) bool {
	isBoxOrBlock := r >= 0x2500 && r <= 0x259f // Unicode's Box Drawing and Block Elements
	return unicode.IsSpace(r) || isBoxOrBlock
}

// Compact returns a text without its filler.
func Compact(text string) string {
	return strings.Map(func(r rune) rune {
		if IsFiller(r) {
			return -1
		}
		return r
	}, text)
}
