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
		{Options{Crop: &Crop{1, 1, 2, 3}}, "top\r\n日本語\r\nabcdef\r\nend", " 本\nbcd\n"},
		{Options{Crop: &Crop{0, 2, 9, 9}, Join: true}, "hello world", "llo\nrld\n"},
		{Options{Crop: &Crop{0, 1, 1, 2}, Format: "ansi"}, "\x1b[31mab\x1b[m cd", "\x1b[31mb\x1b[0m\n"},
		{
			Options{Crop: &Crop{1, 2, 1, 9}, Format: "json"}, "\x1b]11;#ffffff\a\r\nabc",
			`{"lines":[{"text":"c","wrapped":false,"spans":[{"col":0,"text":"c"}]}],"rows":1,"cols":4,"cursor":{"row":0,"col":1,"visible":true},` +
				`"title":"","alt_screen":false,"scrollback":0,"status":null,"colors":{"bg":"#ffffff"}}` + "\n",
		},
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
		terminal := term.New(term.Options{Size: size})
		raw := fixture.Read(t, dir, "raw.bin")
		terminal.Write(raw)
		if got, want := Text(terminal.Screen()), string(fixture.Read(t, dir, "screen.txt")); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		roundTrip(t, size, raw)
	})
}

func TestHTML(t *testing.T) {
	const input = "\r\n\x1b[1;31m</pre>&\x1b[0;7m!\x1b[m\x1b]8;;https://a/?\"\aweb\x1b]8;;javascript:x\a bad\x1b]4;9;#010203\a"
	page := encode(t, Options{Format: "html", Join: true}, screen.Size{Rows: 2, Cols: 6}, input)
	const want = "<pre>\n\n" + `<span style="color:var(--c9,#ff7068);font-weight:bold;">&lt;/pre&gt;</span>` +
		`<span style="color:var(--c9,#ff7068);font-weight:bold;">&amp;</span>` +
		`<span style="color:var(--bg);background:var(--fg);">!</span><a href="https://a/?&#34;">web</a> bad` +
		"\n</pre>\n<style>:root{--fg:#e5e5e5;--bg:#121212;--c9:#010203;}</style>\n"
	if !strings.HasPrefix(page, "<!DOCTYPE html>") || !strings.HasSuffix(page, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", page, want)
	}
}
