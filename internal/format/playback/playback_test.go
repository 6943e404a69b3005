package playback

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// outcome returns the size and the text of the screen, and then each complaint.
func outcome(in io.Reader, opts Options) string {
	complaints := ""
	opts.Terminal.Newline = term.NewlineAuto
	opts.Warn = func(message string) { complaints += "warning: " + message }
	terminal, err := Play(in, opts)
	if err != nil {
		complaints += "error: " + err.Error()
	}
	if terminal == nil {
		return complaints
	}
	return fmt.Sprintf("%dx%d %s%s", terminal.Size().Rows, terminal.Size().Cols, render.Text(terminal.Screen()), complaints)
}

func TestInputsAsPeopleHaveThem(t *testing.T) {
	const (
		clean = "\x1b[1mcafé\x1b[m\n10%\r99%\n"
		drawn = "40x120 café\n99%\n"
		cast  = `{"version":2,"width":8,"height":2}` + "\n" + `[1,"o","a"]` + "\n" + `[2,"r","10x3"]` + "\n" + `[3,"o","b"]` + "\n"
	)
	joined := Options{Terminal: term.Options{Joined: true, OpenMargin: true}}
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for _, c := range []struct {
		name, input string
		opts        Options
		want        string // ends in ... if more follows
	}{
		{"a CI log", clean, Options{}, drawn},
		{"CRLF", strings.ReplaceAll(clean, "\n", "\r\n"), Options{}, drawn},
		{"mixed line ends", "a\r\nb\nc", Options{}, "40x120 a\nb\n c\nwarning: the line endings are mixed..."},
		{"mixed line ends, joined", "a\r\nb\nc", joined, "40x120 a\nb\nc\n"},
		{"a typescript, joined", "Script started on Monday\na\r\nb\nc", joined, "40x120 a\nb\n c\nwarning: the line endings are mixed..."},
		{"a log of a script that calls clear", "\x1b[H\x1b[2Ja\nb", Options{}, "40x120 a\n b\nwarning: the input moves the cursor..."},
		{"LF as a move of the cursor", "a\r\nb\nc\x1b[H", Options{}, "40x120 a\nb\n c\n"},
		{"a byte order mark", "\ufeff" + clean, Options{}, drawn},
		{"UTF-16", utf16(unicode.LittleEndian, clean), Options{}, drawn},
		{"big-endian UTF-16", utf16(unicode.BigEndian, clean), Options{}, drawn},
		{"Latin-1", strings.ReplaceAll(clean, "é", "\xe9"), Options{}, drawn + "warning: not valid UTF-8..."},
		{"cut in a sequence", clean + "\x1b[3", Options{}, drawn + "warning: the input ends inside..."},
		{"cut in a character", clean + "\xe6\x97", Options{}, drawn + "warning: the input ends inside..."},
		{
			"a typescript", "Script started on 2026-01-01 10:00:00+00:00 [COMMAND=\"a\nb\" TERM=\"xterm\" COLUMNS=\"20\" LINES=\"5\"]\n" +
				"hi\r\n\nScript done on 2026-01-01 10:00:01+00:00 [COMMAND_EXIT_CODE=\"0\"]\n", Options{}, "5x20 hi\n",
		},
		{"a typescript with an odd header", "Script started on x [COMMAND=\"a\nhi\r\n\nScript done on x [A=\"0\"]\n", Options{}, "40x120 hi\n"},
		{"a typescript from macOS", "Script started on Thu Jan  1 10:00:00 2026\nhi\r\n\nScript done on Thu Jan  1 10:00:01 2026\n", Options{}, "40x120 hi\n"},
		{"a title that never ends", "a\x1b]0;t\nb\n", Options{}, "40x120 a\nb\nwarning: 1 control string(s) never ended..."},
		{"text outside the screen", "\x1b[8;2;4t\x1b[1;9Hx", Options{}, "2x4    x\nwarning: text is drawn outside the screen of 2 by 4; ..."},
		{"a snapshot", "\x1b[8;2;4tabcde", Options{}, "2x4 abcd\ne\n"},
		{"a snapshot with a size of ours", "\x1b[8;2;4tabcde", Options{Terminal: term.Options{Size: screen.Size{Cols: 9}}}, "2x9 abcde\n"},
		{"a snapshot that is too large", "\x1b[8;2;4000t", Options{}, "error: the input names an unsupported screen size: cols..."},
		{"a program that asks for a size", "a\x1b[8;2;4t", Options{}, "40x120 a\n"},
		{"an asciicast", cast, Options{}, "3x10 ab\n"},
		{"an asciicast in UTF-16", utf16(unicode.LittleEndian, cast), Options{}, "3x10 ab\n"},
		{"a moment of it", cast, Options{At: new(time.Second)}, "2x8 a\n"},
		{"an asciicast cut short", cast[:len(cast)-4], Options{}, "3x10 a\nerror: asciicast line 4..."},
		{"a moment of a log", clean, Options{At: new(time.Second)}, "error: --at needs an asciicast..."},
	} {
		for _, in := range []io.Reader{strings.NewReader(c.input), iotest.OneByteReader(strings.NewReader(c.input))} {
			got := outcome(in, c.opts)
			start, more := strings.CutSuffix(c.want, "...")
			startMatches := more && strings.HasPrefix(got, start)
			if got != c.want && !startMatches {
				t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			}
		}
	}
}

func TestWhatWasReadSurvivesAReadError(t *testing.T) {
	in := io.MultiReader(strings.NewReader("kept"), iotest.ErrReader(errors.New("bad sector")))
	if got, want := outcome(in, Options{}), "40x120 kept\nerror: bad sector"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
