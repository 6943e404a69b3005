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
	parts := strings.Split(string(text), ",")
	numbers := []*int{&c.Row, &c.Col, &c.Rows, &c.Cols}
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
	widest int // of the lines in the crop's rows; a log may be wider than the screen
}

// cut returns the part of the next line that is inside, if its row is.
func (c *cropper) cut(line screen.Line) (part screen.Line, inside bool) {
	row := c.row - c.crop.Row
	c.row++
	if row < 0 || row >= c.crop.Rows {
		return screen.Line{}, false
	}
	width := line.Width()
	c.widest = max(c.widest, width)
	if c.crop.Col == 0 && width <= c.crop.Cols { // nothing is cut, so it stays wrapped if it was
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
		return fmt.Errorf("--crop starts at %d,%d, outside the screen of %d rows and %d columns",
			c.crop.Row, c.crop.Col, c.row, cols)
	}
	s.Lines = lines
	s.Size = screen.Size{Rows: len(lines), Cols: min(c.crop.Cols, cols-c.crop.Col)}
	s.Cursor.Row -= rowsCut
	s.Cursor.Col -= c.crop.Col
	rowInside := 0 <= s.Cursor.Row && s.Cursor.Row < s.Rows
	colInside := 0 <= s.Cursor.Col && s.Cursor.Col < s.Cols
	if !rowInside || !colInside {
		s.Cursor = screen.Cursor{}
	}
	return c.next.Finish(s)
}
