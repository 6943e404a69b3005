package keys

import (
	"strings"
	"testing"

	"terminal-capture/internal/vt/term"
)

// csi expands ^, which stands for CSI in the tables.
func csi(text string) string { return strings.ReplaceAll(text, "^", "\x1b[") }

func mustParse(t *testing.T, name string) Key {
	t.Helper()
	key, err := Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// A press is a key, what it sends, and what it is then taken for if that is another key.
type press struct{ name, sends, lost string }

func checkPresses(t *testing.T, modes term.Modes, presses []press) {
	t.Helper()
	for _, p := range presses {
		key := mustParse(t, p.name)
		sends, lost, err := key.Encode(modes), key.Lost(modes), key.Check(modes)
		if sends != csi(p.sends) || lost != p.lost || err != nil {
			t.Errorf("%s under %+v: sends %q, taken for %q (%v); want %q, %q", p.name, modes, sends, lost, err, csi(p.sends), p.lost)
		}
	}
}

func TestLegacy(t *testing.T) {
	presses := []press{
		{"Shift+Enter", "\r", "Enter"}, {"Ctrl+Alt+Enter", "\x1b\r", "Alt+Enter"}, {"Alt+Enter", "\x1b\r", ""},
		{"Ctrl+Tab", "\t", "Tab"}, {"Ctrl+Shift+Tab", "^Z", "Shift+Tab"}, {"Backtab", "^Z", ""},
		{"Shift+Escape", "\x1b", "Escape"}, {"Shift+Space", " ", "Space"},
		{"Shift+Backspace", "\x7f", "Backspace"}, {"Ctrl+Backspace", "\b", "Ctrl+H"},
		{"Ctrl+Shift+A", "\x01", "Ctrl+A"}, {"Shift+a", "A", ""}, {"Alt+X", "\x1bX", ""}, {"Shift+1", "1", "1"},
		{"Ctrl+M", "\r", ""}, {"Ctrl+I", "\t", ""}, {"Ctrl+[", "\x1b", ""}, {"Ctrl+-", "\x1f", ""},
		{"Ctrl+2", "\x00", ""}, {"Ctrl+3", "\x1b", ""}, {"Ctrl+4", "\x1c", ""}, {"Ctrl+5", "\x1d", ""},
		{"Ctrl+6", "\x1e", ""}, {"Ctrl+7", "\x1f", ""}, {"Ctrl+8", "\x7f", ""},
		{"Ctrl+1", "1", "1"}, {"Ctrl+9", "9", "9"}, {"Ctrl+0", "0", "0"}, {"Ctrl+Alt+,", "\x1b,", "Alt+,"},
		{"Ctrl+Shift+Up", "^1;6A", ""}, {"F13", "^1;2P", "Shift+F1"}, {"Ctrl+F24", "^24;6~", "Ctrl+Shift+F12"},
		{"KP5", "5", "5"}, {"KPPlus", "+", "+"}, {"KPEnter", "\r", "Enter"},
		{"İ", "İ", ""}, {"É", "É", ""},
	}
	checkPresses(t, term.Modes{}, presses)
	checkPresses(t, term.Modes{Kitty: term.KittyAlternateKeys | term.KittyAssociatedText}, presses)
}

func TestApplicationKeypad(t *testing.T) {
	checkPresses(t, term.Modes{AppKeypad: true}, []press{
		{"KP0", "\x1bOp", ""}, {"KP9", "\x1bOy", ""}, {"KPEnter", "\x1bOM", ""}, {"KPEqual", "\x1bOX", ""},
		{"KPMultiply", "\x1bOj", ""}, {"KPPlus", "\x1bOk", ""}, {"KPComma", "\x1bOl", ""},
		{"KPMinus", "\x1bOm", ""}, {"KPDecimal", "\x1bOn", ""}, {"KPDivide", "\x1bOo", ""},
		{"Alt+KP1", "\x1b1", "Alt+1"}, {"5", "5", ""}, {"Enter", "\r", ""},
	})
}

func TestModifyOtherKeys(t *testing.T) {
	atBothLevels := []press{
		{"Shift+Enter", "^27;2;13~", ""}, {"Ctrl+Enter", "^27;5;13~", ""}, {"Ctrl+Tab", "^27;5;9~", ""},
		{"Ctrl+Shift+Tab", "^27;6;9~", ""}, {"Ctrl+1", "^27;5;49~", ""}, {"Ctrl+,", "^27;5;44~", ""}, {"Ctrl+é", "^27;5;233~", ""},
		{"Enter", "\r", ""}, {"Escape", "\x1b", ""}, {"a", "a", ""}, {"G", "G", ""}, {"Shift+1", "1", "1"},
		{"Shift+Tab", "^Z", ""}, {"Ctrl+Backspace", "\b", "Ctrl+H"}, {"Ctrl+Left", "^1;5D", ""},
		{"Ctrl+KPEnter", "^27;5;13~", "Ctrl+Enter"},
	}
	checkPresses(t, term.Modes{ModifyOtherKeys: 1}, atBothLevels)
	checkPresses(t, term.Modes{ModifyOtherKeys: 1}, []press{
		{"Ctrl+C", "\x03", ""}, {"Ctrl+Shift+A", "\x01", "Ctrl+A"}, {"Ctrl+6", "\x1e", ""}, {"Ctrl+Space", "\x00", ""},
		{"Alt+x", "\x1bx", ""}, {"Alt+Enter", "\x1b\r", ""}, {"Shift+Space", " ", "Space"},
		{"Ctrl+Escape", "\x1b", "Escape"}, {"Shift+Backspace", "\x7f", "Backspace"},
	})
	checkPresses(t, term.Modes{ModifyOtherKeys: 2}, atBothLevels)
	checkPresses(t, term.Modes{ModifyOtherKeys: 2}, []press{
		{"Ctrl+C", "^27;5;99~", ""}, {"Ctrl+Shift+A", "^27;6;65~", ""}, {"Ctrl+6", "^27;5;54~", ""}, {"Ctrl+Space", "^27;5;32~", ""},
		{"Alt+x", "^27;3;120~", ""}, {"Alt+X", "^27;4;88~", ""}, {"Alt+Enter", "^27;3;13~", ""}, {"Shift+Space", "^27;2;32~", ""},
		{"Ctrl+Escape", "^27;5;27~", ""}, {"Shift+Backspace", "^27;2;127~", ""},
	})
}

func TestKitty(t *testing.T) {
	for flags, presses := range map[term.KittyFlags][]press{
		1: {
			{"Enter", "\r", ""}, {"Tab", "\t", ""}, {"Backspace", "\x7f", ""}, {"Escape", "^27u", ""},
			{"a", "a", ""}, {"G", "G", ""}, {"Space", " ", ""}, {"Shift+1", "1", "1"}, {"Shift+Space", "^32;2u", ""},
			{"Shift+Enter", "^13;2u", ""}, {"Ctrl+Tab", "^9;5u", ""}, {"Shift+Tab", "^9;2u", ""}, {"Ctrl+Backspace", "^127;5u", ""},
			{"Ctrl+C", "^99;5u", ""}, {"Ctrl+Shift+A", "^97;6u", ""}, {"Ctrl+M", "^109;5u", ""}, {"Ctrl+é", "^233;5u", ""},
			{"Alt+x", "^120;3u", ""}, {"Alt+X", "^120;4u", ""}, {"Cmd+K", "^107;9u", ""}, {"Super+Up", "^1;9A", ""},
			{"Up", "^A", ""}, {"Home", "^H", ""}, {"Delete", "^3~", ""}, {"Shift+F5", "^15;2~", ""},
			{"F1", "^P", ""}, {"F3", "^13~", ""}, {"Ctrl+F3", "^13;5~", ""}, {"F13", "^57376u", ""}, {"F24", "^57387u", ""},
			{"KP0", "^57399u", ""}, {"KPEnter", "^57414u", ""}, {"Ctrl+KPPlus", "^57413;5u", ""},
		},
		2: {
			{"Escape", "\x1b^27;1:3u", ""}, {"Ctrl+C", "\x03^99;5:3u", ""}, {"Ctrl+Shift+A", "^97;6u^97;6:3u", ""},
			{"Up", "^A^1;1:3A", ""}, {"Shift+Enter", "^13;2u", ""},
		},
		1 | 2: {
			{"a", "a^97;1:3u", ""}, {"Escape", "^27u^27;1:3u", ""}, {"Ctrl+C", "^99;5u^99;5:3u", ""},
			{"Enter", "\r", ""}, {"Ctrl+Tab", "^9;5u", ""}, {"Delete", "^3~^3;1:3~", ""},
		},
		1 | 4:  {{"Ctrl+Shift+A", "^97:65;6u", ""}, {"Ctrl+A", "^97;5u", ""}, {"A", "A", ""}, {"Shift+Enter", "^13;2u", ""}},
		8:      {{"a", "^97u", ""}, {"A", "^97;2u", ""}, {"?", "^63u", ""}, {"Shift+1", "^49;2u", ""}, {"Enter", "^13u", ""}, {"Escape", "^27u", ""}},
		8 | 16: {{"a", "^97;;97u", ""}, {"A", "^97;2;65u", ""}, {"Ctrl+A", "^97;5u", ""}, {"Tab", "^9u", ""}, {"KP1", "^57400;;49u", ""}},
		31:     {{"É", "^233:201;2;201u^233:201;2:3u", ""}, {"Enter", "^13u^13;1:3u", ""}},
	} {
		checkPresses(t, term.Modes{Kitty: flags}, presses)
		checkPresses(t, term.Modes{Kitty: flags, ModifyOtherKeys: 2, AppCursor: true, AppKeypad: true}, presses)
	}
}

func TestKeysWithoutACode(t *testing.T) {
	for _, c := range []struct {
		name  string
		modes term.Modes
		cause string
	}{
		{"Ctrl+é", term.Modes{}, "Ctrl with that character"},
		{"Super+x", term.Modes{}, "Super needs"},
		{"Cmd+Left", term.Modes{ModifyOtherKeys: 2}, "Super needs"},
	} {
		key := mustParse(t, c.name)
		if err := key.Check(c.modes); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v", c.name, err)
		}
		if sent := key.Encode(c.modes); sent != "" {
			t.Errorf("%s sends %q", c.name, sent)
		}
	}
}

