package console

import (
	"io"
	"strings"
	"testing"

	"terminal-capture/internal/vt/term"
)

// show writes output in pieces of that size, and returns what the terminal gets then, and at Close.
func show(t *testing.T, output string, size int) (shown, undone string) {
	t.Helper()
	var terminal strings.Builder
	c := New(&terminal)
	for rest := output; rest != ""; {
		piece := rest[:min(size, len(rest))]
		if n, err := io.WriteString(c, piece); n != len(piece) || err != nil {
			t.Fatalf("wrote %d of %d bytes: %v", n, len(piece), err)
		}
		rest = rest[len(piece):]
	}
	shown = terminal.String()
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	return shown, terminal.String()[len(shown):]
}

func TestWhatTheTerminalGets(t *testing.T) {
	image := "\x1b_Ga=T;" + strings.Repeat("A", 2*maxHeld)
	for _, c := range []struct{ name, output, shown, undone string }{
		{"text", "é\r\n日本\a", "é\r\n日本\a", ""},
		{"drawing", "\x1b[2J\x1b[3;4H\x1b]0;Why?\a", "\x1b[2J\x1b[3;4H\x1b]0;Why?\a", ""},
		{"queries", "a\x1b[6n\x1b[c\x1b[>c\x1b[>q\x1b[?2026$p\x1b[18t\x1b[?ub", "ab", ""},
		{"queries in strings", "a\x1b]11;?\a\x1b]4;1;?\x1b\\\x1bP+q544e\x1b\\\x1b]7501;?\ab", "ab", ""},
		{"a resize", "a\x1b[8;10;10tb", "ab", ""},
		{"modes for input", "a\x1b[?1h\x1b=\x1b[?1003;1006h\x1b[?2004h\x1b[>1u\x1b[>4;2mb", "ab", ""},
		{"mixed modes", "\x1b[?1000;1049;2004h", "\x1b[?1049h", "\x1b[?1049l"},
		{"left on", "\x1b[31m\x1b[?25l\x1b[?1049h", "\x1b[31m\x1b[?25l\x1b[?1049h", "\x1b[?1049l\x1b[?25h\x1b[m"},
		{"switched off", "\x1b[?1049h\x1b[1m\x1b[0m\x1b[?1049l", "\x1b[?1049h\x1b[1m\x1b[0m\x1b[?1049l", ""},
		{"margins", "\x1b[2;5r", "\x1b[2;5r", "\x1b7\x1b[r\x1b8"},
		{"an open link", "\x1b]8;;file:///a\a", "\x1b]8;;file:///a\a", "\x1b]8;;\a"},
		{"a cut sequence", "a\x1b[3", "a", ""},
		{"an image", image + "\x1b\\\x1b[6nb", image + "\x1b\\b", ""},
		{"a cut image", image, image, "\x18"},
	} {
		for _, size := range []int{1, 3, len(c.output)} {
			if shown, undone := show(t, c.output, size); shown != c.shown || undone != c.undone {
				t.Errorf("%s, in pieces of %d: got %.80q and %q, want %.80q and %q", c.name, size, shown, undone, c.shown, c.undone)
			}
		}
	}
}

func TestMirrorFollowsTheProgramUntilClose(t *testing.T) {
	var terminal strings.Builder
	c := New(&terminal)
	modes := term.Modes{BracketedPaste: true}
	check := func(err error, want string) {
		t.Helper()
		if got := terminal.String(); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		terminal.Reset()
	}
	write := func(output string, paste bool) error {
		modes.BracketedPaste = paste
		_, err := io.WriteString(c, output)
		return err
	}
	check(c.Mirror(func() term.Modes { return modes }), "\x1b[?2004h")
	check(write("a", true), "a")
	check(write("\x1b[?2004lb", false), "b\x1b[?2004l")
	check(write("\x1b[?2004hc", true), "c\x1b[?2004h")
	check(c.Close(), "\x1b[?2004l")
	check(write("late", true), "")
}
