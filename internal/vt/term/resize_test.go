package term

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

func joined(lines []screen.Line) string { return strings.ReplaceAll(rowsOf(lines), `\`, "") }

func TestResizeRefillsTheScreen(t *testing.T) {
	for _, c := range []struct {
		name, input string
		via         screen.Size
		want        string
	}{
		{"shorter", "1\r\n2\r\n3\r\n$", screen.Size{Rows: 2, Cols: 8}, "1|2|3|$X"},
		{"narrower", "one two\r\n日本語\r\nsix ten\r\n$", screen.Size{Rows: 4, Cols: 3}, "one two|日本語|six ten|$X"},
		{"not once it has been cleared", "1\r\n2\r\n3\r\n4\r\n5^H^2J$", screen.Size{Rows: 9, Cols: 9}, "$X"},
	} {
		terminal := play(Options{Scrollback: 20}, c.input)
		terminal.Resize(c.via)
		terminal.Resize(small)
		terminal.Write([]byte("X"))
		if got := rowsOf(terminal.Screen().Lines); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTypingAfterAResizeFollowsThePrompt(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		size := func() screen.Size { return screen.Size{Rows: 20, Cols: rapid.IntRange(2, 12).Draw(t, "cols")} }
		prompt := rapid.StringMatching(`[a-z日]{1,12} {0,5}`).Draw(t, "prompt")
		terminal := New(Options{Size: size()})
		terminal.Write([]byte(prompt))
		for range 3 {
			terminal.Resize(size())
		}
		terminal.Write([]byte("X"))
		got := ""
		for _, line := range terminal.Screen().Lines {
			got += line.Text
		}
		if got != prompt+"X" {
			t.Fatalf("got %q, want %q", got, prompt+"X")
		}
	})
}

func TestResizeAddsNoRowsForACursorOnAnEmptyLine(t *testing.T) {
	terminal := play(Options{}, "^8G")
	terminal.Resize(screen.Size{Rows: 4, Cols: 3})
	if got := terminal.Screen().Cursor; got.Row != 0 || got.Col != 2 {
		t.Errorf("the cursor is at %+v", got)
	}
}

func TestResizesKeepEachLineAndReportItOnce(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		size := func() screen.Size {
			return screen.Size{Rows: rapid.IntRange(1, 6).Draw(t, "rows"), Cols: rapid.IntRange(2, 12).Draw(t, "cols")}
		}
		text := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[a-z日]{1,20}`), 1, 9).Draw(t, "lines"), "|")
		reported := ""
		terminal := New(Options{Size: size(), Scrollback: 1000, Scrolled: func(line screen.Line, _ int) { reported += line.Text }})
		terminal.Write([]byte(strings.ReplaceAll(text, "|", "\r\n")))
		for range 4 {
			terminal.Resize(size())
		}
		if !strings.HasPrefix(strings.ReplaceAll(text, "|", ""), reported) {
			t.Fatalf("reported %q of %q", reported, text)
		}
		terminal.Write([]byte("X"))
		if got := joined(append(terminal.Scrollback(), terminal.Screen().Lines...)); got != text+"X" {
			t.Fatalf("got %q, want %q", got, text+"X")
		}
	})
}

func TestEmptyLinesCountTowardsTheScrollbacksMemory(t *testing.T) {
	terminal := play(Options{Scrollback: 1 << 30}, strings.Repeat("\n", 400000))
	if kept := len(terminal.Scrollback()); kept > 350000 || !terminal.OverMemory() {
		t.Errorf("%d lines are kept", kept)
	}
}
