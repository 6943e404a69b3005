package term

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

func TestRecordsChangeNothingThatIsDrawn(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{Size: anySize(t), Newline: Newline(rapid.IntRange(0, 1).Draw(t, "newline"))}
		opts.Scrolled = func(screen.Line, int) {}
		plain := New(opts)
		var recording *Terminal
		opts.Blanks = BlanksRecorded
		opts.Erasing = func([]screen.Line) { recording.Screen() }
		recording = New(opts)
		data := fixture.Output().Draw(t, "data")
		plain.Write(data)
		recording.Write(data)
		looksSame := func(a, b screen.Line) bool {
			return a.Text == b.Text && a.Wrapped == b.Wrapped && slices.Equal(a.Runs, b.Runs)
		}
		got, want := recording.Screen(), plain.Screen()
		if got.Cursor != want.Cursor || !slices.EqualFunc(got.Lines, want.Lines, looksSame) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestErasingGetsEachDrawingOnceAndNoMixture(t *testing.T) {
	var got []string
	terminal := New(Options{Size: screen.Size{Rows: 3, Cols: 10}, Erasing: func(rows []screen.Line) {
		for _, row := range rows {
			got = append(got, row.Text)
		}
	}})
	terminal.Write([]byte("ER\x1b[KROR\rok\x1b[K\rdone"))
	if want := []string{"ERROR", "ok"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