// everyKey returns the named keys and a range of characters, each with every set of modifiers.
func everyKey() (all []Key) {
	for modifiers := range super << 1 {
		for _, entry := range namedKeys {
			all = append(all, entry.key.with(modifiers))
		}
		for r := '!'; r <= '~'; r++ {
			all = append(all, character(r, modifiers))
		}
		for _, r := range "éÉßµİ日" {
			all = append(all, character(r, modifiers))
		}
	}
	return all
}

func TestString(t *testing.T) {
	for name, want := range map[string]string{
		"shift+control+a": "Ctrl+Shift+A", "meta+x": "Alt+x", "cmd+return": "Super+Enter", "backtab": "Shift+Tab", "kpadd": "KPPlus",
	} {
		if got := mustParse(t, name).String(); got != want {
			t.Errorf("%s is named %s, want %s", name, got, want)
		}
	}
	for _, key := range everyKey() {
		if got := mustParse(t, key.String()); got != key {
			t.Errorf("%#v is named %s, which is %#v", key, key, got)
		}
	}
}

func TestALostKeySendsTheSameAsTheOneItIsTakenFor(t *testing.T) {
	for _, modes := range []term.Modes{{}, {AppKeypad: true}, {ModifyOtherKeys: 1}, {ModifyOtherKeys: 2}, {Kitty: 1}, {Kitty: 31}} {
		for _, key := range everyKey() {
			lost := key.Lost(modes)
			if lost == "" {
				continue
			}
			// Level 2 has a code for Ctrl+H, but programs still know its control character.
			sent := key.Encode(modes)
			other := mustParse(t, lost)
			if sent != other.Encode(modes) && sent != other.Encode(term.Modes{}) {
				t.Errorf("under %+v, %s sends %q, but %s sends %q", modes, key, sent, lost, other.Encode(modes))
			}
		}
	}
}

