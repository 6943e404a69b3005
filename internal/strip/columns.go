package strip

import (
	"strings"

	"terminal-capture/internal/vt/screen"
)

// columns is a line in which the cursor has moved back.
type columns struct {
	cells []string // the right half of a wide character is ""
	at    int      // the cursor
	bytes int      // in cells
}

// write puts text at the cursor, over what is there.
func (c *columns) write(text string) {
	for cluster, width := range screen.Clusters(text) {
		if width == 0 && c.at > 0 {
			c.set(c.at-1, c.cells[c.at-1]+cluster)
			continue
		}
		width = max(width, 1)
		c.split(c.at)
		c.split(c.at + width)
		c.set(c.at, strings.Clone(cluster)) // so that it does not keep all of text alive
		if width == 2 {
			c.set(c.at+1, "")
		}
		c.at += width
	}
}

func (c *columns) set(x int, text string) {
	if x == len(c.cells) {
		c.cells = append(c.cells, "")
	}
	c.bytes += len(text) - len(c.cells[x])
	c.cells[x] = text
}

// split blanks the wide character that lies across the left edge of column x.
func (c *columns) split(x int) {
	if x < len(c.cells) && c.cells[x] == "" {
		c.set(x-1, " ")
		c.set(x, " ")
	}
}

// truncate erases from the cursor on.
func (c *columns) truncate() {
	c.split(c.at)
	for _, cell := range c.cells[c.at:] {
		c.bytes -= len(cell)
	}
	c.cells = c.cells[:c.at]
}

// appendTo leaves out the spaces after the cursor, with which text was rubbed out.
func (c *columns) appendTo(out []byte) []byte {
	end := len(c.cells)
	for end > c.at && c.cells[end-1] == " " {
		end--
	}
	for _, cell := range c.cells[:end] {
		out = append(out, cell...)
	}
	return out
}
