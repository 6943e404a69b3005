package escape

import (
	"encoding/binary"
	"math/bits"
)

func isControl(b byte) bool { return b < ' ' || b == DEL }

// The searches take eight bytes at a time, and mark a byte by its high bit.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// controlsIn marks the C0 controls and DEL. In seven bits, adding one turns DEL
// into 0 and the controls into 1 to 0x20. Adding 0x5f then marks every other byte.
func controlsIn(word uint64) uint64 {
	return ^((word&^highs+ones)&^highs + 0x5f*ones | word) & highs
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
		word := binary.LittleEndian.Uint64(rest)
		// Each sum marks bytes to keep. Tab and CR differ in one bit, so one sum serves both.
		low := word &^ highs
		notLF, notTabOrCR := (low^'\n'*ones)+^uint64(highs), (low|4*ones^'\r'*ones)+^uint64(highs)
		if stray := (notLF&notTabOrCR&^(low+0x60*ones) | (low + ones)) &^ word & highs; stray != 0 {
			return len(data) - len(rest) + bits.TrailingZeros64(stray)/8
		}
	}
	for len(rest) > 0 && (!isControl(rest[0]) || rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r') {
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
	for n < len(data) && data[n]-' ' < '@'-' ' {
		n++
	}
	if n == len(data) || data[n]-'@' >= DEL-'@' {
		return 0
	}
	return n + 1
}
