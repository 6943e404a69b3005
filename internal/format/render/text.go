package render

import (
	"bufio"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A textEncoder counts white space, and writes it only when text follows.
type textEncoder struct {
	w                *bufio.Writer
	join             bool
	newlines, spaces int
	started          bool
}

func (e *textEncoder) Line(line screen.Line) {
	text := line.Trimmed()
	if text != "" {
		repeat(e.w, "\n", &e.newlines)
		repeat(e.w, " ", &e.spaces)
		e.w.WriteString(text)
		e.started = true
	}
	if e.join && line.Wrapped {
		e.spaces += len(line.Text) - len(text)
	} else {
		e.newlines, e.spaces = e.newlines+1, 0
	}
}

func (e *textEncoder) Finish(s screen.Screen) error {
	for _, line := range s.Lines {
		e.Line(line)
	}
	if e.started {
		e.w.WriteByte('\n')
	}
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
