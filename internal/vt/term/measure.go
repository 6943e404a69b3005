package term

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// Simple text is text in which each character is a cell of its own, whatever
// simple text comes before it, or is the one accent on such a character.

// A widthCache finds characters by their bytes, which saves decoding them.
type widthCache [512]character

type character struct {
	bytes  uint32 // in little-endian order
	size   uint8
	width  uint8 // 0 unless it is simple by itself
	accent bool
}

// measure returns the length and the width of the simple text that run starts with,
// within room columns. It leaves an accent at the end, as more may follow.
func (c *widthCache) measure(run []byte, room int) (n, width int) {
	const highBits = 0x8080808080808080
	accentStart, accentEnd := 0, 0 // so that none is taken at the very start
	for n < len(run) && width < room {
		if run[n] < utf8.RuneSelf {
			step := 1
			if n+8 <= len(run) {
				step = min(bits.TrailingZeros64(binary.LittleEndian.Uint64(run[n:])&highBits)/8, room-width)
			}
			n, width = n+step, width+step
			continue
		}
		char := c.first(run[n:])
		if char.accent && n != accentEnd {
			accentStart, accentEnd = n, n+int(char.size)
		} else if char.width == 0 || width+int(char.width) > room {
			break
		}
		n, width = n+int(char.size), width+int(char.width)
	}
	if n == accentEnd {
		n = accentStart
	}
	return n, width
}

// first returns the character that text starts with, which is not ASCII. It is valid until the next call.
func (c *widthCache) first(text []byte) *character {
	var word uint32
	if len(text) >= 4 {
		word = binary.LittleEndian.Uint32(text)
	} else {
		var padded [4]byte
		copy(padded[:], text)
		word = binary.LittleEndian.Uint32(padded[:])
	}
	size := bits.LeadingZeros8(^text[0]) // as the first byte says
	word &= uint32(uint64(1)<<(8*size&63) - 1)
	const spread = 0x9e3779b1
	char := &c[word*spread>>23]
	if char.bytes != word || word == 0 {
		r, size := utf8.DecodeRune(text)
		*char = character{bytes: word, size: uint8(size), accent: isAccent(r)}
		if size > 1 {
			char.width = uint8(screen.SimpleWidth(r))
		}
	}
	return char
}

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }
