// Package keys encodes key presses, pastes and mouse events for a program.
//
// A key is sent in the best form that the program has asked for: the kitty
// keyboard protocol, else xterm's modifyOtherKeys, else xterm's legacy codes.
//
// There is no keyboard layout. Each character is a key of its own, and Shift
// changes only letters: ? is not Shift+/, and Shift+1 is not !.
//
// Start at [Parse], which reads a key's name, and [Key.Encode], which chooses among
// kitty.go, otherkeys.go and legacy.go. [AsLegacy] goes the other way.
package keys

import (
	"fmt"
	"unicode"

	"terminal-capture/internal/vt/term"
)

// The modifiers, as the bits that both protocols report.
const (
	shift = 1 << iota
	alt
	ctrl
	super // only in kitty's protocol; to xterm this bit is Meta
)

// The characters of the keys that type no text.
const (
	tab       = '\t'
	enter     = '\r'
	escape    = 0x1b
	backspace = 0x7f
)

// A Key is a key with its modifiers. It is a character, or else a sequence.
type Key struct {
	char      rune // a capital letter is the small one with shift
	number    int  // of a sequence that ends in ~
	final     byte // of any other sequence
	modifiers int

	// kittyOnly is kitty's code for a key of the keypad, or for F13 to F24.
	// The fields above then give the ordinary key that is sent without that protocol.
	kittyOnly int
}

// Enter is the Enter key.
var Enter = Key{char: enter}

// Encode returns what the key sends to a program that has set modes, with the
// release if the program wants it. A key that fails Check sends nothing.
func (k Key) Encode(modes term.Modes) string {
	switch {
	case k.Check(modes) != nil:
		return ""
	case usesKitty(modes):
		return k.kittyPress(modes) + k.kittyRelease(modes.Kitty)
	case k.usesAppKeypad(modes):
		return k.appKeypad()
	}
	k = k.ordinary()
	if k.usesOtherKeys(modes.ModifyOtherKeys) {
		return k.otherKeys()
	}
	return k.legacy(modes)
}

// Check returns an error if the key has no code at all under modes.
func (k Key) Check(modes term.Modes) error {
	switch {
	case usesKitty(modes):
		return nil
	case k.has(super):
		return fmt.Errorf("cannot send %s: Super needs the kitty keyboard protocol, which the program has not turned on", k)
	case !k.hasLegacyCode() && modes.ModifyOtherKeys == 0:
		return fmt.Errorf("cannot send %s: Ctrl with that character needs modifyOtherKeys or the kitty keyboard protocol, "+
			"and the program has turned on neither", k)
	}
	return nil
}

// Lost returns the name of the key that the program will take this one for, such
// as Enter for Shift+Enter. It returns "" if the key arrives with all its
// modifiers, or fails Check. A control character is what Ctrl with its key
// means, so Ctrl+M, Ctrl+[ and Ctrl+6 lose nothing.
func (k Key) Lost(modes term.Modes) string {
	if k.Check(modes) != nil {
		return ""
	}
	if received := k.received(modes); received != k {
		return received.String()
	}
	return ""
}

// received returns the key that a program reads from what Encode sends.
func (k Key) received(modes term.Modes) Key {
	switch {
	case usesKitty(modes) && k.usesKittyCode(modes.Kitty):
		return k
	case k.usesAppKeypad(modes):
		return k
	}
	k = k.ordinary()
	if !usesKitty(modes) && k.usesOtherKeys(modes.ModifyOtherKeys) {
		return k
	}
	return k.legacyReceived()
}

// has reports whether the key has any of modifiers.
func (k Key) has(modifiers int) bool { return k.modifiers&modifiers != 0 }

func (k Key) with(modifiers int) Key {
	k.modifiers |= modifiers
	return k
}

func (k Key) without(modifiers int) Key {
	k.modifiers &^= modifiers
	return k
}

// shifted returns the key's character after Shift.
func (k Key) shifted() rune {
	if k.has(shift) {
		return unicode.ToUpper(k.char)
	}
	return k.char
}

// typesText reports whether the key puts a character into a text field.
func (k Key) typesText() bool { return unicode.IsGraphic(k.char) && !k.has(ctrl|alt|super) }

// isPlainText reports whether the key is no more than a character of text.
// Shift+Space is more: it has a code of its own in both protocols.
func (k Key) isPlainText() bool {
	shiftSpace := k.char == ' ' && k.has(shift)
	return k.typesText() && !shiftSpace && k.kittyOnly == 0
}
