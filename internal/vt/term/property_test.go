package term

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

func anySize(t *rapid.T) screen.Size {
	return screen.Size{Rows: rapid.IntRange(1, 6).Draw(t, "rows"), Cols: rapid.IntRange(1, 12).Draw(t, "cols")}
}

func assertSame(t rapid.TB, a, b *Terminal) {
	t.Helper()
	if !reflect.DeepEqual(a.Screen(), b.Screen()) || !reflect.DeepEqual(a.Scrollback(), b.Scrollback()) || a.Modes() != b.Modes() {
		t.Fatalf("the terminals differ:\n%+v %+v\n%+v %+v", a.Scrollback(), a.Screen(), b.Scrollback(), b.Screen())
	}
}

func assertSound(t rapid.TB, terminal *Terminal) {
	t.Helper()
	s := terminal.Screen()
	rowInside := s.Cursor.Row >= 0 && s.Cursor.Row < s.Rows
	colInside := s.Cursor.Col >= 0 && s.Cursor.Col < s.Cols
	tooWide := func(line screen.Line) bool { return line.Width() > s.Cols }
	linesInside := len(s.Lines) == s.Rows && !slices.ContainsFunc(s.Lines, tooWide)
	if !rowInside || !colInside || !linesInside {
		t.Fatalf("something is outside the screen: %+v", s)
	}
}

// pair feeds two terminals: one all at once, and one in pieces, after each of which it is read.
// So the second has its cells in vt10x throughout, which is the plain path of the drafts.
func pair(size screen.Size, pieces [][]byte) (whole, split *Terminal) {
	whole, split = New(Options{Size: size, Scrollback: 5}), New(Options{Size: size, Scrollback: 5})
	whole.Write(slices.Concat(pieces...))
	for _, piece := range pieces {
		split.Write(piece)
		split.Screen()
	}
	return whole, split
}

func TestScreenDoesNotDependOnSplitsOrDrafts(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		whole, split := pair(anySize(t), fixture.Pieces(t, fixture.Output().Draw(t, "data")))
		assertSame(t, whole, split)
	})
}

// runeByRune is the handler without printSimple.
type runeByRune struct{ handler }

func (h runeByRune) Text(run []byte) {
	h.afterCR = false
	for _, r := range string(run) {
		h.printRune(r)
	}
}

func TestPrintSimpleIsPrintRune(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{Size: anySize(t), Scrollback: 50}
		data := []byte(strings.Join(fixture.Tokens().Draw(t, "tokens"), ""))
		opts.Size.Cols *= rapid.IntRange(1, 3).Draw(t, "times")
		opts.Joined = rapid.Bool().Draw(t, "joined")
		fast, plain := New(opts), New(opts)
		for range 2 {
			fast.Mark()
			plain.Mark()
			fast.Write(append(data, "\r\n\n\n"...))
			plain.parser.Parse(append(data, "\r\n\n\n"...), runeByRune{handler{plain}})
			assertSame(t, fast, plain)
			if !slices.Equal(fast.Unwritten(), plain.Unwritten()) || fast.Printed() != plain.Printed() {
				t.Fatalf("the records of writes differ: %v and %v", fast.Unwritten(), plain.Unwritten())
			}
		}
	})
}

func TestTextOnlyKeepsTheText(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		size, data := anySize(t), fixture.Output().Draw(t, "data")
		fast, plain := New(Options{Size: size, TextOnly: true}), New(Options{Size: size})
		fast.Write(data)
		plain.Write(data)
		sameText := func(a, b screen.Line) bool { return a.Text == b.Text && a.Wrapped == b.Wrapped }
		if !slices.EqualFunc(fast.Screen().Lines, plain.Screen().Lines, sameText) {
			t.Fatalf("got %+v, want %+v", fast.Screen().Lines, plain.Screen().Lines)
		}
	})
}

func TestAnyInputAndResizeLeaveASoundScreen(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		terminal := New(Options{Size: anySize(t), Scrollback: 5, Reply: func(string) {}})
		for range 3 {
			terminal.Write(fixture.Output().Draw(t, "data"))
			assertSound(t, terminal)
			terminal.Resize(anySize(t))
			assertSound(t, terminal)
		}
	})
}

