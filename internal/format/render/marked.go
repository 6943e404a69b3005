package render

import (
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/vt/screen"
)

const (
	markOpen  = "«"
	markClose = "»"
)

var doubleMarks = strings.NewReplacer(markOpen, markOpen+markOpen, markClose, markClose+markClose)

// A markedEncoder writes the text with each run of styled cells in marks: «bold,fg=1|text».
// It is the text format of lines that have their marks in them.
type markedEncoder struct{ text textEncoder }

func (e *markedEncoder) Line(line screen.Line) {
	e.text.Line(screen.Line{Text: withMarks(line), Wrapped: line.Wrapped})
}

func (e *markedEncoder) Finish(s screen.Screen) error {
	for _, line := range s.Lines {
		e.Line(line)
	}
	e.text.ends.close()
	return nil
}

func withMarks(line screen.Line) string {
	if line.Runs == nil {
		return doubleMarks.Replace(line.Text)
	}
	var runs screen.Builder
	for cell := range line.Cells() {
		runs.Add(cell.Text, cell.Style.Marked(cell.Text))
	}
	var marked strings.Builder
	for text, style := range runs.Line().Styled() {
		text = doubleMarks.Replace(text)
		if name := style.Name(); name != "" {
			text = markOpen + name + "|" + text + markClose
		}
		marked.WriteString(text)
	}
	return marked.String()
}

// ParseMarked reads one line of the marked format.
func ParseMarked(text string) (screen.Line, error) {
	var line screen.Builder
	var style screen.Style
	for {
		at := strings.IndexAny(text, markOpen+markClose)
		if at < 0 {
			break
		}
		mark := text[at : at+len(markOpen)]
		rest, isDoubled := strings.CutPrefix(text[at+len(mark):], mark)
		if at > 0 {
			line.Add(text[:at], style)
		}
		isInRun := style != screen.Style{}
		switch {
		case isDoubled:
			line.Add(mark, style)
		case mark == markClose && isInRun:
			style = screen.Style{}
		case mark == markOpen && !isInRun:
			name, after, _ := strings.Cut(rest, "|")
			var err error
			if style, err = screen.ParseStyle(name); err != nil {
				return screen.Line{}, err
			}
			rest = after
		default:
			return screen.Line{}, fmt.Errorf("a %s is unmatched; write it twice if it is part of the text", mark)
		}
		text = rest
	}
	if style != (screen.Style{}) {
		return screen.Line{}, errors.New("a " + markOpen + " is not closed")
	}
	if text != "" {
		line.Add(text, style)
	}
	return line.Line(), nil
}
