package layout

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// maxString is the longest link or clipboard that is read.
const maxString = 4 << 20

// An input is one of vtrender's records, in text or ansi format. It is
// the escape parser's handler while it is being decoded.
type input struct {
	rows      []row.Row
	styled    bool
	clipboard string
	raw       bool // it has sequences that vtrender never writes

	line  row.Builder  // the row that is being decoded
	style screen.Style // of the next text
}

func decode(record []byte) *input {
	in := new(input)
	parser := escape.Parser{MaxString: maxString}
	parser.Parse(record, in)
	in.Control('\n') // ends the last row
	in.rows = row.TrimBlank(in.rows)
	return in
}

func (in *input) Text(run []byte) { in.line.Add(strings.ToValidUTF8(string(run), "\ufffd"), in.style) }

func (in *input) Control(b byte) {
	switch b {
	case '\n':
		in.rows = append(in.rows, in.line.Take())
	case '\t':
		in.line.Add("\t", in.style)
	}
}

func (in *input) Escape(seq *escape.Sequence) {
	if seq.Final != '\\' { // vtrender writes only ST, to end an OSC
		in.raw = true
	}
}

func (in *input) CSI(seq *escape.Sequence) {
	if seq.Final != 'm' || seq.Private != 0 { // vtrender writes only SGR
		in.raw = true
	}
	in.style = term.ApplySGR(in.style, seq)
	in.styled = true
}

// ControlString reads links (OSC 8) and the clipboard (OSC 52).
func (in *input) ControlString(_ byte, payload []byte) {
	fields := bytes.SplitN(payload, []byte(";"), 3)
	if len(fields) < 3 {
		return
	}
	switch string(fields[0]) {
	case "8":
		in.style.Link = string(fields[2])
	case "52":
		if copied, err := base64.StdEncoding.AppendDecode(nil, fields[2]); err == nil {
			in.clipboard = withoutControls(copied)
		}
	}
}

// withoutControls removes escape sequences, and all controls but newline and tab.
func withoutControls(copied []byte) string {
	var text textOnly
	parser := escape.Parser{MaxString: maxString}
	parser.Parse(copied, &text)
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text.String())
}

// A textOnly keeps what is outside escape sequences.
type textOnly struct{ strings.Builder }

func (t *textOnly) Text(run []byte)            { t.Write(run) }
func (t *textOnly) Control(b byte)             { t.WriteByte(b) }
func (t *textOnly) Escape(*escape.Sequence)    {}
func (t *textOnly) CSI(*escape.Sequence)       {}
func (t *textOnly) ControlString(byte, []byte) {}
