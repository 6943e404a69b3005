package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The first of a key's names is the one that String gives.
var namedKeys = [...]struct {
	names string
	key   Key
}{
	{"Enter Return", Key{char: enter}},
	{"Tab", Key{char: tab}},
	{"Backtab", Key{char: tab, modifiers: shift}},
	{"Escape Esc", Key{char: escape}},
	{"Space", Key{char: ' '}},
	{"Backspace", Key{char: backspace}},
	{"Up ArrowUp", Key{final: 'A'}},
	{"Down ArrowDown", Key{final: 'B'}},
	{"Right ArrowRight", Key{final: 'C'}},
	{"Left ArrowLeft", Key{final: 'D'}},
	{"Home", Key{final: 'H'}},
	{"End", Key{final: 'F'}},
	{"Insert Ins", Key{number: 2}},
	{"Delete Del", Key{number: 3}},
	{"PageUp PgUp", Key{number: 5}},
	{"PageDown PgDn", Key{number: 6}},

	{"F1", Key{final: 'P'}},
	{"F2", Key{final: 'Q'}},
	{"F3", Key{final: 'R'}},
	{"F4", Key{final: 'S'}},
	{"F5", Key{number: 15}},
	{"F6", Key{number: 17}},
	{"F7", Key{number: 18}},
	{"F8", Key{number: 19}},
	{"F9", Key{number: 20}},
	{"F10", Key{number: 21}},
	{"F11", Key{number: 23}},
	{"F12", Key{number: 24}},
	{"F13", Key{final: 'P', kittyOnly: 57376}},
	{"F14", Key{final: 'Q', kittyOnly: 57377}},
	{"F15", Key{final: 'R', kittyOnly: 57378}},
	{"F16", Key{final: 'S', kittyOnly: 57379}},
	{"F17", Key{number: 15, kittyOnly: 57380}},
	{"F18", Key{number: 17, kittyOnly: 57381}},
	{"F19", Key{number: 18, kittyOnly: 57382}},
	{"F20", Key{number: 19, kittyOnly: 57383}},
	{"F21", Key{number: 20, kittyOnly: 57384}},
	{"F22", Key{number: 21, kittyOnly: 57385}},
	{"F23", Key{number: 23, kittyOnly: 57386}},
	{"F24", Key{number: 24, kittyOnly: 57387}},

	{"KP0", Key{char: '0', kittyOnly: 57399}},
	{"KP1", Key{char: '1', kittyOnly: 57400}},
	{"KP2", Key{char: '2', kittyOnly: 57401}},
	{"KP3", Key{char: '3', kittyOnly: 57402}},
	{"KP4", Key{char: '4', kittyOnly: 57403}},
	{"KP5", Key{char: '5', kittyOnly: 57404}},
	{"KP6", Key{char: '6', kittyOnly: 57405}},
	{"KP7", Key{char: '7', kittyOnly: 57406}},
	{"KP8", Key{char: '8', kittyOnly: 57407}},
	{"KP9", Key{char: '9', kittyOnly: 57408}},
	{"KPDecimal KPPeriod", Key{char: '.', kittyOnly: 57409}},
	{"KPDivide", Key{char: '/', kittyOnly: 57410}},
	{"KPMultiply", Key{char: '*', kittyOnly: 57411}},
	{"KPMinus KPSubtract", Key{char: '-', kittyOnly: 57412}},
	{"KPPlus KPAdd", Key{char: '+', kittyOnly: 57413}},
	{"KPEnter", Key{char: enter, kittyOnly: 57414}},
	{"KPEqual", Key{char: '=', kittyOnly: 57415}},
	{"KPComma KPSeparator", Key{char: ',', kittyOnly: 57416}},
}

// The modifiers are in the order in which String writes them.
var namedModifiers = [...]struct {
	names string
	bit   int
}{
	{"Ctrl Control", ctrl},
	{"Alt Meta Option", alt},
	{"Super Cmd Command", super},
	{"Shift", shift},
}

// Parse reads a name such as Enter, Ctrl+C or Shift+ArrowUp, in any letter
// case. A single character stands for itself, so a capital letter implies
// Shift, except after Ctrl or Super. Whether the key can be sent is for Check to say.
func Parse(name string) (Key, error) {
	rest, modifiers := name, 0
	for {
		prefix, after, _ := strings.Cut(rest, "+")
		bit := modifierNamed(prefix)
		if bit == 0 || after == "" {
			break
		}
		rest = after
		modifiers |= bit
	}
	for _, entry := range namedKeys {
		if isAmong(rest, entry.names) {
			return entry.key.with(modifiers), nil
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	if size != len(rest) || r == utf8.RuneError || !unicode.IsGraphic(r) {
		return Key{}, fmt.Errorf("unknown key %q; keys are like Enter, Tab, Escape, Down, PageUp, F5, Ctrl+C, Alt+x or one character", name)
	}
	return character(r, modifiers), nil
}

// ParseModifier returns the usual name of a modifier key, such as Alt for meta.
func ParseModifier(name string) (string, error) {
	for _, entry := range namedModifiers {
		if isAmong(name, entry.names) {
			return firstName(entry.names), nil
		}
	}
	return "", fmt.Errorf("%q is not Shift, Ctrl, Alt or Super", name)
}

// character returns the key for r, with a capital letter read as Parse says.
func character(r rune, modifiers int) Key {
	key := Key{char: r, modifiers: modifiers}
	small := unicode.ToLower(r)
	if small == r || unicode.ToUpper(small) != r {
		return key
	}
	key.char = small
	if key.has(ctrl | super) {
		return key
	}
	return key.with(shift)
}

func modifierNamed(name string) int {
	for _, entry := range namedModifiers {
		if isAmong(name, entry.names) {
			return entry.bit
		}
	}
	return 0
}

func isAmong(name, names string) bool {
	for known := range strings.FieldsSeq(names) {
		if strings.EqualFold(known, name) {
			return true
		}
	}
	return false
}

func firstName(names string) string {
	first, _, _ := strings.Cut(names, " ")
	return first
}

// String returns a name that Parse reads as the same key.
func (k Key) String() string {
	var name strings.Builder
	for _, entry := range namedModifiers {
		if k.has(entry.bit) {
			name.WriteString(firstName(entry.names) + "+")
		}
	}
	return name.String() + k.baseName()
}

// baseName is the name without modifiers. A letter is a capital where that does not add Shift.
func (k Key) baseName() string {
	for _, entry := range namedKeys {
		if entry.key == k.without(k.modifiers) {
			return firstName(entry.names)
		}
	}
	if capital := unicode.ToUpper(k.char); character(capital, k.modifiers) == k {
		return string(capital)
	}
	return string(k.char)
}
