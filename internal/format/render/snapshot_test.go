package render

import (
	"bytes"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// roundTrip takes a snapshot of what data draws, and plays it on a new terminal.
func roundTrip(t rapid.TB, size screen.Size, data []byte) {
	opts := term.Options{Size: size, Scrollback: 20}
	original, copied := term.New(opts), term.New(opts)
	original.Write(data)
	want := original.Screen()
	above := original.Scrollback()
	snapshot := Snapshot(nil, above, want)
	if bytes.IndexByte(snapshot, 0) >= 0 {
		t.Fatalf("there is a NUL in %q", snapshot)
	}
	copied.Write(snapshot)
	want.Lines[size.Rows-1].Wrapped = false // there is no row for it to go on in
	if got := copied.Screen(); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q draws\n%+v, not\n%+v", snapshot, got, want)
	}
	if got := copied.Scrollback(); !want.Alternate && len(got)+len(above) > 0 && !reflect.DeepEqual(got, above) {
		t.Fatalf("%q scrolls\n%+v, not\n%+v", snapshot, got, above)
	}
}

func TestSnapshotRoundTrip(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		size := screen.Size{Rows: rapid.IntRange(1, 6).Draw(t, "rows"), Cols: rapid.IntRange(1, 12).Draw(t, "cols")}
		roundTrip(t, size, fixture.Output().Draw(t, "data"))
	})
}

func FuzzSnapshot(f *testing.F) {
	f.Add([]byte("abcdefg日👩\u200d💻\x1b[44mx\x1b[K\r\n\x1b]8;;a\a\x1b[4m\n\n\n\x1b[P🇫\x1b[D\x1b[C🇷"))
	f.Add([]byte("🇫\x1b[99b"))
	f.Add([]byte("123456789       wrapped\n\n\x1b[2J"))
	f.Add([]byte("\n\n\n1234567日\x1b[A\x1b[8G\x1b[44m日"))
	f.Fuzz(func(t *testing.T, data []byte) { roundTrip(t, screen.Size{Rows: 3, Cols: 8}, data) })
}

// Users keep snapshots, so these bytes must always draw this screen.
func TestStoredSnapshotStillPlays(t *testing.T) {
	const stored = "\x1b[8;2;4t\x1b[?1049l\x1b[m\x1b[H\x1b[2J\x1b[3Jold\r\n\x1b[1;31mwrap\x1b[0mped\x1b]2;title\a\x1b[2;4H\x1b[?25h"
	terminal := term.New(term.Options{Size: screen.Size{Rows: 2, Cols: 4}, Scrollback: 1})
	terminal.Write([]byte(stored))
	shown := terminal.Screen()
	isWrapped := Text(shown) == "wrap\nped\n" && shown.Lines[0].Wrapped
	if !isWrapped || shown.Title != "title" || terminal.Scrollback()[0].Text != "old" {
		t.Errorf("it draws %+v under %+v", shown, terminal.Scrollback())
	}
	if again := Snapshot(nil, terminal.Scrollback(), shown); string(again) != stored {
		t.Errorf("the format has changed to %q; docs/formats.md must too", again)
	}
}
