package term

import (
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
)

func TestLogHasNoMargin(t *testing.T) {
	for input, want := range map[string]string{
		"0123456789 10%\r0123456789 99%\n":        "0123456789 99%",
		"first line 1\nnext 1\n^2Afirst line 2\n": "first line 2|next 1",
		"ok^999Cx\n^44mbar^K":                     "ok     x|bar",
		"0123456789\r\nabcdefghij":                `01234567\89|abcdefgh\ij`,
	} {
		terminal := play(Options{Newline: NewlineAuto, OpenMargin: true}, input)
		if got := terminal.Screen(); rowsOf(got.Lines) != want || got.Size != small {
			t.Errorf("%q: got %q at %v, want %q", input, rowsOf(got.Lines), got.Size, want)
		}
	}
}

func TestMixedLineEnds(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"LF first", "a\nb\r\nc\nd", "a|b|c|d"},
		{"CR LF first", "a\r\nb\nc\nd", "a|b|c|d"},
		{"LF after a style", "a\r\n^32mb^m^K\nc", "a|b|c"},
		{"LF after a shorter redraw", "a\r\n100\r^Kok\nc", "a|ok|c"},
		{"the margin stays open", "a\nb\r\n0123456789 1%\r0123456789 9%\nc", "a|b|0123456789 9%|c"},
		{"a terminal's output has a margin", "\n\r\n0123456789", `||01234567\89`},
		{"after addressing", "a\r\n^2;1Hb\nc", "a|b| c"},
		{"on the alternate screen", "a\nb\r\n^?1049h^Hc\nd", "c| d"},
		{"in a line editor", "a\r\n^?2004hb\nc", "a|b| c"},
		{"in a line editor after a log", "a\nb\r\n^?1hc\nd", "a|b|c| d"},
		{"once a pager has ended", "^?1h\x1b=a\r\n^?1l\x1b>b\nc", "a|b|c"},
	} {
		terminal := play(Options{Newline: NewlineAuto, OpenMargin: true, MixedLineEnds: true}, c.input)
		if got := rowsOf(terminal.Screen().Lines); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALineEndCountsThoughItHasScrolledOff(t *testing.T) {
	input := "a\n" + strings.Repeat("\r\n", 20) + "0123456789"
	terminal := play(Options{Newline: NewlineAuto, OpenMargin: true, MixedLineEnds: true}, input)
	if got, want := rowsOf(terminal.Screen().Lines), "|||0123456789"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTabAtTheMarginKeepsFieldsApart(t *testing.T) {
	for input, want := range map[string]string{"1234567\tx": "1234567 x", "12345678\tx": "12345678 x", "12345678\t\r\nx": "12345678|x"} {
		got := ""
		for _, line := range screen.TrimBlank(play(Options{Joined: true}, input).Screen().Lines) {
			got += line.Text
			if !line.Wrapped {
				got += "|"
			}
		}
		if got != want+"|" {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestMisfit(t *testing.T) {
	const frame = "a wide line\r\nand another\r\n"
	for _, c := range []struct {
		name, input string
		want        Misfit
	}{
		{"text to the right", "^2;20Hx", Misfit{Needed: screen.Size{Rows: 4, Cols: 20}}},
		{"text below", "^9d^31mx", Misfit{Needed: screen.Size{Rows: 9, Cols: 8}}},
		{"asking for the size", "\x1b7^200;200H^6n\x1b8x", Misfit{}},
		{"the last row", "^999Hx", Misfit{}},
		{"a block that wraps", frame + "^2A" + frame, Misfit{Narrow: true}},
		{"a writer that counts the wraps", strings.Repeat("a wide line\r\n^2A", 3), Misfit{}},
		{"a line editor", "a wide line^A\ra wide lane\r\n", Misfit{}},
		{"one line of a block", frame + "^2Aa wide one\r^2B", Misfit{Narrow: true}},
		{"a progress line that wraps", "a wide 10%\ra wide 99%\r\n", Misfit{Narrow: true}},
		{"a shell that forces the wrap", "12345678 \r12345678 \rab\r\n", Misfit{}},
		{"a block that is too tall", "1\r\n2\r\n3\r\n4\r\n5\r\n^5A\r1", Misfit{Short: true}},
	} {
		if got := play(Options{}, c.input).Misfit(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
