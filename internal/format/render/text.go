package render

import (
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A textEncoder counts white space, and writes it only when text follows.
type textEncoder struct {
	ends   lineEnds
	join   bool
	spaces int
}

func (e *textEncoder) Line(line screen.Line) {
	text := line.Trimmed()
	if text != "" {
		w := e.ends.beforeText()
		repeat(w, " ", &e.spaces)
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
	for _, line := range screen.TrimBlank(s.Lines) {
		text.WriteString(line.Trimmed())
		text.WriteByte('\n')
	}
	return text.String()
}
