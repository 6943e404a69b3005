package escape

import (
	"encoding/binary"
	"math/bits"
)

func isControl(b byte) bool { return b < ' ' || b == DEL }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// isFinal reports whether b ends a control sequence.
func isFinal(b byte) bool { return b >= '@' && b < DEL }

// isParamOrIntermediate reports whether b may stand between CSI and the final byte.
func isParamOrIntermediate(b byte) bool { return b >= ' ' && b < '@' }

func isTabOrLineEnd(b byte) bool { return b == '\t' || b == '\n' || b == '\r' }

// The searches take eight bytes at a time as one word, and mark a byte by its
// high bit. They add to the low seven bits alone, so that no sum carries into the next byte.
const (
	ones  = 0x0101010101010101 // n*ones has n in every byte
	highs = 0x8080808080808080
)

// controlsIn marks the C0 controls and DEL.
func controlsIn(word uint64) uint64 {
	rotated := (word&^highs + ones) &^ highs // DEL becomes 0, and the controls 1 to 0x20
	text := (rotated + 0x5f*ones) | word     // marks what is above that, or is not ASCII
	return ^text & highs
}

// otherControlsIn is controlsIn without tab, LF and CR.
func otherControlsIn(word uint64) uint64 {
	low := word &^ highs
	// XOR makes a byte zero if it matches, and adding 0x7f marks it unless it is zero.
	notLF := (low ^ '\n'*ones) + 0x7f*ones
	notTabOrCR := ((low | 4*ones) ^ '\r'*ones) + 0x7f*ones // CR is tab|4
	notC0 := low + 0x60*ones
	isDEL := low + ones
	return (notLF&notTabOrCR&^notC0 | isDEL) &^ word & highs
}

// TextLength returns the number of bytes before the first C0 control or DEL.
func TextLength(data []byte) int {
	n := 0
	for ; n+8 <= len(data); n += 8 {
		if controls := controlsIn(binary.LittleEndian.Uint64(data[n:])); controls != 0 {
			return n + bits.TrailingZeros64(controls)/8
		}
	}
	for n < len(data) && !isControl(data[n]) {
		n++
	}
	return n
}

// LinesLength is TextLength for text that may also have tabs, LF and CR.
func LinesLength(data []byte) int {
	rest := data
	for ; len(rest) > 8; rest = rest[8:] {
		if controls := otherControlsIn(binary.LittleEndian.Uint64(rest)); controls != 0 {
			return len(data) - len(rest) + bits.TrailingZeros64(controls)/8
		}
	}
	for len(rest) > 0 {
		if isControl(rest[0]) && !isTabOrLineEnd(rest[0]) {
			break
		}
		rest = rest[1:]
	}
	return len(data) - len(rest)
}

// CSILength returns the length of the control sequence that data starts with,
// or 0 unless it is complete and has no control character inside.
func CSILength(data []byte) int {
	if len(data) < 3 || data[0] != ESC || data[1] != '[' {
		return 0
	}
	n := 2
	for n < len(data) && isParamOrIntermediate(data[n]) {
		n++
	}
	if n == len(data) || !isFinal(data[n]) {
		return 0
	}
	return n + 1
}
