package echo

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// The compact form of a text omits filler: the white space and box characters that wrapping and redrawing add and remove.
var (
	compact  = screen.Compact
	isFiller = screen.IsFiller
)

func leadingFiller(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isFiller))]
}

// afterCompact returns the rest of a text after the first count bytes that are not filler.
func afterCompact(text string, count int) string {
	for at, r := range text {
		if count <= 0 {
			return text[at:]
		}
		if !isFiller(r) {
			count -= utf8.RuneLen(r)
		}
	}
	return ""
}

// startsAlike reports whether, ignoring filler, both texts are non-empty and one is a prefix of the other.
func startsAlike(a, b string) bool {
	for isFirst := true; ; isFirst = false {
		a, b = strings.TrimLeftFunc(a, isFiller), strings.TrimLeftFunc(b, isFiller)
		if a == "" || b == "" {
			return !isFirst
		}
		_, size := utf8.DecodeRuneInString(a)
		if !strings.HasPrefix(b, a[:size]) {
			return false
		}
		a, b = a[size:], b[size:]
	}
}

// lastKeys returns the last count characters of a text, or all if it has fewer.
func lastKeys(text string, count int) string {
	start := len(text)
	for ; start > 0 && count > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// skipKeys returns a text without its first count characters.
func skipKeys(text string, count int) string {
	for ; text != "" && count > 0; count-- {
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
	return text
}

// isSubsequence reports whether text can be made by deleting zero or more bytes from whole.
func isSubsequence(text, whole string) bool {
	for i := range len(text) {
		at := strings.IndexByte(whole, text[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}

// isJoined reports whether a character combines with the previous character. Programs and terminals disagree on the width of the pair.
func isJoined(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Cf, unicode.Sk) && r >= utf8.RuneSelf
}

func isWord(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }
