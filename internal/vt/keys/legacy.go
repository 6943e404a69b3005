package keys

import (
	"fmt"
	"unicode"

	"terminal-capture/internal/vt/term"
)

// legacy returns what xterm sends to a program that has asked for no protocol.
func (k Key) legacy(modes term.Modes) string {
	switch {
	case k.char != 0:
		return k.legacyChar(modes)
	case k.number != 0 && k.modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%d~", k.number, k.modifiers+1)
	case k.number != 0:
		return fmt.Sprintf("\x1b[%d~", k.number)
	case k.modifiers != 0:
		return fmt.Sprintf("\x1b[1;%d%c", k.modifiers+1, k.final)
	case modes.AppCursor || k.final >= 'P': // F1 to F4, which are P to S, always use SS3
		return "\x1bO" + string(k.final)
	}
	return "\x1b[" + string(k.final)
}

func (k Key) legacyChar(modes term.Modes) string {
	text := string(k.shifted())
	code, hasControl := controlOf(k.char)
	switch {
	case k.char == tab && k.has(shift):
		text = "\x1b[Z"
	case k.char == enter && modes.NewLine:
		text = "\r\n"
	case k.has(ctrl) && hasControl:
		text = string(code)
	}
	if k.has(alt) {
		return "\x1b" + text
	}
	return text
}

// controlOf returns the control character that Ctrl makes of r, if it makes one.
func controlOf(r rune) (code rune, ok bool) {
	switch {
	case r >= '@' && r <= '~':
		return r & 0x1f, true
	case r == ' ' || r == '2':
		return 0, true
	case r >= '3' && r <= '7':
		return escape + r - '3', true
	case r == '/' || r == '-':
		return 0x1f, true
	case r == '?' || r == '8':
		return 0x7f, true
	case r == backspace:
		return '\b', true
	}
	return 0, false
}

// hasLegacyCode reports whether the key can be sent without a protocol, if only with fewer modifiers.
func (k Key) hasLegacyCode() bool {
	ctrlBeyondASCII := k.has(ctrl) && k.char > unicode.MaxASCII
	return !k.has(super) && !ctrlBeyondASCII
}

// legacyReceived returns the key that a program reads from the legacy code.
func (k Key) legacyReceived() Key {
	if k.char == 0 {
		return k
	}
	_, hasControl := controlOf(k.char)
	switch {
	case !hasControl:
		k = k.without(ctrl)
	case k.char == backspace && k.has(ctrl):
		k.char = 'h'
	}
	// Shift arrives only as Backtab, or as a capital letter.
	isCapital := !k.has(ctrl) && k.shifted() != k.char
	if k.char == tab || isCapital {
		return k
	}
	return k.without(shift)
}

// fitsLegacy reports whether the legacy code carries the key with all its modifiers.
func (k Key) fitsLegacy() bool { return k.hasLegacyCode() && k.legacyReceived() == k }

func (k Key) isKeypad() bool { return k.kittyOnly != 0 && k.char != 0 }

// ordinary returns the key that is sent in place of one that only kitty has a code for:
// 5 for KP5, and Shift+F1 for F13, as xterm's terminfo entry has it.
func (k Key) ordinary() Key {
	if k.kittyOnly != 0 && !k.isKeypad() {
		k = k.with(shift)
	}
	k.kittyOnly = 0
	return k
}

// usesAppKeypad reports whether the key has a code in the application keypad, which has no modifiers.
func (k Key) usesAppKeypad(modes term.Modes) bool {
	return modes.AppKeypad && k.isKeypad() && k.modifiers == 0
}

// appKeypad returns SS3 and a letter. Except for =, that is the key's character plus 64.
func (k Key) appKeypad() string {
	if k.char == '=' {
		return "\x1bOX"
	}
	return "\x1bO" + string(k.char+64)
}
