package term

import (
	"strings"
	"testing"
)

func TestStyleIsReported(t *testing.T) {
	for style, want := range map[string]string{
		"":                 "0",
		"48;2;1;2;3":       "0;48:2::1:2:3",
		"38:2::0:0:0":      "0;38:2::0:0:0",
		"9;8;7;6;4;3;2;1":  "0;1;2;3;4;5;7;8;9",
		"30;107":           "0;30;107",
		"38;5;8;48;5;16":   "0;90;48:5:16",
		"4:3":              "0;4", // Neovim asks so whether there are curly underlines
		"1;31;44;22;39;49": "0",
	} {
		if got := repliesTo("^" + style + "m\x1bP$qm\x1b\\"); got != "\x1bP1$r"+want+"m\x1b\\" {
			t.Errorf("SGR %s is reported as %q, want %s", style, got, want)
		}
	}
}

func TestCapabilitiesAreReported(t *testing.T) {
	withoutFrames := strings.NewReplacer("\x1bP", "", "\x1b\\", " ")
	for names, want := range map[string]string{
		"524742":                     "1+r524742=38 ",
		"5463":                       "1+r5463 ",
		"73657472676266":             "1+r73657472676266=1B5B33383B323B25703125643B25703225643B25703325646D ",
		"73657472676262":             "1+r73657472676262=1B5B34383B323B25703125643B25703225643B25703325646D ",
		"5463;7878;524742":           "1+r5463 0+r 1+r524742=38 ",
		"5463 rm x":                  "0+r ",
		"":                           "0+r ",
		strings.Repeat("5463;", 500): strings.Repeat("1+r5463 ", 64),
	} {
		if got := withoutFrames.Replace(repliesTo("\x1bP+q" + names + "\x1b\\")); got != want {
			t.Errorf("%.40q is answered with %q, want %q", names, got, want)
		}
	}
}
