// Package textenc reads files as people save them, and yields UTF-8.
// Its readers stream, and their output does not depend on how reads are split.
package textenc

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// utf16Probe is how far past a UTF-16 byte order mark to look for the NUL that
// any ASCII character has there. Without one the mark may be two stray bytes.
const utf16Probe = 4096

// FromUTF16 converts input that is UTF-16 with a byte order mark, as PowerShell
// writes it. Other input passes unchanged.
func FromUTF16(r io.Reader) *bufio.Reader {
	in := bufio.NewReaderSize(r, utf16Probe)
	if !HasPrefix(in, "\xff\xfe") && !HasPrefix(in, "\xfe\xff") {
		return in
	}
	for n := 3; n <= utf16Probe; n++ {
		if head, err := in.Peek(n); err != nil {
			break
		} else if head[n-1] == 0 {
			return bufio.NewReader(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(in))
		}
	}
	return in
}

// Decode is FromUTF16 that also drops a UTF-8 byte order mark.
func Decode(r io.Reader) io.Reader {
	const mark = "\ufeff"
	in := FromUTF16(r)
	if HasPrefix(in, mark) {
		_, _ = in.Discard(len(mark)) // it has been peeked at
	}
	return in
}

// HasPrefix reports whether the input starts with prefix. It waits for no more
// bytes than it takes to know.
func HasPrefix(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if head, _ := in.Peek(n); !bytes.Equal(head, []byte(prefix[:n])) {
			return false
		}
	}
	return true
}