func TestTablesStayBounded(t *testing.T) {
	for name, token := range map[string]func(i int) string{
		"marks on one cell": func(int) string { return "\u0301" },
		"styles":            func(i int) string { return fmt.Sprintf("\x1b[38;2;%d;%d;0mx", i>>8, i&0xff) },
		"clusters":          func(i int) string { return string(rune(0x4e00+i%20000)) + string(rune(0x300+i/20000)) },
		"links":             func(i int) string { return fmt.Sprintf("\x1b]8;;http://example.com/%d\ax", i) },
		"pushed titles":     func(int) string { return "\x1b[22t" },
	} {
		terminal := play(Options{Scrollback: 10}, "e")
		for i := range 40000 {
			terminal.Write([]byte(token(i)))
			if i%8 == 0 {
				terminal.Screen()
			}
		}
		extras := len(terminal.primary.store.extras)
		if terminal.pool.bytes > 2*minPool || extras > 2*minExtras || len(terminal.titles) > maxTitles {
			t.Errorf("%s: %d bytes of texts, %d extras, %d titles", name, terminal.pool.bytes, extras, len(terminal.titles))
		}
		terminal.Write([]byte("\x1b]8;;kept\a\x1b[He\u0301\x1b[K"))
		if got := terminal.Screen().Lines[0]; got.Text != "e\u0301" || got.Runs[0].Style.Link != "kept" {
			t.Errorf("%s: afterwards a cell reads %+v", name, got)
		}
	}
}

func FuzzTerminal(f *testing.F) {
	f.Add([]byte("ab日👩\u200d💻\x1b[2;3r\x1b[?6h\x1b[4hx\x1b[3b\x1b[?1049h\x1b[31m\x1b[@\x1b]8;;a\a\r\n\x1b7\x1b[P"), uint8(3), uint8(7))
	f.Fuzz(func(t *testing.T, data []byte, rows, cols uint8) {
		whole, split := pair(screen.Size{Rows: 1 + int(rows%8), Cols: 1 + int(cols%16)}, slices.Collect(slices.Chunk(data, 1)))
		assertSame(t, whole, split)
		assertSound(t, whole)
		whole.Resize(screen.Size{Rows: 1 + int(rows/32), Cols: 1 + int(cols/16)})
		whole.Write(data)
		assertSound(t, whole)
	})
}

func TestRenewIsNew(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{Size: anySize(t), Scrollback: 5, Newline: NewlineAuto, OpenMargin: rapid.Bool().Draw(t, "open")}
		opts.Size.Cols *= rapid.SampledFrom([]int{1, 20}).Draw(t, "times")
		renewed := New(opts)
		var data []byte
		for range 3 {
			data = append(data[:rapid.IntRange(0, len(data)).Draw(t, "kept")], fixture.Output().Draw(t, "data")...)
			fresh := New(opts)
			renewed.Renew(opts)
			fresh.Write(data)
			renewed.Write(data)
			assertSame(t, renewed, fresh)
		}
	})
}

func TestRenewFollowsAScrolledScreen(t *testing.T) {
	lines := strings.SplitAfter("one\n\x1b[31mtwo\nthree\n\x1b[m日本\nfive\nsix\nseven\n", "\n")
	opts := Options{Size: small, Newline: NewlineLF}
	renewed := New(opts)
	for i := range len(lines) - 3 {
		text := strings.Join(lines[i:i+3], "")
		renewed.Renew(opts)
		renewed.Write([]byte(text))
		assertSame(t, renewed, play(opts, text))
	}
}

func TestMeasureAgreesWithClusters(t *testing.T) {
	var cache widthCache
	fixture.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(a|0123456789|é|日|🚀|🇫|\x{301}|\x{200d}|\x{85}|\pL|\pS)*`).Draw(t, "text")
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]
		room := rapid.IntRange(1, 40).Draw(t, "room")
		n, width := cache.measure([]byte(text), room)
		if !utf8.ValidString(text[:n]) || width != screen.Width(text[:n]) || width > room {
			t.Fatalf("%q is measured as %d columns of %d", text[:n], width, room)
		}
	})
}
