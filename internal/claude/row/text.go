package row

import (
	"unicode"
	"unicode/utf8"
)

// StartsSentence reports whether text starts with a letter that is not in lower case.
func StartsSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !unicode.IsLower(first)
}

// IsUnspaced reports whether r is from a script that is written without spaces.
func IsUnspaced(r rune) bool {
	isPunctuationOrKana := r >= 0x3000 && r <= 0x30ff
	isFullWidth := r >= 0xff00 && r <= 0xff60
	return isPunctuationOrKana || isFullWidth || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// EndsUnspaced reports whether text ends in such a script.
func EndsUnspaced(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return IsUnspaced(last)
}
