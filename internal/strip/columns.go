package strip

import (
	"slices"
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
		if width == 0 && c.at > 0 { // a combining mark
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

// overlay writes top over the start of the line, and takes its cursor.
func (c *columns) overlay(top *columns) {
	c.split(len(top.cells))
	for x, cell := range top.cells {
		c.set(x, cell)
	}
	c.at = top.at
}

// insert puts n spaces at the cursor.
func (c *columns) insert(n int) {
	n = min(n, screen.MaxCols)
	c.split(c.at)
	c.cells = slices.Insert(c.cells, c.at, slices.Repeat([]string{" "}, n)...)
	c.bytes += n
}

// remove takes out n columns at the cursor.
func (c *columns) remove(n int) {
	end := min(c.at+n, len(c.cells))
	c.blank(c.at, end)
	c.cells = slices.Delete(c.cells, c.at, end)
	c.bytes -= end - c.at
}

// blank turns the columns in a range into spaces.
func (c *columns) blank(from, to int) {
	c.split(from)
	c.split(to)
	for x := from; x < min(to, len(c.cells)); x++ {
		c.set(x, " ")
	}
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
