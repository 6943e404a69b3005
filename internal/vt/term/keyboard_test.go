package term

import (
	"encoding/json"
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
)

func TestKeyboardModes(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        Modes
	}{
		{"DECKPAM", "\x1b=", Modes{AppKeypad: true}},
		{"DECKPNM", "\x1b=\x1b>", Modes{}},
		{"mode 66", "^?66h", Modes{AppKeypad: true}},
		{"mode 66 undoes DECKPAM", "\x1b=^?66l", Modes{}},

		{"level 1", "^>4;1m", Modes{ModifyOtherKeys: 1}},
		{"level 2", "^>4;2m", Modes{ModifyOtherKeys: 2}},
		{"a higher level", "^>4;3m", Modes{ModifyOtherKeys: 2}},
		{"level 0", "^>4;2m^>4;0m", Modes{}},
		{"no level", "^>4;2m^>4m", Modes{}},
		{"an empty level", "^>4;2m^>4;m", Modes{}},
		{"no parameter", "^>4;2m^>m", Modes{}},
		{"disabled", "^>4;2m^>4n", Modes{}},
		{"other options", "^>4;2m^>1;1m^>0m^>2n", Modes{ModifyOtherKeys: 2}},
		{"one level for both screens", "^>4;2m^?1049h", Modes{ModifyOtherKeys: 2}},

		{"push", "^>1u^>6u", Modes{Kitty: 6}},
		{"push without flags", "^>1u^>u", Modes{}},
		{"unknown flags", "^>255u", Modes{Kitty: 31}},
		{"pop", "^>1u^>6u^<u", Modes{Kitty: 1}},
		{"pop two", "^>1u^>2u^>4u^<2u", Modes{Kitty: 1}},
		{"pop brings back what was set", "^=5u^>1u^<u", Modes{Kitty: 5}},
		{"pop too many", "^=5u^>1u^<9u", Modes{}},
		{"set", "^>3u^=4u", Modes{Kitty: 4}},
		{"set by replacing", "^>3u^=4;1u", Modes{Kitty: 4}},
		{"set by adding", "^>3u^=4;2u", Modes{Kitty: 7}},
		{"set by removing", "^>3u^=6;3u", Modes{Kitty: 1}},
		{"set in an unknown way", "^>3u^=4;4u", Modes{Kitty: 3}},
		{"a full stack", "^>1u" + strings.Repeat("^>2u", 16) + "^<16u", Modes{Kitty: 1}},
		{"an overfull stack drops the oldest", "^>1u" + strings.Repeat("^>2u", 17) + "^<17u", Modes{}},
		{"the alternate screen has its own flags", "^>1u^?1049h", Modes{}},
		{"the primary screen gets its own back", "^>1u^?1049h^>8u^<5u^?1049l", Modes{Kitty: 1}},
		{"the alternate screen keeps its own", "^?1049h^>8u^?1049l^?1049h", Modes{Kitty: 8}},

		{"DECSTR", "\x1b=^>4;2m^>1u^!p", Modes{Kitty: 1}},
		{"RIS", "\x1b=^>4;2m^>1u^>1u\x1bc^<u", Modes{}},
		{"RIS resets the alternate screen", "^?1049h^>1u\x1bc^?1049h", Modes{}},
	} {
		terminal := play(Options{}, c.input)
		terminal.Resize(screen.Size{Rows: 3, Cols: 5}) // which must change none of them
		if got := terminal.Modes(); got != c.want {
			t.Errorf("%s: %q sets %+v, want %+v", c.name, c.input, got, c.want)
		}
	}
}

func TestKeyboardReplies(t *testing.T) {
	for query, want := range map[string]string{
		"^>5u^?u":        "^?5u",
		"^>5u^?1049h^?u": "^?0u",
		"^?4m":           "^>4;0m",
		"^>4;2m^?4m":     "^>4;2m",
		"\x1b=^?66$p":    "^?66;1$y",
	} {
		if got := repliesTo(query); got != want {
			t.Errorf("%q is answered with %q, want %q", query, got, want)
		}
	}
}

func TestKeyboardModesTravelAsJSON(t *testing.T) {
	sent := Modes{AppKeypad: true, ModifyOtherKeys: 2, Kitty: KittyDisambiguate | KittyAllKeys}
	data, err := json.Marshal(sent)
	if err != nil {
		t.Fatal(err)
	}
	var got Modes
	if err := json.Unmarshal(data, &got); err != nil || got != sent {
		t.Errorf("%s is read as %+v (%v)", data, got, err)
	}
}
