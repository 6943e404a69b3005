package escape

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
)

// A log writes tokens down. Text is left bare, so its pieces join.
type log struct{ strings.Builder }

func (l *log) Text(run []byte)      { l.Write(run) }
func (l *log) Control(b byte)       { fmt.Fprintf(l, "<%02x>", b) }
func (l *log) Escape(seq *Sequence) { l.sequence("ESC", seq) }
func (l *log) CSI(seq *Sequence)    { l.sequence("CSI", seq) }

func (l *log) ControlString(kind byte, payload []byte) { fmt.Fprintf(l, "<%c %s>", kind, payload) }

func (l *log) sequence(name string, seq *Sequence) {
	params := ""
	for i := range seq.Len() {
		separator := ";"
		if seq.IsSub(i) {
			separator = ":"
		}
		params += separator + fmt.Sprint(seq.Param(i))
	}
	text := string(seq.Private) + strings.TrimPrefix(params, ";") + string(seq.Intermediate) + string(seq.Final)
	fmt.Fprintf(l, "<%s %s>", name, strings.ReplaceAll(text, "\x00", ""))
}

func tokens(pieces ...[]byte) string {
	parser, l := Parser{MaxString: 16}, new(log)
	for _, piece := range pieces {
		parser.Parse(piece, l)
	}
	return l.String()
}

func TestTokens(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"text and controls", "a\r\n日\x7fb", "a<0d><0a>日b"},
		{"parameters", "\x1b[1;;3H", "<CSI 1;0;3H>"},
		{"subparameters", "\x1b[38:2::1:2:3m", "<CSI 38:2:0:1:2:3m>"},
		{"private and intermediate", "\x1b[?2026$p", "<CSI ?2026$p>"},
		{"a huge parameter is capped", "\x1b[99999999999999999999A", "<CSI 65535A>"},
		{"extra parameters are dropped", "\x1b[" + strings.Repeat("1;", 99) + "m", "<CSI " + strings.Repeat("1;", MaxParams-1) + "1m>"},
		{"a negative parameter is malformed", "\x1b[-5@x", "x"},
		{"a control acts inside a sequence", "\x1b[1\n2A", "<0a><CSI 12A>"},
		{"CAN aborts", "\x1b[1\x18A\x1b]2;t\x1ab", "Ab"},
		{"ESC starts again", "\x1b[1\x1b(0", "<ESC (0>"},
		{"0x9c in a title is no terminator", "\x1b]2;✳ x\a", "<] 2;✳ x>"},
		{"BEL does not end a DCS", "\x1bPa\ab\x1b\\", "<P ab><ESC \\>"},
		{"APC is skipped", "\x1b_hidden\x1b\\x", "<ESC \\>x"},
		{"a long string is skipped", "\x1b]" + strings.Repeat("x", 17) + "\ay", "y"},
		{"Buildkite's stamp ends at BEL", "\x1b_bk;t=1\ax", "x"},
		{"another APC does not", "\x1b_b;t=1\ax\x1b\\y", "<ESC \\>y"},
		{"a window name", "\x1bkpwd\x1b\\x", "<ESC \\>x"},
		{"a string of several lines that ends", "\x1b]52;c;aG\r\nk=\x1b\\x", "<] 52;c;aGk=><ESC \\>x"},
		{"one that another sequence ends", "\x1b]2;t\r\none\n\x1b[mx", "<0d><0a>one<0a><CSI m>x"},
		{"one that CAN ends", "\x1bPt\none\x18x", "<0a>onex"},
		{"text after a lone ESC is kept", "\x1bé", "é"},
	} {
		if got := tokens([]byte(c.input)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTokensDoNotDependOnSplits(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		data := fixture.Output().Draw(t, "data")
		if whole, split := tokens(data), tokens(fixture.Pieces(t, data)...); whole != split {
			t.Fatalf("whole %q, split %q", whole, split)
		}
	})
}

func TestLengthsAreThePlainSearch(t *testing.T) {
	for b := range 256 {
		for at := range 18 {
			for _, filler := range []byte{' ', '~', '\n', '\t', 0x80, 0xff} {
				data := slices.Repeat([]byte{filler}, 18)
				data[at] = byte(b)
				if got, want := TextLength(data), slices.IndexFunc(append(data, 0), isControl); got != want {
					t.Fatalf("TextLength(%q) = %d, want %d", data, got, want)
				}
				endsLines := func(b byte) bool { return isControl(b) && b != '\t' && b != '\n' && b != '\r' }
				if got, want := LinesLength(data), slices.IndexFunc(append(data, 0), endsLines); got != want {
					t.Fatalf("LinesLength(%q) = %d, want %d", data, got, want)
				}
			}
		}
	}
}

func TestCSILengthIsWhatTheParserTakes(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		data := append([]byte("\x1b["), rapid.SliceOfN(rapid.SampledFrom([]byte("01;:?$ m@~\x7f\n\x1b\xc3")), 0, 6).Draw(t, "rest")...)
		var parser Parser
		want := 0
		for i, b := range data {
			if i > 0 && (isControl(b) || b > DEL) {
				break
			}
			parser.Parse([]byte{b}, new(log))
			if !parser.Pending() {
				want = i + 1
				break
			}
		}
		if got := CSILength(data); got != want {
			t.Fatalf("CSILength(%q) = %d, want %d", data, got, want)
		}
	})
}

func TestEndlessStringTakesNoMemory(t *testing.T) {
	parser, chunk := Parser{MaxString: 1024}, []byte(strings.Repeat("x", 1000))
	parser.Parse([]byte("\x1b]2;"), new(log))
	for range 1000 {
		parser.Parse(chunk, new(log))
	}
	if !parser.Pending() || cap(parser.str.payload) > 4096 {
		t.Errorf("pending %t, with %d bytes held", parser.Pending(), cap(parser.str.payload))
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("a\x1b[?1;2:3$p\x1b]2;✳\a\x1bPq\x1b\\\x1b(0\x18\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if whole, split := tokens(data), tokens(slices.Collect(slices.Chunk(data, 1))...); whole != split {
			t.Fatalf("whole %q, byte by byte %q", whole, split)
		}
	})
}

func TestTextLostToAStringIsCounted(t *testing.T) {
	for input, want := range map[string]Faults{
		"\x1b]0;title error: \x1b[31mfailed":     {Unended: 1},
		"\x1b]0;title\none\ntwo\a":               {Swallowed: 2},
		"\x1b]0;title\x1b\\\x1b[m":               {},
		"\x1b]52;c;aG\nk=\a":                     {},
		"\x1b]1337;File=:aG\nk=\a":               {},
		"\x1bPq#0~\n~\x1b\\":                     {},
		"\x1bPtmux;\x1b\x1b]0;t\x1b\x1b\\\x1b\\": {},
	} {
		for _, parser := range []Parser{{}, {MaxString: 99}} {
			parser.Parse([]byte(input), new(log))
			if parser.Faults != want {
				t.Errorf("%q: got %+v, want %+v", input, parser.Faults, want)
			}
		}
	}
}

func TestStringThatNeverEndsGivesItsLinesBack(t *testing.T) {
	for _, count := range []int{3, maxHeld / 4} {
		var parser Parser
		got := new(log)
		parser.Parse([]byte("a\x1b^lost"+strings.Repeat("\nline", count)), got)
		parser.ReleaseLines(got)
		if got.String() != "a"+strings.Repeat("<0a>line", count) || parser.Faults != (Faults{Unended: 1}) || parser.Pending() {
			t.Errorf("%d lines: got %.40q, %d bytes, %+v", count, got, got.Len(), parser.Faults)
		}
	}
}
