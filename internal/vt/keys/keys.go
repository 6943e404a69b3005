// Package keys encodes key presses, pastes and mouse events as xterm does.
package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/term"
)

// The modifiers, as the bits that xterm reports.
const (
	shift = 1 << iota
	alt
	ctrl
)

// A Key is a key with its modifiers. It is a character, or else a sequence.
type Key struct {
	char      rune
	number    int  // of a sequence that ends in ~
	final     byte // of any other sequence
	modifiers int
}

// Enter is the Enter key.
var Enter = Key{char: '\r'}

func named(name string) (Key, bool) {
	for _, entry := range [...]struct {
		names string
		key   Key
	}{
		{"enter return", Enter}, {"tab", Key{char: '\t'}}, {"backtab", Key{char: '\t', modifiers: shift}},
		{"escape esc", Key{char: 0x1b}}, {"space", Key{char: ' '}}, {"backspace", Key{char: 0x7f}},
		{"up arrowup", Key{final: 'A'}}, {"down arrowdown", Key{final: 'B'}},
		{"right arrowright", Key{final: 'C'}}, {"left arrowleft", Key{final: 'D'}},
		{"home", Key{final: 'H'}}, {"end", Key{final: 'F'}},
		{"insert ins", Key{number: 2}}, {"delete del", Key{number: 3}},
		{"pageup pgup", Key{number: 5}}, {"pagedown pgdn", Key{number: 6}},
		{"f1", Key{final: 'P'}}, {"f2", Key{final: 'Q'}}, {"f3", Key{final: 'R'}}, {"f4", Key{final: 'S'}},
		{"f5", Key{number: 15}}, {"f6", Key{number: 17}}, {"f7", Key{number: 18}}, {"f8", Key{number: 19}},
		{"f9", Key{number: 20}}, {"f10", Key{number: 21}}, {"f11", Key{number: 23}}, {"f12", Key{number: 24}},
	} {
		for known := range strings.FieldsSeq(entry.names) {
			if strings.EqualFold(known, name) {
				return entry.key, true
			}
		}
	}
	r, size := utf8.DecodeRuneInString(name)
	return Key{char: r}, size == len(name) && r != utf8.RuneError && unicode.IsGraphic(r)
}

// Parse reads a name such as Enter, Ctrl+C or Shift+ArrowUp, in any letter
// case. A single character stands for itself.
func Parse(name string) (Key, error) {
	rest, modifiers := name, 0
	for {
		prefix, after, _ := strings.Cut(rest, "+")
		bit := modifierNamed(prefix)
		if bit == 0 || after == "" {
			break
		}
		rest, modifiers = after, modifiers|bit
	}
	key, ok := named(rest)
	if !ok {
		return key, fmt.Errorf("unknown key %q; keys are like Enter, Tab, Escape, Down, PageUp, F5, Ctrl+C, Alt+x or one character", name)
	}
	key.modifiers |= modifiers
	if _, ok := controlOf(key.char); key.char != 0 && key.modifiers&ctrl != 0 && !ok {
		return key, fmt.Errorf("unknown key %q: a terminal has no code for Ctrl with that character", name)
	}
	return key, nil
}

func modifierNamed(name string) int {
	switch strings.ToLower(name) {
	case "shift":
		return shift
	case "alt", "meta", "option":
		return alt
	case "ctrl", "control":
		return ctrl
	}
	return 0
}

// controlOf returns what Ctrl makes of a character.
func controlOf(r rune) (code rune, ok bool) {
	switch {
	case r >= '@' && r <= '~' || r == ' ':
		return r & 0x1f, true
	case r == '/' || r == '-':
		return 0x1f, true
	case r == '?':
		return 0x7f, true
	case r == 0x7f:
		return '\b', true
	}
	return r, r < ' '
}

// IsEscape reports whether the key sends a lone ESC, which a program can tell
// from the start of a sequence only by the pause after it.
func (k Key) IsEscape() bool { return k.Encode(term.Modes{}) == "\x1b" }

// Encode returns what the key sends to a program that has set modes.
func (k Key) Encode(modes term.Modes) string {
	switch {
	case k.char != 0:
		return k.encodeChar(modes)
	case k.number != 0 && k.modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%d~", k.number, k.modifiers+1)
	case k.number != 0:
		return fmt.Sprintf("\x1b[%d~", k.number)
	case k.modifiers != 0:
		return fmt.Sprintf("\x1b[1;%d%c", k.modifiers+1, k.final)
	case modes.AppCursor || k.final >= 'P':
		return "\x1bO" + string(k.final)
	}
	return "\x1b[" + string(k.final)
}

func (k Key) encodeChar(modes term.Modes) string {
	r := k.char
	if k.modifiers&ctrl != 0 {
		r, _ = controlOf(r)
	} else if k.modifiers&shift != 0 {
		r = unicode.ToUpper(r)
	}
	text := string(r)
	switch {
	case k.char == '\t' && k.modifiers&shift != 0:
		text = "\x1b[Z"
	case k.char == '\r' && modes.NewLine:
		text = "\r\n"
	}
	if k.modifiers&alt != 0 {
		return "\x1b" + text
	}
	return text
}
