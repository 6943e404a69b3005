package render

import (
	"encoding/base64"
	"strconv"

	"terminal-capture/internal/vt/screen"
)

// An ansiEncoder writes text with SGR. A wrapped row gets no newline, so it
// wraps again on a terminal of the same width.
type ansiEncoder struct {
	ends      lineEnds
	clipboard bool
}

func (e *ansiEncoder) Line(line screen.Line) {
	if line.Text != "" {
		w := e.ends.beforeText()
		w.Write(appendStyled(w.AvailableBuffer(), line, false))
	}
	if !line.Wrapped {
		e.ends.endLine()
	}
}

func (e *ansiEncoder) Finish(s screen.Screen) error {
	for _, line := range s.Lines {
		e.Line(line)
	}
	if e.clipboard {
		e.ends.w.Write(appendClipboard(nil, s.Clipboard))
	}
	e.ends.close()
	return nil
}

func appendClipboard(out []byte, text string) []byte {
	if text == "" {
		return out
	}
	out = append(out, "\x1b]52;c;"...)
	out = base64.StdEncoding.AppendEncode(out, []byte(text))
	return append(out, '\a')
}

// appendStyled appends a line, starting and ending in the plain style. With
// exact, it also keeps apart the characters that would join as they are printed.
func appendStyled(out []byte, line screen.Line, exact bool) []byte {
	if line.Runs == nil {
		return append(out, line.Text...)
	}
	var current screen.Style
	previous := ""
	for text, style := range line.Styled() {
		if exact && screen.WouldJoin(previous, text) {
			out = append(out, separator...)
		}
		// With more statements the loop's body is not inlined, which costs 4% more instructions.
		out = append(appendStyleChange(out, current, style), text...)
		current, previous = style, text
	}
	return appendStyleChange(out, current, screen.Style{})
}

// attrCodes has the SGR parameter for each bit of screen.Attrs, from Bold to Strike.
const attrCodes = "12345789"

// The SGR parameters for black, from which those for the other colours count.
const (
	foregroundBase = 30
	backgroundBase = 40
)

// appendStyleChange appends OSC 8 if the link changes, and SGR if anything else does.
func appendStyleChange(out []byte, from, to screen.Style) []byte {
	if from.Link != to.Link {
		out = append(out, "\x1b]8;;"...)
		out = append(out, to.Link...)
		out = append(out, "\x1b\\"...)
	}
	if from.Attrs == to.Attrs && from.FG == to.FG && from.BG == to.BG {
		return out
	}
	out = append(out, "\x1b["...)
	if from.Attrs != 0 || from.FG != 0 || from.BG != 0 {
		out = append(out, "0;"...)
	}
	for bit, code := range []byte(attrCodes) {
		if to.Has(1 << bit) {
			out = append(out, code, ';')
		}
	}
	out = appendColor(out, to.FG, foregroundBase)
	out = appendColor(out, to.BG, backgroundBase)
	out[len(out)-1] = 'm' // in place of the last semicolon
	return out
}

// appendColor appends the SGR parameters for a colour, or none for the default one.
func appendColor(out []byte, c screen.Color, base int) []byte {
	if c == 0 {
		return out
	}
	n, indexed := c.Index()
	switch {
	case !indexed:
		r, g, b := c.Channels()
		return appendParams(out, base+8, 2, int(r), int(g), int(b))
	case n < 8:
		return appendParams(out, base+int(n))
	case n < 16:
		return appendParams(out, base+60+int(n)-8)
	default:
		return appendParams(out, base+8, 5, int(n))
	}
}

// appendParams appends each number with a semicolon after it.
func appendParams(out []byte, params ...int) []byte {
	for _, param := range params {
		out = strconv.AppendInt(out, int64(param), 10)
		out = append(out, ';')
	}
	return out
}
