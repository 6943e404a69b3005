package render

import (
	"bufio"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A textEncoder writes plain text, without spaces at the end of a line or blank lines at the end.
type textEncoder struct {
	ends   lineEnds
	join   bool
	spaces int // at the end of a wrapped row, held back until text follows
}

func (e *textEncoder) Line(line screen.Line) {
	text := line.Trimmed()
	if text != "" {
		w := e.ends.beforeText()
		repeat(w, " ", e.spaces)
		e.spaces = 0
		w.WriteString(text)
	}
	if e.join && line.Wrapped {
		e.spaces += len(line.Text) - len(text)
	} else {
		e.ends.endLine()
		e.spaces = 0
	}
}

func (e *textEncoder) Finish(s screen.Screen) error {
	for _, line := range s.Lines {
		e.Line(line)
	}
	e.ends.close()
	return nil
}

// Text returns the visible grid in the text format.
func Text(s screen.Screen) string {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	encoder := textEncoder{ends: lineEnds{w: out}}
	_ = encoder.Finish(s) // neither this nor a strings.Builder fails
	out.Flush()
	return text.String()
}
