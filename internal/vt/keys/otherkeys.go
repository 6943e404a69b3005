package keys

import "fmt"

// otherKeysNumber opens a sequence of modifyOtherKeys: CSI 27 ; modifiers ; character ~.
const otherKeysNumber = 27

// usesOtherKeys reports whether a level of modifyOtherKeys replaces the key's legacy code.
func (k Key) usesOtherKeys(level int) bool {
	isModifiedChar := k.char != 0 && k.modifiers != 0
	if level == 0 || !isModifiedChar || k.isPlainText() {
		return false
	}
	if level == 1 {
		return !k.fitsLegacy() && !k.keepsLegacyAtLevel1()
	}
	backtab := k == Key{char: tab, modifiers: shift}
	ctrlBackspace := k == Key{char: backspace, modifiers: ctrl}
	return !backtab && !ctrlBackspace
}

// keepsLegacyAtLevel1 reports whether level 1 leaves the key alone, even if that loses a modifier.
func (k Key) keepsLegacyAtLevel1() bool {
	switch {
	case k.char == enter || k.char == tab:
		return false
	case k.char == escape || !k.has(ctrl):
		return true
	}
	_, hasControl := controlOf(k.char)
	return hasControl
}

func (k Key) otherKeys() string {
	return fmt.Sprintf("\x1b[%d;%d;%d~", otherKeysNumber, k.modifiers+1, k.shifted())
}
