package keys

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/term"
)

// SequenceLength returns how much of the start of input is a control sequence
// (CSI), and whether its final byte is there.
func SequenceLength(input string) (length int, complete bool) {
	body, ok := strings.CutPrefix(input, "\x1b[")
	if !ok {
		return 0, false
	}
	rest := strings.TrimLeft(body, "0123456789:;<=>?")
	length = len(input) - len(rest)
	if rest == "" || rest[0] < '@' || rest[0] > '~' {
		return length, false
	}
	return length + 1, true
}

// AsLegacy returns what a terminal with no protocol on would have sent in place
// of a control sequence. That is "" for a release, and for a key such as Ctrl by
// itself. A sequence that is no key, or a key with no legacy code, is returned as it is.
func AsLegacy(sequence string) string {
	length, complete := SequenceLength(sequence)
	if !complete || length != len(sequence) {
		return sequence
	}
	r := report{params: sequence[len("\x1b[") : length-1], final: sequence[length-1]}
	if r.isRelease() || r.isModifierKey() {
		return ""
	}
	key, ok := r.key()
	if !ok || !key.hasLegacyCode() {
		return sequence
	}
	return key.Encode(term.Modes{})
}

// Decode returns the key that a terminal has sent as that, with any protocol or none.
func Decode(sent string) (key Key, ok bool) {
	if length, complete := SequenceLength(sent); complete && length == len(sent) {
		if key, ok = (report{params: sent[len("\x1b[") : length-1], final: sent[length-1]}).key(); ok {
			return key, true
		}
	}
	for _, entry := range namedKeys {
		if sent == entry.key.Encode(term.Modes{}) || sent == entry.key.Encode(term.Modes{AppCursor: true, AppKeypad: true}) {
			return entry.key, true
		}
	}
	if rest, hasAlt := strings.CutPrefix(sent, "\x1b"); hasAlt {
		key, ok = Decode(rest)
		return key.with(alt), ok
	}
	r, size := utf8.DecodeRuneInString(sent)
	switch {
	case size != len(sent) || r == utf8.RuneError:
		return Key{}, false
	case r < ' ':
		return character(r+'@', ctrl), true
	}
	return character(r, 0), true
}

// A report is a control sequence from a keyboard. These are the forms of
// kitty's protocol and of modifyOtherKeys:
//
//	CSI plain:shifted:onUSLayout ; modifiers:event ; text u
//	CSI 27 ; modifiers ; character ~
type report struct {
	params string
	final  byte
}

// param returns a part of a parameter, or 0. Parameters are split at semicolons, and their parts at colons.
func (r report) param(index, part int) int {
	params := strings.Split(r.params, ";")
	if index >= len(params) {
		return 0
	}
	parts := strings.Split(params[index], ":")
	if part >= len(parts) {
		return 0
	}
	value, err := strconv.ParseInt(parts[part], 10, 32)
	if err != nil {
		return 0
	}
	return int(value)
}

func (r report) isRelease() bool { return r.param(1, 1) == kittyReleaseEvent }

func (r report) isModifierKey() bool {
	const (
		capsLock, numLock      = 57358, 57360 // with Scroll Lock between them
		leftShift, level5Shift = 57441, 57454 // with every other modifier between them
	)
	code := r.param(0, 0)
	isLock := code >= capsLock && code <= numLock
	isModifier := code >= leftShift && code <= level5Shift
	return r.final == 'u' && (isLock || isModifier)
}

func (r report) key() (key Key, ok bool) {
	const locks = 64 | 128 // Caps Lock and Num Lock, which kitty counts among the modifiers
	modifiers := max(r.param(1, 0)-1, 0) &^ locks
	if modifiers > shift|alt|ctrl|super {
		return Key{}, false
	}
	number := r.param(0, 0)
	if r.params == "" {
		number = 1
	}
	if r.final == '~' && number == otherKeysNumber {
		char := rune(r.param(2, 0))
		return Key{char: char, modifiers: modifiers}, char > 0
	}
	for _, entry := range namedKeys {
		if n, final := entry.key.kittyCode(); n == number && final == r.final {
			return entry.key.with(modifiers), true
		}
	}
	key = Key{char: r.character(modifiers), modifiers: modifiers}
	return key, r.final == 'u' && unicode.IsGraphic(key.char)
}

// character picks among the characters that kitty's protocol can give for one
// key. So Ctrl+Shift+6 is Ctrl+^, and Ctrl+з on a Russian layout is Ctrl+P.
func (r report) character(modifiers int) rune {
	plain := r.param(0, 0)
	shifted := r.param(0, 1)
	onUSLayout := r.param(0, 2)
	text := r.param(2, 0)
	switch {
	case text != 0:
		return rune(text)
	case modifiers&ctrl != 0 && plain > unicode.MaxASCII && onUSLayout != 0:
		return rune(onUSLayout)
	case shifted != 0:
		return rune(shifted)
	}
	return rune(plain)
}
