package keys

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/term"
)

func TestEncode(t *testing.T) {
	for name, want := range map[string][2]string{ // in normal mode, and in application-cursor mode if that differs
		"Enter": {"\r"}, "ESC": {"\x1b"}, "backspace": {"\x7f"}, "Space": {" "}, "é": {"é"}, "G": {"G"}, "+": {"+"},
		"Ctrl+C": {"\x03"}, "ctrl+c": {"\x03"}, "Ctrl+Space": {"\x00"}, "Ctrl+]": {"\x1d"}, "Shift+a": {"A"},
		"Alt+x": {"\x1bx"}, "Alt++": {"\x1b+"}, "Ctrl+Alt+a": {"\x1b\x01"}, "Shift+Tab": {"\x1b[Z"},
		"Down": {"\x1b[B", "\x1bOB"}, "arrowUP": {"\x1b[A", "\x1bOA"}, "Home": {"\x1b[H", "\x1bOH"}, "Ctrl+Left": {"\x1b[1;5D"},
		"F1": {"\x1bOP"}, "f5": {"\x1b[15~"}, "Shift+F12": {"\x1b[24;2~"}, "PageDown": {"\x1b[6~"}, "Delete": {"\x1b[3~"},
	} {
		if want[1] == "" {
			want[1] = want[0]
		}
		key, err := Parse(name)
		if got := [2]string{key.Encode(term.Modes{}), key.Encode(term.Modes{AppCursor: true})}; got != want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestUnknownKeys(t *testing.T) {
	for _, name := range []string{"", "Entr", "F25", "KP10", "Ctrl+", "Hyper+x", "ab", "\n", "\xff"} {
		if _, err := Parse(name); err == nil || !strings.Contains(err.Error(), "unknown key") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestTextCannotEndAPaste(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"\x1b", "[201~", "[20", "1~", "x"})).Draw(t, "parts"), "")
		sent := Paste(text, term.Modes{BracketedPaste: true})
		if !strings.HasPrefix(sent, "\x1b[200~") || strings.Index(sent, "\x1b[201~") != len(sent)-6 {
			t.Fatalf("%q is sent as %q", text, sent)
		}
		if plain := Paste(text, term.Modes{}); plain != text {
			t.Fatalf("without brackets, %q is sent as %q", text, plain)
		}
	})
}

func TestClick(t *testing.T) {
	for _, c := range []struct {
		button Button
		col    int
		modes  term.Modes
		want   string // or none for a refusal
	}{
		{Left, 4, term.Modes{Mouse: 1000, MouseSGR: true}, "\x1b[<0;5;3M\x1b[<0;5;3m"},
		{WheelDown, 300, term.Modes{Mouse: 1002, MouseSGR: true}, "\x1b[<65;301;3M"},
		{Right, 4, term.Modes{Mouse: 1000}, "\x1b[M\"%#\x1b[M#%#"},
		{Left, 4, term.Modes{Mouse: 9}, "\x1b[M %#"},
		{Left, 300, term.Modes{Mouse: 1000}, ""},
		{Left, 4, term.Modes{}, ""},
	} {
		if got, err := (Mouse{Button: c.button}).Encode(2, c.col, c.modes); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q (%v)", c, got, err)
		}
	}
}
