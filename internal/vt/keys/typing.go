package keys

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/term"
)

// Type returns what a person who types text would send. That is the text
// itself, unless the program wants all keys as escapes. Then each character is
// a key, and a line end is Enter. What no key types, such as a control sequence
// or a byte that is not UTF-8, stays as it is.
func Type(text string, modes term.Modes) string {
	if !modes.Kitty.Has(term.KittyAllKeys) {
		return text
	}
	var sent strings.Builder
	for text != "" {
		piece := firstPiece(text)
		text = text[len(piece):]
		if key, ok := keyThatTypes(piece); ok {
			piece = key.Encode(modes)
		}
		sent.WriteString(piece)
	}
	return sent.String()
}

// firstPiece returns the control sequence, CR LF or character that text starts with.
func firstPiece(text string) string {
	if length, complete := SequenceLength(text); complete {
		return text[:length]
	}
	if strings.HasPrefix(text, "\r\n") {
		return "\r\n"
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

func keyThatTypes(piece string) (key Key, ok bool) {
	r, size := utf8.DecodeRuneInString(piece)
	switch {
	case r == '\r' || r == '\n':
		return Enter, true
	case size < len(piece) || r == utf8.RuneError:
		return Key{}, false
	case r == tab || r == escape || r == backspace:
		return Key{char: r}, true
	case r == 0:
		return Key{char: ' ', modifiers: ctrl}, true
	case r < ' ':
		return character('@'+r, ctrl), true
	}
	return character(r, 0), unicode.IsGraphic(r)
}
