package delta

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
)

func TestAfter(t *testing.T) {
	for _, c := range [][3]string{
		{"", "abc", "abc"}, {"ab", "abc", "c"}, {"abc", "ab", ""}, {"abc", "axc", "xc"}, {"é", "è", "è"}, {"a\xff", "a\xfe", "\xfe"},
	} {
		if got := After(c[0], c[1]); got != c[2] {
			t.Errorf("After(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func follow(texts []string) (joined string, gaps int) {
	var s Stream
	for _, text := range texts {
		added, doubt := s.Next(text)
		joined += added
		if doubt != None {
			gaps++
		}
	}
	return joined + s.Held(), gaps
}

func TestStream(t *testing.T) {
	for _, c := range []struct {
		name  string
		texts []string
		want  string
		gaps  int
	}{
		{"white space is held back", []string{"one\n", "one two\n"}, "one two\n", 0},
		{"a text that shrank", []string{"a\nb\n", "a\n", "a\nb\nc\n"}, "a\nb\nc\n", 0},
		{"scrolling", []string{"1\n2\n3\n", "2\n3\n4\n", "4\n5\n6\n"}, "1\n2\n3\n4\n5\n6\n", 0},
		{"scrolling while a line grows", []string{"1\n2\nth", "2\nthree\n"}, "1\n2\nthree\n", 0},
		{"a rewrite", []string{"a\n10%\n", "a\n90%\nb\n"}, "a\n10%\n90%\nb\n", 0},
		{"a first line that has lost its start", []string{"aaa1 bbb\nccc\n", "bbb\nccc\nddd\n"}, "aaa1 bbb\nccc\nddd\n", 0},
		{"a styled line that grows", []string{"\x1b[1ma\x1b[0m\n", "\x1b[1mab\x1b[0m\nc\n"}, "\x1b[1mab\x1b[0m\nc\n", 0},
		{"styled lines that scroll", []string{"a\nb\n\x1b[1mc\x1b[0m\n", "b\n\x1b[1mc\x1b[0m\nd\n"}, "a\nb\n\x1b[1mc\x1b[0m\nd\n", 0},
		{"an overlap that comes again", []string{"start\nok\n", "ok\n98\nok\n99\n"}, "start\nok\n98\nok\n99\n", 1},
		{"an overlap that repeats itself", []string{"go\ny\ny\ny\n", "y\ny\ny\nend\n"}, "go\ny\ny\ny\nend\n", 1},
		{"a rewrite above other lines", []string{"a\n1%\nb\n", "a\n9%\nb\n"}, "a\n1%\nb\n9%\nb\n", 1},
		{"only a first line in common", []string{"ok\n1\n2\n3\n", "ok\n7\n8\n9\n"}, "ok\n1\n2\n3\n7\n8\n9\n", 1},
		{"no overlap", []string{"1\n2\n", "7\n8\n"}, "1\n2\n7\n8\n", 1},
		{"a blank line is no overlap", []string{"1\n\n2\n", "\n7\n8\n"}, "1\n\n2\n\n7\n8\n", 1},
	} {
		if got, gaps := follow(c.texts); got != c.want || gaps != c.gaps {
			t.Errorf("%s: got %q with %d gaps, want %q with %d", c.name, got, gaps, c.want, c.gaps)
		}
	}
}

func TestGrowingTextsAddUp(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[ab日 \n]{0,4}`), 1, 20).Draw(t, "additions")
		for i := 1; i < len(texts); i++ {
			texts[i] = texts[i-1] + texts[i]
		}
		if got, gaps := follow(texts); got != texts[len(texts)-1] || gaps > 0 {
			t.Fatalf("got %q with %d gaps from %q", got, gaps, texts)
		}
	})
}

func TestScrollingWindowGivesEachLineOnce(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		height := rapid.IntRange(2, 6).Draw(t, "height")
		var lines, texts []string
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, height-1), 1, 20).Draw(t, "steps") {
			for range step {
				lines = append(lines, fmt.Sprintf("line %d.\n", len(lines)))
			}
			texts = append(texts, strings.Join(lines[max(len(lines)-height, 0):], ""))
		}
		if got, gaps := follow(texts); got != strings.Join(lines, "") || gaps > 0 {
			t.Fatalf("got %q with %d gaps from %q", got, gaps, texts)
		}
	})
}

func TestMatchIsThePlainComparison(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		texts := rapid.StringMatching(`(a\n|a\n|b\n|\n|a{40}){0,20}a`)
		prev, curr := texts.Draw(t, "prev"), texts.Draw(t, "curr")
		var a aligner
		var m matcher
		a.align(prev, curr)
		for at := range lineEnds(prev) {
			if at >= len(prev) {
				continue
			}
			if got, want := a.match(&m, prev, at), len(a.body)-len(After(prev[at:], a.body)); got != want {
				t.Fatalf("at %d: got %d, want %d", at, got, want)
			}
		}
	})
}
