package strip

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/acarl005/stripansi"
	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
)

func feed(t rapid.TB, filter Filter, pieces [][]byte) {
	for _, piece := range pieces {
		if _, err := filter.Write(piece); err != nil {
			t.Fatal(err)
		}
	}
	if err := filter.End(); err != nil {
		t.Fatal(err)
	}
}

func stripped(t rapid.TB, opts Options, pieces ...[]byte) string {
	var out strings.Builder
	feed(t, NewWriter(&out, opts), pieces)
	return out.String()
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		opts        Options
		input, want string
	}{
		{Options{}, "\x1b[1;31mred\x1b[m\ta\r\n", "red\ta\r\n"},
		{Options{}, "\x1b]0;title\ax\x1b]8;;http://a\x1b\\link\x1bPq\a#0\x1b\\", "xlink"},
		{Options{}, "caf\xe9 \x9b1m\x00\a\b", "caf\xe9 \x9b1m"},
		{Options{}, "cut\x1b[3", "cut"},
		{Options{CR: Drop}, "a\rb\r\n", "ab\n"},
		{Options{CR: Overwrite}, "10%\r50%\r100%\r\ndone\r", "100%\ndone"},
		{Options{CR: Overwrite}, "a long line\x1b[2K\x1b[1Gshort\n", "short\n"},
		{Options{CR: Overwrite}, "at  10%\b\b\b\b 55%\x1b[4D100%\n", "at 100%\n"},
		{Options{CR: Overwrite}, "abcd\b\b\bX\x1b[CY\n_\bu", "aXcY\nu"},
		{Options{CR: Overwrite}, "typo\b \b\b \b\nlong one\x1b[3D\x1b[Kx", "ty\nlong x"},
		{Options{CR: Overwrite}, "日本\b\b語 e\u0301\bé\n日\bx", "日語 é\n x"},
		{Options{CR: Overwrite}, "working\x1b[1000Ddone\n\b\bcaf\xe9!\b?", "done\ncaf\xe9?"},
		{Options{CR: Overwrite}, "$ echo abXcd\b\b\b\x1b[1Pcd\b\b\r\n", "$ echo abcd\n"},
		{Options{CR: Overwrite}, "$ cho hi\r\x1b[C\x1b[C\x1b[1@e\r\n", "$ echo hi\n"},
		{Options{CR: Overwrite}, "(search): echo hi\r\x1b[8P$ \r\n", "$ echo hi\n"},
		{Options{CR: Overwrite}, "$ 日本 hi\r> \x1b[2C語\n10% done\r\x1b[2G9", "> 日語 hi\n19% done"},
		{Options{CR: Overwrite}, "a日b\b\b\x1b[P\nabcd\b\b\b\x1b[2X\nabcd\b\b\x1b[1K", "a b\na  d\n   d"},
		{Options{CR: Overwrite}, "at\x1b7 10%\x1b8 20%\n\x1b[slong one\x1b[ushort", "at 20%\nshort"},
		{Options{CR: Overwrite}, "long one\rab\x1b[K\x1b[Cc\nabove\r\x1b[B\x1b[2Cx", "abc\nx"},
		{Options{CR: Overwrite, Spaces: true}, "ab\r\x1b[4Cx", "ab  x"},
		{Options{}, "\x1b_bk;t=1\aone\n\x1b]0;cut\ntwo\n", "one\n\ntwo\n"},
		{Options{CR: Overwrite, Spaces: true}, "at\x1b[4G10%\x1b[4G99%\x1b[9Gok", "at 99%  ok"},
		{Options{Spaces: true}, "one\x1b[1Ctwo\x1b[10Gthree\x1b[2;1Hfour", "one two  three\nfour"},
		{Options{Spaces: true}, "a\x1b[65535Cb", "a" + strings.Repeat(" ", maxSpaces) + "b"},
		{Options{Records: true}, "a\x1b]never ended\x00b\x00", "a\x00b\x00"},
	} {
		if got := stripped(t, c.opts, []byte(c.input)); got != c.want {
			t.Errorf("%+v on %q: got %q, want %q", c.opts, c.input, got, c.want)
		}
	}
}

func TestCasesAtEverySplit(t *testing.T) {
	var cases []byte
	for _, file := range fixture.Paths(t, "strip/cases.jsonl") {
		cases = append(cases, fixture.Read(t, file)...)
	}
	for line := range bytes.Lines(cases) {
		var c struct {
			Name  string `json:"name"`
			Input []byte `json:"input_b64"`
			Want  []byte `json:"want_b64"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		splits := [][][]byte{slices.Collect(slices.Chunk(c.Input, 1))}
		for at := range min(len(c.Input), 2000) {
			splits = append(splits, [][]byte{c.Input[:at], c.Input[at:]})
		}
		for _, pieces := range splits {
			if got := stripped(t, Options{}, pieces...); got != string(c.Want) {
				t.Fatalf("%s, split as %q: got %q, want %q", c.Name, pieces, got, c.Want)
			}
		}
	}
}

func TestPromptIsNotHeldBack(t *testing.T) {
	var out strings.Builder
	for _, filter := range []Filter{NewWriter(&out, Options{}), NewRegexWriter(&out, 100)} {
		out.Reset()
		if _, err := filter.Write([]byte("\x1b[1mName\x1b[m: ")); err != nil || out.String() != "Name: " {
			t.Errorf("%T wrote %q (%v)", filter, out.String(), err)
		}
	}
}

func TestOutputDoesNotDependOnSplits(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{
			CR:      CR(rapid.IntRange(0, 2).Draw(t, "cr")),
			Spaces:  rapid.Bool().Draw(t, "spaces"),
			Records: rapid.Bool().Draw(t, "records"),
		}
		data := fixture.Output().Draw(t, "data")
		if whole, split := stripped(t, opts, data), stripped(t, opts, fixture.Pieces(t, data)...); whole != split {
			t.Fatalf("whole %q, split %q", whole, split)
		}
	})
}

func TestFastPathIsTheParser(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		opts := Options{CR: CR(rapid.IntRange(0, 1).Draw(t, "cr"))}
		data := fixture.Output().Draw(t, "data")
		plain := NewWriter(nil, opts)
		plain.parser.Parse(data, handler{plain})
		plain.endRecord()
		if fast := stripped(t, opts, data); fast != string(plain.out) {
			t.Fatalf("fast %q, plain %q", fast, plain.out)
		}
	})
}

func TestAgreesWithTheLibraryOnSGR(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([a-z0-9;\[ é\n]|\x1b\[([0-9]{1,3}(;[0-9]{1,3}){0,4})?m)*`).Draw(t, "text")
		if got, want := stripped(t, Options{}, []byte(text)), stripansi.Strip(text); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestRegexWriterIsTheLibrary(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		data := fixture.Output().Draw(t, "data")
		out := new(strings.Builder)
		feed(t, NewRegexWriter(out, 1<<20), fixture.Pieces(t, data))
		if want := stripansi.Strip(string(data)); out.String() != want {
			t.Fatalf("got %q, want %q", out, want)
		}
	})
}

func TestEndlessLineWithBackspacesIsPassedOn(t *testing.T) {
	var out strings.Builder
	if _, err := NewWriter(&out, Options{CR: Overwrite}).Write([]byte(strings.Repeat("ab\b", 2*maxHeld))); err != nil || out.Len() < maxHeld {
		t.Errorf("%d bytes were written (%v)", out.Len(), err)
	}
}
