package textenc

import (
	"unicode/utf8"

	vectored "github.com/segmentio/asm/utf8"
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

	multibyte bool // some UTF-8 has been seen
}

// Transform implements transform.Transformer.
func (t *Repair) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nSrc = WholeRunes(src[:min(len(src), len(dst))])
	found := vectored.Validate(src[:nSrc]) // utf8.Valid would be a fifth of the time on CJK text
	if !found.IsUTF8() {
		nSrc = 0
	}
	nDst = copy(dst, src[:nSrc])
	t.multibyte = t.multibyte || found.IsUTF8() && !found.IsASCII()

	for nSrc < len(src) {
		rest := src[nSrc:]
		r, size := utf8.DecodeRune(rest)
		switch {
		case len(dst)-nDst < utf8.UTFMax:
			return nDst, nSrc, transform.ErrShortDst
		case r != utf8.RuneError || size > 1:
			t.multibyte = t.multibyte || size > 1
		case !utf8.FullRune(rest) && !atEOF:
			return nDst, nSrc, transform.ErrShortSrc
		case !utf8.FullRune(rest) && t.Strays == 0 && (t.multibyte || len(rest) > 1):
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

// WholeRunes returns the length of data without a character that is cut off at its end.
func WholeRunes(data []byte) int {
	for i := len(data) - 1; i >= 0 && i > len(data)-utf8.UTFMax; i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				return i
			}
			break
		}
	}
	return len(data)
}
