package match

import (
	"slices"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A board is a terminal and its log, without a program.
type board struct {
	log   Log
	term  *term.Terminal
	wipes int
}

func newBoard() *board {
	b := new(board)
	b.term = term.New(term.Options{
		Size: screen.Size{Rows: 3, Cols: 10},
		Scrolled: func(row screen.Line, unwritten int) {
			b.noteWipe()
			b.log.Add(row, unwritten)
		},
	})
	return b
}

func (b *board) noteWipe() {
	if b.wipes != b.term.Wipes() {
		b.wipes = b.term.Wipes()
		b.log.Wipe()
	}
}

func (b *board) draw(output string) View {
	b.term.Write([]byte(output))
	b.noteWipe()
	return View{Screen: b.term.Screen(), Unwritten: b.term.Unwritten()}
}

func (b *board) checkpoint() {
	b.log.Mark(b.term.Screen())
	b.term.Mark()
}

func TestWhatCountsAsNew(t *testing.T) {
	const clear, wipe = "\x1b[H\x1b[2J", "\x1b[2J\x1b[3J\x1b[H"
	for _, c := range []struct {
		name, text, before string
		frames             []string // a second apart
		want               Verdict
	}{
		{"nothing has changed", ">>>", ">>> ", []string{""}, NotNew},
		{"the echo of what was typed", ">>>", ">>> ", []string{"6*7"}, NotNew},
		{"the next prompt", ">>>", ">>> ", []string{"6*7\r\n42\r\n>>> "}, New},
		{"the old prompt scrolls", ">>>", "\r\n\r\n>>> ", []string{"x\r\n1"}, NotNew},
		{"the old prompt scrolls off, and a new one takes its row", ">>>", "\r\n\r\n>>> ", []string{"x\r\n1\r\n2\r\n>>> "}, New},
		{"an identical repaint", "Menu", "Menu\r\n1", []string{clear + "Menu\r\n2"}, NotNew},
		{"a repaint in another row", "Menu", "Menu\r\n1", []string{"\x1b[2J\x1b[2HMenu\r\n2"}, NotNew},
		{"a repaint with a second copy", "Menu", "Menu\r\n1", []string{clear + "Menu\r\nMenu\r\n"}, New},
		{"a spinner beside it", "Wait", "⠋ Wait\r\n", []string{"\x1b[H* Wait\r\n", "\x1b[H⠙ Wait\r\n"}, NotNew},
		{"it is overwritten, and comes back", "Saved", "Saved\r\n", []string{"\x1b[HSaving", "\x1b[HSaved \r\n"}, New},
		{"it is erased, and comes back", "Saved", "Saved\r\n", []string{clear, "Saved\r\n"}, New},
		{"it comes back from behind a pager", "OK", "OK\r\n\x1b[?1049hless", []string{"\x1b[?1049l"}, NotNew},
		{"it moves down", "OK", "OK\r\n", []string{"\x1b[H\x1b[L"}, NotNew},
		{"the whole history is printed again", "OK", "OK\r\n1\r\n2\r\n3\r\n4", []string{wipe + "OK\r\n1\r\n2\r\n3\r\n4", wipe + "OK\r\n1\r\n2\r\n3\r\n5"}, NotNew},
		{"it is printed again, and then once more", "OK", "OK\r\n1\r\n2\r\n3\r\n4", []string{wipe + "OK\r\n1\r\n2\r\n3\r\nOK\r\n"}, New},
		{"a command is run again after clear", "OK", "OK\r\n1\r\n2\r\n3\r\n4", []string{wipe, "OK\r\n"}, New},
		{"a prompt after clear", "$", "$ clear", []string{"\r\n" + clear + "$ "}, NewIfWaiting},
		{"a pager asks again", "More", "1\r\n2\r\n--More--", []string{"\r\x1b[K3\r\n--More--"}, NewIfWaiting},
		{"a question after clear", "Name:", "Name: x", []string{"\r\n" + clear + "Name: "}, NewIfWaiting},
	} {
		for _, live := range []bool{true, false} { // a search that starts late must agree
			b := newBoard()
			got := NotNew
			pattern, _ := Literal(c.text)
			view := b.draw(c.before)
			b.checkpoint()
			search := b.log.SearchNew(pattern)
			for i, frame := range c.frames {
				b.log.Pause(view.Screen, time.Second)
				view = b.draw(frame)
				isSearched := live || i == len(c.frames)-1
				if isSearched && got != New {
					_, got = search.Next(view)
				}
			}
			if got != c.want {
				t.Errorf("%s (live: %t): the verdict is %d, not %d", c.name, live, got, c.want)
			}
		}
	}
}

func TestAnotherMatchInTheSamePlaceIsNew(t *testing.T) {
	b := newBoard()
	pattern, _ := Regexp(`\d+`)
	b.draw("n=41\r\n")
	b.checkpoint()
	if m, verdict := b.log.SearchNew(pattern).Next(b.draw("\x1b[1;4H2\r\n")); verdict != New || m.Text != "42" {
		t.Errorf("got %+v with the verdict %d", m, verdict)
	}
}

func TestRegexpThatMatchesTheEmptyTextNeedsNoMark(t *testing.T) {
	b := newBoard()
	pattern, _ := Regexp(`\d*`)
	if m, verdict := b.log.SearchNew(pattern).Next(b.draw("42")); verdict != New || m.Text != "42" {
		t.Errorf("got %+v with the verdict %d", m, verdict)
	}
}

func TestEachMatchIsAcceptedOnce(t *testing.T) {
	b := newBoard()
	count := 0
	pattern, _ := Literal("warn")
	search := b.log.SearchNew(pattern)
	for _, output := range []string{"warn\r\nwarn\r\n", "", "1\r\n2\r\nwarn\r\n3\r\n4\r\n5\r\n", "warn"} {
		view := b.draw(output)
		for count < 10 {
			m, verdict := search.Next(view)
			if verdict != New {
				break
			}
			search.Accept(m)
			count++
		}
	}
	if count != 4 {
		t.Errorf("got %d matches", count)
	}
}

func TestTextIsFoundAcrossThePiecesOfALongLine(t *testing.T) {
	for before := maxLine - 10; before < maxLine+20; before += 3 {
		b := newBoard()
		pattern, _ := Literal("NEEDLE")
		search := b.log.Search(pattern, 0)
		b.draw(strings.Repeat("x", before) + "NEEDLE" + strings.Repeat("x", 100) + "\r\n\n\n")
		if _, found := search.Next(b.draw("")); !found {
			t.Errorf("it is not found after %d bytes", before)
		}
	}
}

func TestAMatchKnowsItsPlace(t *testing.T) {
	for _, c := range []struct {
		compile      func(string) (Pattern, error)
		text, output string
		want         []Place
	}{
		{Literal, "b", "日b\r\nb", []Place{{0, 2}, {1, 0}}},
		{Literal, "9ab", "0123456789ab", []Place{{0, 9}}},
		{Literal, "b", "0123456789ab", []Place{{1, 1}}},
		{Literal, "a b", "a\u00a0b", []Place{{0, 0}}},
		{Literal, "$ ", "$x\r\n$", []Place{{1, 0}}},
		{Literal, "ab", "a\r\nb", nil},
		{Literal, "gone", "gone\rhere", nil},
		{Regexp, `^4\d$`, "6*42\r\n42", []Place{{1, 0}}},
		{Regexp, `> $`, "> ", []Place{{0, 0}}},
	} {
		b := newBoard()
		b.draw(c.output)
		pattern, err := c.compile(c.text)
		var got []Place
		for _, m := range pattern.Find(ScreenPage(b.term.Screen()), -1) {
			got = append(got, m.Place)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q in %q: got %v (%v), want %v", c.text, c.output, got, err, c.want)
		}
	}
}
