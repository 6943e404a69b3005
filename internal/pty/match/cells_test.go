package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// recordingBoard returns a board of 3 rows by 20 columns, whose terminal records blanks.
func recordingBoard(blanks term.Blanks, newline term.Newline) *board {
	b := new(board)
	b.term = term.New(term.Options{
		Size:     screen.Size{Rows: 3, Cols: 20},
		Blanks:   blanks,
		Newline:  newline,
		Scrolled: b.log.Add,
	})
	return b
}

func mustCompile(t *testing.T, compile func(string) (Pattern, error), text string) Pattern {
	t.Helper()
	pattern, err := compile(text)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestPatternsSeeBlanksAsPrintedAndAsDrawn(t *testing.T) {
	for _, c := range []struct {
		compile      func(string) (Pattern, error)
		text, output string
		want         []string
	}{
		{Literal, "a\tb", "a\tb", []string{"a\tb"}},
		{Literal, "a       b", "a\tb", []string{"a       b"}},
		{Literal, "a\tb", "a       b", nil},
		{Literal, "a b\tc", "a\u00a0b\tc", []string{"a b\tc"}},
		{Literal, "a\t", "a\t", []string{"a\t"}},
		{Literal, "a \nb", "a \r\nb", []string{"a \nb"}},
		{Literal, "b", "a\tb \r\n", []string{"b"}},
		{Regexp, `\t`, "\tx\r\n\t\r\n", []string{"\t", "\t"}},
		{Regexp, `\t`, "abcdefghij\r\tX", nil},
		{Regexp, `\t`, "a\tb\ra       b", nil},
		{Regexp, `\t`, "a\tb\r\x1b[K", nil},
		{Regexp, `a\sb`, "a\tb", []string{"a\tb"}},
		{Regexp, `a\s+b`, "a\tb \r\n", []string{"a       b"}},
		{Regexp, `a\tb$`, "a\tb \r\n", []string{"a\tb"}},
		{Regexp, `a \nb`, "a \r\nb", []string{"a \nb"}},
		{Regexp, `(a| ) *$\n\w`, "x \r\nb", []string{" \nb"}},
		{Regexp, `a\s\sb`, "a \r\nb", []string{"a \nb"}},
		{Regexp, `foo$`, "foo \r\n", []string{"foo"}},
		{Regexp, ` +$`, "foo  \r\nbar\r\n \r\n", []string{"  ", " "}},
		{Regexp, ` +$`, "foo\x1b[41m \x1b[m\x1b[K\r\n", []string{" "}},
		{Regexp, ` +$`, "a  \r\n\x1b[Ab\r\n", []string{"  "}},
		{Regexp, ` +$`, "foo\t\r\n", nil},
		{Regexp, ` +$`, "      \rok\r\n", nil},
		{Regexp, ` +$`, "ab\b \b\r\n", nil},
		{Regexp, ` +$`, "foo \r\x1b[K\n", nil},
		{Regexp, `> $`, "> \r\n> ", []string{"> ", "> "}},
	} {
		for _, scroll := range []string{"", "\r\n\n\n"} {
			b := recordingBoard(term.BlanksRecorded, term.NewlineTTY)
			b.checkpoint()
			var got []string
			search := b.log.SearchNew(mustCompile(t, c.compile, c.text))
			view := b.draw(c.output + scroll)
			for range 2 { // none is new twice
				search.Take(view, func(m Match) bool {
					got = append(got, m.Text)
					return true
				})
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%q in %q: got %q, want %q", c.text, c.output+scroll, got, c.want)
			}
		}
	}
}

func TestALineComesBackAsItWasPrinted(t *testing.T) {
	pieces := []string{"\t", "\t\t\t\t", "\tx", "\t\t日\ty", " \t ", "  ", "日 "}
	for _, blanks := range []term.Blanks{term.BlanksRecorded, term.BlanksVerbatim} {
		for _, newline := range []term.Newline{term.NewlineTTY, term.NewlineLF} {
			for width := range 65 { // which takes each piece to the margin, and off the screen
				for _, piece := range pieces {
					want := strings.Repeat("a", width) + piece
					b := recordingBoard(blanks, newline)
					var got []string
					b.log.Page(0, b.draw(want+"\r\n")).Each(func(l Line) { got = append(got, l.Text) })
					if got[0] != want {
						t.Errorf("blanks %d, newline %d: got %q, want %q", blanks, newline, got[0], want)
					}
				}
			}
		}
	}
}

func TestTheTextBeforeTheCursorHasItsTabs(t *testing.T) {
	b := recordingBoard(term.BlanksRecorded, term.NewlineTTY)
	if _, text := b.log.BeforeCursor(b.draw("x\r\n> a\t").Screen); text != "> a\t" {
		t.Errorf("got %q", text)
	}
}

func TestAMatchKnowsItsCells(t *testing.T) {
	var plain screen.Style
	bold := screen.Style{Attrs: screen.Bold}
	for _, c := range []struct {
		text, output string
		place        Place
		styles       []screen.Style
	}{
		{"b", "\x1b[1ma\x1b[mb", Place{0, 1}, nil},
		{"ab", "x\x1b[1ma\x1b[mb", Place{0, 1}, []screen.Style{bold, plain}},
		{"b\tc", "日\t\x1b[1mb\x1b[m\tc", Place{0, 8}, []screen.Style{bold, plain}},
		{"b", "\u00a0\u00a0\x1b[1mb", Place{0, 2}, []screen.Style{bold}},
		{"ab", strings.Repeat("x", 19) + "\x1b[1ma\x1b[mb", Place{0, 19}, []screen.Style{bold, plain}},
		{"b", strings.Repeat("x", 19) + "日b", Place{1, 2}, nil},
		{"b", strings.Repeat("x", 83) + "b", Place{2, 3}, nil},
		{"b", strings.Repeat("x", 70) + "\r\n b", Place{2, 1}, nil},
		{"a\nb", "\x1b[1ma\r\nb", Place{0, 0}, []screen.Style{bold}},
		{"b", " \x1b[1mb\r\n\n\n", Place{ScrolledOff, 1}, []screen.Style{bold}},
	} {
		b := recordingBoard(term.BlanksRecorded, term.NewlineTTY)
		m, found := b.log.Search(mustCompile(t, Literal, c.text), 0).Next(b.draw(c.output))
		if !found || m.Place != c.place || !slices.Equal(m.Styles, c.styles) {
			t.Errorf("%q in %q: got %v %v (found: %t), want %v %v", c.text, c.output, m.Place, m.Styles, found, c.place, c.styles)
		}
	}
}

func TestOldBlanksAreNotNew(t *testing.T) {
	b := recordingBoard(term.BlanksRecorded, term.NewlineTTY)
	b.draw("a\tb \r\n")
	b.checkpoint()
	search := b.log.SearchNew(mustCompile(t, Regexp, `\t| $`))
	if m, verdict := search.Next(b.draw("c\r\n")); verdict != NotNew {
		t.Errorf("%+v is new", m)
	}
}

func TestASearchKeepsOnlyTheMatchesThatItCanMeetAgain(t *testing.T) {
	b := recordingBoard(term.BlanksRecorded, term.NewlineTTY)
	search := b.log.SearchNew(mustCompile(t, Regexp, `again \d+`))
	const frames, lines = 20, 500
	count := 0
	for frame := range frames {
		search.Take(b.draw(strings.Repeat(fmt.Sprint("again ", frame, "\r\n"), lines)), func(Match) bool {
			count++
			return true
		})
	}
	if count != frames*lines || len(search.old) > regexReach+3 {
		t.Errorf("%d matches were new, and %d are kept", count, len(search.old))
	}
}
