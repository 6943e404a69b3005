package render

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A Crop is a rectangle of cells. Its rows count from the first line of the document.
type Crop struct{ Row, Col, Rows, Cols int }

// UnmarshalText reads ROW,COL,ROWS,COLS.
func (c *Crop) UnmarshalText(text []byte) error {
	malformed := errors.New("expected ROW,COL,ROWS,COLS: a position from 0 and a size from 1, such as 0,0,24,80")
	parts, numbers := strings.Split(string(text), ","), []*int{&c.Row, &c.Col, &c.Rows, &c.Cols}
	if len(parts) != len(numbers) {
		return malformed
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(strings.TrimSpace(part), 10, 31)
		if err != nil {
			return malformed
		}
		*numbers[i] = int(n)
	}
	if c.Rows == 0 || c.Cols == 0 {
		return malformed
	}
	return nil
}

// A cropper passes on a part of a document.
type cropper struct {
	next   Encoder
	crop   Crop
	row    int // of the next line
	widest int
}

// cut returns the part of the next line that is inside, if its row is.
func (c *cropper) cut(line screen.Line) (part screen.Line, inside bool) {
	row := c.row - c.crop.Row
	c.row++
	if row < 0 || row >= c.crop.Rows {
		return part, false
	}
	width := line.Width()
	c.widest = max(c.widest, width)
	if c.crop.Col == 0 && width <= c.crop.Cols { // a whole row may go on in the next
		return line, true
	}
	return line.Columns(c.crop.Col, c.crop.Col+c.crop.Cols), true
}

func (c *cropper) Line(line screen.Line) {
	if part, inside := c.cut(line); inside {
		c.next.Line(part)
	}
}

func (c *cropper) Finish(s screen.Screen) error {
	rowsCut := max(c.crop.Row-c.row, 0) // from the top of the screen
	var lines []screen.Line
	for _, line := range s.Lines {
		if part, inside := c.cut(line); inside {
			lines = append(lines, part)
		}
	}
	cols := max(s.Cols, c.widest)
	if c.crop.Row >= c.row || c.crop.Col >= cols {
		return fmt.Errorf("--crop starts at %d,%d, outside the %d rows and %d columns that there are", c.crop.Row, c.crop.Col, c.row, cols)
	}
	s.Lines, s.Size = lines, screen.Size{Rows: len(lines), Cols: min(c.crop.Cols, cols-c.crop.Col)}
	at := screen.Cursor{Row: s.Cursor.Row - rowsCut, Col: s.Cursor.Col - c.crop.Col, Visible: s.Cursor.Visible}
	s.Cursor = at
	if at.Row < 0 || at.Row >= s.Rows || at.Col < 0 || at.Col >= s.Cols {
		s.Cursor = screen.Cursor{}
	}
	return c.next.Finish(s)
}
