package session

import (
	"slices"
	"testing"
	"time"

	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A board is a terminal and its transcript, without a program.
type board struct {
	transcript transcript
	term       *term.Terminal
}

func newBoard() *board {
	b := new(board)
	b.term = term.New(term.Options{Size: screen.Size{Rows: 3, Cols: 10}, Scrolled: b.transcript.add})
	return b
}

func (b *board) draw(output string) page {
	b.term.Write([]byte(output))
	return b.transcript.page(0, b.term.Screen())
}

func TestWhatCountsAsNew(t *testing.T) {
	for _, c := range []struct {
		name, text, before string
		frames             []string // a second apart
		want               bool
	}{
		{"nothing has changed", ">>>", ">>> ", []string{""}, false},
		{"the echo of what was typed", ">>>", ">>> ", []string{"6*7"}, false},
		{"the next prompt", ">>>", ">>> ", []string{"6*7\r\n42\r\n>>> "}, true},
		{"the old prompt scrolls", ">>>", "\r\n\r\n>>> ", []string{"x\r\n1"}, false},
		{"the old prompt scrolls off, and a new one takes its row", ">>>", "\r\n\r\n>>> ", []string{"x\r\n1\r\n2\r\n>>> "}, true},
		{"an identical repaint", "Menu", "Menu\r\n1", []string{"\x1b[2J\x1b[HMenu\r\n2"}, false},
		{"a repaint in another row", "Menu", "Menu\r\n1", []string{"\x1b[2J\x1b[2HMenu\r\n2"}, false},
		{"it goes, and comes back", "Saved", "Saved\r\n", []string{"\x1b[HSaving", "\x1b[HSaved \r\n"}, true},
		{"a prompt after clear", "$", "$ clear", []string{"\r\n\x1b[H\x1b[2J$ "}, true},
	} {
		b, now, got := newBoard(), time.Now(), false
		pattern, _ := Literal(c.text)
		novel := newNovelty(pattern, b.draw(c.before))
		for _, frame := range c.frames {
			now = now.Add(time.Second)
			_, got = novel.first(b.draw(frame), now)
		}
		if got != c.want {
			t.Errorf("%s: new is %t", c.name, got)
		}
	}
}

func TestLocate(t *testing.T) {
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
		if got := pattern.Locate(b.term.Screen()); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q in %q: got %v (%v), want %v", c.text, c.output, got, err, c.want)
		}
	}
}
