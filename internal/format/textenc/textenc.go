// Package textenc reads files as people save them, and yields UTF-8.
// Its readers stream, and their output does not depend on how reads are split.
//
// [Decode] deals with byte order marks, and [Repair] with bytes that are not
// UTF-8. [Lookahead] lets a caller recognise a format before it reads the input.
package textenc

import (
	"bufio"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The byte order marks.
const (
	utf8Mark         = "\xef\xbb\xbf"
	littleEndianMark = "\xff\xfe"
	bigEndianMark    = "\xfe\xff"
)

// utf16Probe is how far past a mark to look for the NUL that any ASCII character has in UTF-16.
const utf16Probe = 4096

// FromUTF16 converts input that is UTF-16 with a byte order mark, as PowerShell
// writes it. Other input passes unchanged.
func FromUTF16(r io.Reader) *bufio.Reader {
	in := bufio.NewReaderSize(r, utf16Probe)
	if !HasUTF16Mark(in) || !hasNUL(in) {
		return in
	}
	return bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}

// hasNUL tells UTF-16 from text that starts with two stray bytes, such as "\xff\xfehello".
func hasNUL(in *bufio.Reader) bool {
	for n := 1; n <= utf16Probe; n++ {
		head, err := in.Peek(n)
		if err != nil {
			return false
		}
		if head[n-1] == 0 {
			return true
		}
	}
	return false
}

// HasUTF16Mark reports whether the input starts with a byte order mark of UTF-16.
func HasUTF16Mark(in *bufio.Reader) bool {
	return HasPrefix(in, littleEndianMark) || HasPrefix(in, bigEndianMark)
}

// Decode is FromUTF16 that also drops a UTF-8 byte order mark.
func Decode(r io.Reader) io.Reader {
	in := FromUTF16(r)
	if HasPrefix(in, utf8Mark) {
		_, _ = in.Discard(len(utf8Mark)) // it has been peeked at
	}
	return in
}
