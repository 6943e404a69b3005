package render

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

func encode(t *testing.T, opts Options, size screen.Size, input string) string {
	t.Helper()
	var out strings.Builder
	w := bufio.NewWriter(&out)
	encoder := New(w, opts)
	terminal := term.New(term.Options{Size: size, Evicted: encoder.Line})
	terminal.Write([]byte(input))
	if err := encoder.Finish(terminal.Screen()); err != nil {
		t.Fatal(err)
	}
	w.Flush()
	return out.String()
}

func TestFormats(t *testing.T) {
	const tail = `],"rows":3,"cols":6,"cursor":{"row":%,"visible":true},"title":"","alt_screen":false,"scrollback":`
	for _, c := range []struct {
		opts        Options
		input, want string
	}{
		{Options{Format: "text"}, "", ""},
		{Options{Format: "text"}, "\r\n日 \r\n\r\nb\r\n\r\n", "\n日\n\nb\n"},
		{Options{Format: "text"}, "hello world", "hello\nworld\n"},
		{Options{Format: "text", Join: true}, "hello world", "hello world\n"},
		{Options{Format: "text", Join: true}, "12345日\r\n123456\r\nx", "12345日\n123456\nx\n"},
		{Options{Format: "ansi"}, "hello world", "hello world\n"},
		{Options{Format: "ansi"}, "\x1b[2;9;91ma\x1b[0;38;5;99;48;2;1;2;3mb", "\x1b[2;9;91ma\x1b[0;38;5;99;48;2;1;2;3mb\x1b[0m\n"},
		{Options{Format: "ansi"}, "\x1b]8;;http://a\ax\x1b]8;;\a\x1b]52;c;aGk=\a", "\x1b]8;;http://a\x1b\\x\x1b]8;;\x1b\\\n"},
		{Options{Format: "ansi", Clipboard: true}, "x\x1b]52;c;aGk=\a", "x\x1b]52;c;aGk=\a\n"},
		{Options{Format: "json"}, "", `{"lines":[` + strings.Replace(tail, "%", `0,"col":0`, 1) + `0,"status":null}` + "\n"},
		{
			Options{Format: "json"}, "\n日\x1b[1;31;48;2;1;2;3m\"\x1b[m\n\n",
			`{"lines":[{"text":"","wrapped":false,"spans":[]},{"text":"日\"","wrapped":false,"spans":[{"col":0,"text":"日"},` +
				`{"col":2,"text":"\"","fg":1,"bg":"#010203","bold":true}]}` + strings.Replace(tail, "%", `2,"col":3`, 1) + `1,"status":null}` + "\n",
		},
	} {
		if got := encode(t, c.opts, screen.Size{Rows: 3, Cols: 6}, c.input); got != c.want {
			t.Errorf("%s of %q:\n got %q\nwant %q", c.opts.Format, c.input, got, c.want)
		}
	}
}

func TestRecordedScreens(t *testing.T) {
	fixture.EachRecording(t, "screens", func(t *testing.T, dir string) {
		var size screen.Size
		if err := json.Unmarshal(fixture.Read(t, dir, "meta.json"), &size); err != nil {
			t.Fatal(err)
		}
		terminal, raw := term.New(term.Options{Size: size}), fixture.Read(t, dir, "raw.bin")
		terminal.Write(raw)
		if got, want := Text(terminal.Screen()), string(fixture.Read(t, dir, "screen.txt")); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		roundTrip(t, size, raw)
	})
}
