package term

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// Simple text can be printed without asking what joins what. Each of its characters
// starts a cell, or is a single accent on one that does. ASCII, 日本 and é are simple.
// Flags, skin tones, joiners and a second accent are not.

// highBits marks the bytes of a word that are not ASCII.
const highBits = 0x8080808080808080

// A widthCache finds characters by their bytes, which saves decoding them.
type widthCache [1 << widthCacheBits]character

const widthCacheBits = 10

// A character is what measure needs to know of one that is not ASCII.
type character struct {
	bytes  uint32 // in little-endian order
	width  uint8  // 0 unless it is simple by itself
	accent bool
}

// By the high four bits of a character's first byte: its length, and a mask for that many bytes.
var (
	charSizes = [16]uint8{12: 2, 13: 2, 14: 3, 15: 4}
	charMasks = [16]uint32{12: 0xffff, 13: 0xffff, 14: 0xffffff, 15: 0xffffffff}
)

// measure returns the length and the width of the simple text that run starts with,
// within room columns. It leaves out an accent at the end, as more marks may follow.
func (c *widthCache) measure(run []byte, room int) (n, width int) {
	// The last accent. No accent is taken at accentEnd, which rules out a second one, and one at the start.
	accentStart, accentEnd := 0, 0
	for n < len(run) && width < room {
		word := wordAt(run, n)
		if word&utf8.RuneSelf == 0 {
			asciiBytes := bits.TrailingZeros64(word&highBits) / 8
			step := min(asciiBytes, room-width, len(run)-n)
			n += step
			width += step
			continue
		}
		lead := (word >> 4) & 0xf
		size := int(charSizes[lead])
		bytes := uint32(word) & charMasks[lead]
		char := c.slot(bytes)
		if char.bytes != bytes {
			*char = classify(bytes)
		}
		if char.width == 0 {
			if !char.accent || n == accentEnd {
				break
			}
			accentStart, accentEnd = n, n+size
		} else if width+int(char.width) > room {
			break
		}
		n += size
		width += int(char.width)
	}
	if n == accentEnd {
		n = accentStart
	}
	return n, width
}

// wordAt returns eight bytes from an offset, with zeros for those past the end.
func wordAt(text []byte, at int) (word uint64) {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[at:])
	}
	for i, b := range text[at:] {
		word |= uint64(b) << (8 * i & 63) // the mask spares a check of the shift
	}
	return word
}

// slot returns the one entry that a character can be in, by Fibonacci hashing.
func (c *widthCache) slot(bytes uint32) *character {
	const multiplier = 0x9e3779b1
	return &c[(bytes*multiplier)>>(32-widthCacheBits)]
}

func classify(bytes uint32) character {
	var encoded [utf8.UTFMax]byte
	binary.LittleEndian.PutUint32(encoded[:], bytes)
	r, size := utf8.DecodeRune(encoded[:])
	if size == 1 { // not UTF-8
		return character{bytes: bytes}
	}
	return character{bytes: bytes, width: uint8(screen.SimpleWidth(r)), accent: isAccent(r)}
}

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

// asciiLength returns the number of bytes before the first that is not ASCII.
func asciiLength(text []byte) (n int) {
	for n+8 <= len(text) && binary.LittleEndian.Uint64(text[n:])&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}
