package claude

import (
	"bytes"
	"encoding/base64"
	"strings"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// maxString is the longest link or clipboard that is read.
const maxString = 4 << 20

// An input is one of vtrender's records, in text or ansi format.
type input struct {
	rows      []row
	styled    bool
	clipboard string
	raw       bool // it has sequences that vtrender never writes

	line  rowBuilder
	style screen.Style
}

func decode(record []byte) *input {
	in, parser := new(input), escape.Parser{MaxString: maxString}
	parser.Parse(record, in)
	in.Control('\n')
	in.rows = trimBlank(in.rows)
	return in
}

func (in *input) Text(run []byte) { in.line.add(strings.ToValidUTF8(string(run), "\ufffd"), in.style) }

func (in *input) Control(b byte) {
	switch b {
	case '\n':
		in.rows = append(in.rows, in.line.take())
	case '\t':
		in.line.add("\t", in.style)
	}
}

func (in *input) Escape(seq *escape.Sequence) { in.raw = in.raw || seq.Final != '\\' }

func (in *input) CSI(seq *escape.Sequence) {
	in.raw = in.raw || seq.Final != 'm' || seq.Private != 0
	in.style, in.styled = term.ApplySGR(in.style, seq), true
}

func (in *input) ControlString(_ byte, payload []byte) {
	switch fields := bytes.SplitN(payload, []byte(";"), 3); {
	case len(fields) < 3:
	case string(fields[0]) == "8":
		in.style.Link = string(fields[2])
	case string(fields[0]) == "52":
		if copied, err := base64.StdEncoding.AppendDecode(nil, fields[2]); err == nil {
			in.clipboard = string(copied)
		}
	}
}
