package textenc

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// A Repair is a transform.Transformer that makes text valid UTF-8. It reads
// each stray byte as Windows-1252, of which Latin-1 is a part.
type Repair struct {
	transform.NopResetter
	// Strays counts the bytes that were not UTF-8.
	Strays int
	// Cut means that the input ended inside a character, which was dropped.
	Cut bool

	sawMultibyte bool // the input has had a valid character that is not ASCII
}

// Transform implements transform.Transformer.
func (t *Repair) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nSrc = t.copyValid(dst, src)
	nDst = nSrc
	for nSrc < len(src) {
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		rest := src[nSrc:]
		r, size := utf8.DecodeRune(rest)
		switch {
		case size > 1:
			t.sawMultibyte = true
		case r != utf8.RuneError: // ASCII
		case !utf8.FullRune(rest) && !atEOF:
			return nDst, nSrc, transform.ErrShortSrc
		case !utf8.FullRune(rest) && t.isCutCharacter(rest):
			t.Cut = true
			return nDst, len(src), nil
		default:
			r = charmap.Windows1252.DecodeByte(rest[0])
			t.Strays++
		}
		nDst += utf8.EncodeRune(dst[nDst:], r)
		nSrc += size
	}
	return nDst, nSrc, nil
}

// copyValid is the fast path. It copies the whole characters that fit if all of
// them are valid, and else nothing. It returns the number of bytes.
func (t *Repair) copyValid(dst, src []byte) int {
	whole := src[:WholeRunes(src[:min(len(src), len(dst))])]
	if !utf8.Valid(whole) {
		return 0
	}
	t.sawMultibyte = t.sawMultibyte || utf8.RuneCount(whole) < len(whole)
	return copy(dst, whole)
}

// isCutCharacter reports whether the unfinished character at the end of the
// input is UTF-8 that was cut off, as in "日\xe6", and not Latin-1, as in "caf\xe9".
func (t *Repair) isCutCharacter(end []byte) bool {
	if t.Strays > 0 {
		return false
	}
	return t.sawMultibyte || len(end) > 1
}

// WholeRunes returns the length of data without a character that is cut off at its end.
func WholeRunes(data []byte) int {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if !utf8.RuneStart(data[i]) {
			continue
		}
		if utf8.FullRune(data[i:]) {
			return len(data)
		}
		return i
	}
	return len(data)
}
