package term

import (
	"reflect"
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
)

var small = screen.Size{Rows: 4, Cols: 8}

// play feeds input, in which ^ stands for CSI, to a small terminal.
func play(opts Options, input string) *Terminal {
	opts.Size = small
	t := New(opts)
	t.Write([]byte(strings.ReplaceAll(input, "^", "\x1b[")))
	return t
}

// rowsOf ends each row but the last with |, or with \ if it is wrapped.
func rowsOf(lines []screen.Line) string {
	text := ""
	for _, line := range screen.TrimBlank(lines) {
		end := "|"
		if line.Wrapped {
			end = `\`
		}
		text += line.Trimmed() + end
	}
	return strings.TrimSuffix(text, "|")
}

type drawing struct{ name, input, want string }

func checkDrawings(t *testing.T, drawings []drawing) {
	t.Helper()
	for _, d := range drawings {
		if got := rowsOf(play(Options{}, d.input).Screen().Lines); got != d.want {
			t.Errorf("%s: %q draws %q, want %q", d.name, d.input, got, d.want)
		}
	}
}

// docs/terminal.md gives the reason for each.
func TestWhereTerminalsDiffer(t *testing.T) {
	checkDrawings(t, []drawing{
		{"DECSTR resets insert mode", "abc\r^4h^!pX", "Xbc"},
		{"DECSTR resets origin mode and the margins", "^2;3r^?6h^!p^HX^4H\nY", "|||Y"},
		{"DECSTR resets the character set", "\x1b(0q^!pq", "─q"},
		{"DECSTR resets the saved cursor", "^2;2H\x1b7^!p\x1b8X", "X"},
		{"DECSTR turns autowrap on", "^?7l^!p123456789", `12345678\9`},
		{"DECSC saves origin mode", "^2;3r^?6h\x1b7^?6l\x1b8^HX", "|X"},
		{"DECRC drops a pending wrap", "12345678\x1b7\x1b8X", "1234567X"},
		{"REP wraps at the margin", "123456x^3b", `123456xx\xx`},
		{"REP needs a character directly before it", "x\r\n^3b", "x"},
		{"EL in a pending wrap erases the last column", "12345678^KX", "1234567X"},
		{"DCH cancels a pending wrap", "12345678^PX", "1234567X"},
		{"ECH on the left half of a wide character", "a日b^2G^X", "a  b"},
		{"ECH on the right half", "a日b^3G^X", "a  b"},
		{"EL from the right half", "a日b^3G^K", "a"},
		{"overwriting the right half", "日本^2Gx", " x本"},
		{"DCH on the left half", "a日b^2G^P", "a b"},
		{"ICH pushes half a character off", "123456日\r^@", " 123456"},
		{"a wide character that does not fit leaves the last cell", "12345678^8G日", `12345678\日`},
		{"in insert mode, it pushes that cell off", "12345678^4h^8G日", `1234567\日`},
		{"IL and DL return the carriage", "ab^LX\r\nc^MY", "X|Y"},
		{"entering the alternate screen again keeps it", "^?1049hA^?1049hB", "AB"},
		{"DECCOLM is ignored", "a^?3hb", "ab"},
	})
}

func TestFaultsOfVT10xAreWorkedAround(t *testing.T) {
	checkDrawings(t, []drawing{
		{"kitty keyboard is not restore cursor", "a^sb^>1u^<u^?u^=1;1uc", "abc"},
		{"negative count", "ab\r^-5@c", "cb"},
		{"huge tab counts", "^2147483647Ix^2147483647Zy", "y      x"},
		{"a stray 1049l keeps the text", "abc^?1049lX", "Xbc"},
		{"empty parameters", "^;3Hx^2;Hy", "  x|y"},
		{"ED 1 includes the cursor", "abc\r\ndef^2G^1J", "|  f"},
		{"a saved cursor for each screen", "ab^?1049h^3;3H\x1b7^?1049lc", "abc"},
		{"insert mode", "ac^D^4hb", "abc"},
	})
}

func TestClustersTakeOneCell(t *testing.T) {
	for text, width := range map[string]int{
		"e\u0301": 1, "日": 2, "👍🏽": 2, "👨\u200d👩\u200d👧": 2, "🇫🇷": 2, "❤": 1, "❤\ufe0f": 2, "1\ufe0f\u20e3": 2, "\u1100\u1161\u11a8": 2,
	} {
		shown := play(Options{}, text).Screen()
		if shown.Cursor.Col != width || shown.Lines[0].Text != text || screen.Width(text) != width {
			t.Errorf("%q: the cursor is at %d, want %d; the row is %q", text, shown.Cursor.Col, width, shown.Lines[0].Text)
		}
	}
	checkDrawings(t, []drawing{{"a selector widens at the margin", "1234567❤\ufe0fx", `1234567\❤` + "\ufe0fx"}})
}

func TestStyles(t *testing.T) {
	for input, want := range map[string]screen.Style{
		"^1;2;3;4;7;9m":            {Attrs: screen.Bold | screen.Dim | screen.Italic | screen.Underline | screen.Reverse | screen.Strike},
		"^1;2;3m^22m":              {Attrs: screen.Italic},
		"^4:3m^1m^4:0m":            {Attrs: screen.Bold},
		"^31;102m":                 {FG: screen.Palette(1), BG: screen.Palette(10)},
		"^38;5;200;48;2;1;2;3m":    {FG: screen.Palette(200), BG: screen.RGB(1, 2, 3)},
		"^38:2::1:2:3;1m":          {FG: screen.RGB(1, 2, 3), Attrs: screen.Bold},
		"^58;2;1;2;3;32m":          {FG: screen.Palette(2)},
		"^31m^>4;2m":               {FG: screen.Palette(1)},
		"\x1b]8;id=1;http://a\a^m": {Link: "http://a"},
	} {
		if got := play(Options{}, input+"x").Screen().Lines[0].Runs; !reflect.DeepEqual(got, []screen.Run{{Style: want}}) {
			t.Errorf("%q: got %+v, want %+v", input, got, want)
		}
	}
}

func TestScrollback(t *testing.T) {
	const six = "1\r\n2\r\n3\r\n4\r\n5\r\n6"
	for _, c := range []struct{ name, input, evicted, kept string }{
		{"lines that scroll off", six, "", "1|2"},
		{"lines over the limit", six + "\r\n7\r\n8", "1|2", "3|4"},
		{"a region at the top", "^1;2r1\r\n2\r\n3", "", "1"},
		{"a region below the top", "^2;3r^2H1\r\n2\r\n3", "", ""},
		{"the alternate screen", "^?1049h" + six, "", ""},
		{"ED 3", six + "^3J", "", ""},
	} {
		var evicted []screen.Line
		terminal := play(Options{Scrollback: 2, Evicted: func(line screen.Line) { evicted = append(evicted, line) }}, c.input)
		if kept := rowsOf(terminal.Scrollback()); kept != c.kept || rowsOf(evicted) != c.evicted {
			t.Errorf("%s: evicted %q and kept %q", c.name, rowsOf(evicted), kept)
		}
	}
}

func TestNewline(t *testing.T) {
	for _, c := range []struct {
		mode        Newline
		input, want string
	}{
		{NewlineTTY, "a\nb", "a| b"},
		{NewlineLF, "a\r\nb\nc", "a|b|c"},
		{NewlineAuto, "^31ma\rb\nc", "b|c"},
		{NewlineAuto, "12345678^31m^K9", `12345678\9`},
		{NewlineTTY, "12345678^31m^K9", "12345679"},
		{NewlineAuto, "12345678^K", "1234567"},
		{NewlineAuto, "a\r\nb\nc", "a|b| c"},
		{NewlineAuto, "^Ha\nb", "a| b"},
		{NewlineAuto, "^?1049ha\nb", "a| b"},
	} {
		if got := rowsOf(play(Options{Newline: c.mode}, c.input).Screen().Lines); got != c.want {
			t.Errorf("mode %d, %q: got %q, want %q", c.mode, c.input, got, c.want)
		}
	}
}

// repliesTo returns what the terminal answers, with ^ for CSI.
func repliesTo(query string) string {
	var replies string
	play(Options{Reply: func(answer string) { replies += answer }}, query)
	return strings.ReplaceAll(replies, "\x1b[", "^")
}

func TestReplies(t *testing.T) {
	for query, want := range map[string]string{
		"^2;3H^6n":           "^2;3R",
		"^2;4r^?6h^6n":       "^1;1R",
		"^5n":                "^0n",
		"^c":                 "^?62;22c",
		"^>c":                "^>1;10;0c",
		"^18t":               "^8;4;8t",
		"^?2026$p":           "^?2026;2$y",
		"^?2004h^?2004$p":    "^?2004;1$y",
		"^?12345$p":          "^?12345;0$y",
		"^?u":                "^?0u",
		"\x1b]11;?\a":        "\x1b]11;rgb:1212/1212/1212\a",
		"\x1b]4;196;?\x1b\\": "\x1b]4;196;rgb:ffff/0000/0000\x1b\\",
		"\x1b]4;1;#12f;2;rgb:1/234/5678\a\x1b]4;2;?\a":     "\x1b]4;2;rgb:1111/2323/5656\a",
		"\x1b]10;red;White\a\x1b]11;?\a^?996n":             "\x1b]11;rgb:ffff/ffff/ffff\a^?997;2n",
		"\x1b]11;#ffffff\a\x1b]111\a\x1b]11;?\a":           "\x1b]11;rgb:1212/1212/1212\a",
		"\x1b]4;196;#000000\a\x1b]104;196\a\x1b]4;196;?\a": "\x1b]4;196;rgb:ffff/0000/0000\a",
		"^?2027h^?2027$p":                      "^?2027;0$y",
		"^?69h^3;6s^?6h^1;2H^6n\x1bP$qs\x1b\\": "^1;2R\x1bP1$r3;6s\x1b\\",
		"\x1bP+q544e\x1b\\":                    "\x1bP0+r\x1b\\",
		// What the program has put in the title or the clipboard must not come back as input.
		"\x1b]2;rm x\a^21t":             "",
		"\x1b]52;c;aGk=\a\x1b]52;c;?\a": "",
	} {
		if got := repliesTo(query); got != want {
			t.Errorf("%q is answered with %q, want %q", query, got, want)
		}
	}
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		input string
		size  screen.Size
		want  string // scrollback and screen, with an X typed afterwards
	}{
		{"0123456789\r\n$", screen.Size{Rows: 4, Cols: 12}, "0123456789|$X"},
		{"012345\r\n$", screen.Size{Rows: 4, Cols: 4}, `0123\45|$X`},
		{"1\r\n2\r\n3\r\n4", screen.Size{Rows: 2, Cols: 8}, "1|2|3|4X"},
		{"^?1049h012日\r\n", screen.Size{Rows: 4, Cols: 4}, "012|X"},
	} {
		terminal := play(Options{Scrollback: 10}, c.input)
		terminal.Resize(c.size)
		terminal.Write([]byte("X"))
		if got := rowsOf(append(terminal.Scrollback(), terminal.Screen().Lines...)); got != c.want {
			t.Errorf("%q at %v: got %q, want %q", c.input, c.size, got, c.want)
		}
	}
}
