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
	out = base64.StdEncoding.AppendEncode(append(out, "\x1b]52;c;"...), []byte(text))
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
		out = append(appendStyleChange(out, current, style), text...)
		current, previous = style, text
	}
	return appendStyleChange(out, current, screen.Style{})
}

func appendStyleChange(out []byte, from, to screen.Style) []byte {
	if from.Link != to.Link {
		out = append(append(append(out, "\x1b]8;;"...), to.Link...), "\x1b\\"...)
	}
	if from.Link = to.Link; from == to {
		return out
	}
	out = append(out, "\x1b["...)
	if from.Attrs != 0 || from.FG != 0 || from.BG != 0 {
		out = append(out, "0;"...)
	}
	for i, code := range []byte("12345789") {
		if to.Has(1 << i) {
			out = append(out, code, ';')
		}
	}
	out = appendColor(appendColor(out, to.FG, 30), to.BG, 40)
	out[len(out)-1] = 'm'
	return out
}

// appendColor appends the SGR parameters for a colour; base is 30 or 40.
func appendColor(out []byte, c screen.Color, base int) []byte {
	add := func(params ...int) []byte {
		for _, param := range params {
			out = append(strconv.AppendInt(out, int64(param), 10), ';')
		}
		return out
	}
	switch n, indexed := c.Index(); {
	case c == 0:
		return out
	case indexed && n < 8:
		return add(base + int(n))
	case indexed && n < 16:
		return add(base + 60 + int(n) - 8)
	case indexed:
		return add(base+8, 5, int(n))
	}
	r, g, b := c.Channels()
	return add(base+8, 2, int(r), int(g), int(b))
}
