package keys

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"terminal-capture/internal/vt/term"
)

const (
	kittyReleaseEvent = 3
	// kittyF3 is sent as CSI 13 ~, because CSI R is a report of the cursor's position.
	kittyF3 = 13
)

// usesKitty reports whether kitty's protocol decides what is sent. Its two
// other flags only add fields to the sequences that these three bring.
func usesKitty(modes term.Modes) bool {
	return modes.Kitty.Has(term.KittyDisambiguate | term.KittyEventTypes | term.KittyAllKeys)
}

// isShellKey reports whether the key is Enter, Tab or Backspace. They keep their legacy
// codes, so that a person can type reset after a program has left the protocol on.
func (k Key) isShellKey() bool {
	switch k.char {
	case enter, tab, backspace:
		return k.kittyOnly == 0 // not the keypad's Enter
	}
	return false
}

// usesKittyCode reports whether flags replace the legacy code for a press of the key.
func (k Key) usesKittyCode(flags term.KittyFlags) bool {
	switch {
	case flags.Has(term.KittyAllKeys) || k.kittyOnly != 0:
		return true
	case k.isPlainText():
		return false
	case k.isShellKey():
		return k.modifiers != 0
	case flags.Has(term.KittyDisambiguate):
		return true
	case k.char == escape:
		return k.modifiers != 0
	}
	return !unicode.IsGraphic(k.char) || !k.fitsLegacy()
}

func (k Key) kittyPress(modes term.Modes) string {
	if !k.usesKittyCode(modes.Kitty) {
		return k.legacy(modes)
	}
	var modifiers, text string
	if k.modifiers != 0 {
		modifiers = strconv.Itoa(k.modifiers + 1)
	}
	wantsText := modes.Kitty.Has(term.KittyAllKeys) && modes.Kitty.Has(term.KittyAssociatedText)
	if wantsText && k.typesText() {
		text = strconv.Itoa(int(k.shifted()))
	}
	return k.kittySequence(modes.Kitty, modifiers, text)
}

// kittyRelease returns "" if flags do not ask for the release of the key.
func (k Key) kittyRelease(flags term.KittyFlags) string {
	pressOnly := k.isShellKey() && !flags.Has(term.KittyAllKeys)
	if pressOnly || !flags.Has(term.KittyEventTypes) {
		return ""
	}
	return k.kittySequence(flags, fmt.Sprintf("%d:%d", k.modifiers+1, kittyReleaseEvent), "")
}

// kittySequence returns CSI code:shifted ; modifiers ; text final, without what is empty at its end.
func (k Key) kittySequence(flags term.KittyFlags, modifiers, text string) string {
	number, final := k.kittyCode()
	code := strconv.Itoa(number)
	if flags.Has(term.KittyAlternateKeys) && k.shifted() != k.char {
		code += ":" + strconv.Itoa(int(k.shifted()))
	}
	params := strings.TrimRight(code+";"+modifiers+";"+text, ";")
	if params == "1" {
		params = ""
	}
	return "\x1b[" + params + string(final)
}

func (k Key) kittyCode() (number int, final byte) {
	switch {
	case k.kittyOnly != 0:
		return k.kittyOnly, 'u'
	case k.char != 0:
		return int(k.char), 'u'
	case k.number != 0:
		return k.number, '~'
	case k.final == 'R':
		return kittyF3, '~'
	}
	return 1, k.final
}