func TestType(t *testing.T) {
	for _, c := range []struct {
		flags      term.KittyFlags
		text, want string
	}{
		{0, "Hi?\n", "Hi?\n"},
		{1 | 2 | 4 | 16, "Hi?\n", "Hi?\n"},
		{8, "Hi? ", "^104;2u^105u^63u^32u"},
		{8, "\r\n\n\r\t\x7f\x03\x00\x1d\x1b", "^13u^13u^13u^9u^127u^99;5u^32;5u^93;5u^27u"},
		{8, "^1;5Aa\xff\ue00d", "^1;5A^97u\xff\ue00d"},
		{31, "A日", "^97:65;2;65u^97:65;2:3u^26085;;26085u^26085;1:3u"},
	} {
		if got := Type(csi(c.text), term.Modes{Kitty: c.flags}); got != csi(c.want) {
			t.Errorf("%q with flags %d: got %q, want %q", c.text, c.flags, got, csi(c.want))
		}
	}
}

func TestAsLegacy(t *testing.T) {
	for sequence, want := range map[string]string{
		"^112;5u": "\x10", "^27;5;112~": "\x10", "^112;5:2u": "\x10", "^112;133u": "\x10", "^1079::112;5u": "\x10",
		"^54:94;6u": "\x1e", "^47;2;63u": "?", "^97;2u": "A", "^27u": "\x1b", "^P": "\x1bOP", "^13~": "\x1bOR", "^15;129~": "^15~",
		"^112;5:3u": "", "^57442;5u": "",
	} {
		if got := AsLegacy(csi(sequence)); got != csi(want) {
			t.Errorf("%q: got %q, want %q", sequence, got, csi(want))
		}
	}
	for _, same := range []string{"", "a", "^", "^200~", "^<0;1;1M", "^Z", "^u", "^112;13u", "^112;21u", "^27;5~", "^99999999999u"} {
		if got := AsLegacy(csi(same)); got != csi(same) {
			t.Errorf("%q became %q", same, got)
		}
	}
}
