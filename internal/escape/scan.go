package escape

import (
	"encoding/binary"
	"math/bits"
)

func isControl(b byte) bool { return b < ' ' || b == DEL }

// TextLength returns the number of bytes before the first C0 control or DEL.
func TextLength(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		// In seven bits, adding one turns DEL into 0 and the C0 controls into
		// 1 to 0x20. Adding 0x5f then sets the high bit of every other byte.
		shifted := (word&^highs + ones) &^ highs
		if controls := ^(shifted + 0x5f*ones | word) & highs; controls != 0 {
			return n + bits.TrailingZeros64(controls)/8
		}
	}
	for n < len(data) && !isControl(data[n]) {
		n++
	}
	return n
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
