package term

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

const (
	maxTitle  = 4096 // bytes; a longer title is cut
	maxLink   = 2083 // bytes, as in VTE; a longer address makes no link
	maxTitles = 10   // the depth of xterm's title stack
)

func (t *Terminal) osc(payload []byte) {
	number, text, _ := bytes.Cut(payload, []byte(";"))
	code, _ := strconv.Atoi(string(number)) // it is used only where it is a number
	switch string(number) {
	case "0", "2":
		t.setTitle(string(printable(text[:min(len(text), maxTitle)])))
	case "4":
		t.setPalette(strings.Split(string(text), ";"))
	case "104":
		t.resetPalette(string(text))
	case "10", "11", "12":
		t.setDynamicColors(code, strings.Split(string(text), ";"))
	case "110", "111", "112":
		t.resetDynamicColor(code - oscReset)
	case "8":
		t.setLink(text)
	case "52":
		t.setClipboard(text)
	case "133":
		t.shellMark(string(text))
	case "7501":
		t.programStatus(string(text))
	}
}

// setLink is OSC 8, whose text is "parameters;address". An empty address ends the link.
func (t *Terminal) setLink(text []byte) {
	_, address, _ := bytes.Cut(text, []byte(";"))
	t.pen.link = 0
	if len(address) <= maxLink {
		t.compactPool()
		t.pen.link = t.pool.intern(printable(address))
	}
}

// setClipboard is OSC 52, whose text is "selection;base64". A query is not base64, and is ignored.
func (t *Terminal) setClipboard(text []byte) {
	_, encoded, _ := bytes.Cut(text, []byte(";"))
	if copied, err := base64.StdEncoding.AppendDecode(nil, encoded); err == nil {
		t.clipboard = string(copied)
	}
}

func (t *Terminal) setTitle(title string) {
	t.title = title
	if t.opts.Titled != nil {
		t.opts.Titled(title)
	}
}

// printable drops invalid UTF-8 and C1 controls, so that text is safe to write back in an OSC.
func printable(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

// windowOp handles XTWINOPS.
func (t *Terminal) windowOp(seq *escape.Sequence) {
	const resize, pushTitle, popTitle = 8, 22, 23
	titleToo := seq.Param(1) != 1 // 1 is the icon's name alone
	switch op := seq.Param(0); {
	case op == resize && t.opts.SizeRequested != nil:
		t.opts.SizeRequested(screen.Size{Rows: seq.Param(1), Cols: seq.Param(2)})
	case op == pushTitle && titleToo:
		t.titles = append(t.titles, t.title)
		if len(t.titles) > maxTitles {
			t.titles = t.titles[1:]
		}
	case op == popTitle && titleToo && len(t.titles) > 0:
		last := len(t.titles) - 1
		t.setTitle(t.titles[last])
		t.titles = t.titles[:last]
	default:
		t.sizeQuery(op)
	}
}
