package render

import (
	"fmt"

	"terminal-capture/internal/vt/screen"
)

// A selection passes on the cells that a selector picks, as a line for each row that has any.
type selection struct {
	next  Encoder
	where screen.Selector
}

func (s *selection) Line(line screen.Line) {
	if part, _ := s.where.Select(line, screen.AboveScreen); part.Text != "" {
		s.next.Line(part)
	}
}

func (s *selection) Finish(shown screen.Screen) error {
	if err := s.where.Check(shown.Size); err != nil {
		return fmt.Errorf("--where: %w", err)
	}
	s.where = s.where.On(shown.Size)
	var lines []screen.Line
	for row, line := range shown.Lines {
		if part, _ := s.where.Select(line, row); part.Text != "" {
			lines = append(lines, part)
		}
	}
	if lines == nil { // a screen has at least one row
		lines = []screen.Line{{}}
	}
	shown.Lines = lines
	shown.Rows = len(lines)
	shown.Cursor = screen.Cursor{}
	return s.next.Finish(shown)
}
