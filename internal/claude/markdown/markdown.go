// Package markdown undoes what Claude Code did to a message when it drew it, as
// far as the styles show that.
//
// Start at [Compose]. It finds the fenced code (code.go) and the tables
// (table.go), and takes all else a line at a time: headings and quotes
// (line.go), list markers (list.go), and emphasis, code and links (inline.go).
package markdown

import (
	"bytes"
	"strings"

	"terminal-capture/internal/claude/release"
	"terminal-capture/internal/claude/row"
)

// A Text is a message as Markdown.
type Text struct {
	Source string
	// Settled is the number of bytes at its start that more lines will not change.
	Settled int
}

// A Display is how the lines were drawn.
type Display struct {
	release.Facts
	// Styled means that the lines have kept their styles.
	Styled bool
	// ManyColours means that the theme has more than 16 colours, so that those 16 can only be syntax.
	ManyColours bool
}

// A composer writes the lines of an answer as Markdown.
type composer struct {
	Display
	lines   []row.Row
	out     []byte
	settled int  // as in Text
	frozen  bool // nothing more will settle
	list    list
}

// Compose returns the Markdown of lines that have been unwrapped.
func Compose(lines []row.Row, display Display) Text {
	c := composer{Display: display, lines: row.TrimBlank(lines)}
	inCode := c.findCode()
	for i := 0; i < len(c.lines); {
		i += c.writeNext(i, inCode)
	}
	source := strings.TrimRight(string(c.out), "\n")
	return Text{Source: source, Settled: min(c.settled, len(source))}
}

// writeNext writes the fence, the table or the single line that starts at line
// i, and returns how many lines it took.
func (c *composer) writeNext(i int, inCode []bool) int {
	if inCode[i] {
		end := i + 1
		for end < len(c.lines) && inCode[end] && !c.isLabel(end) {
			end++
		}
		c.writeFence(i, end)
		return end - i
	}
	if t, height := readTable(c.lines[i:]); height > 0 {
		c.separate()
		c.writeTable(t)
		if i+height < len(c.lines) {
			c.separate()
		}
		return height
	}
	c.writeLine(i)
	return 1
}

func (c *composer) write(line string) {
	c.out = append(c.out, line...)
	c.out = append(c.out, '\n')
}

// separate ensures a blank line after any text. Some releases do not draw one.
func (c *composer) separate() {
	if len(c.out) > 1 && !c.endsWithBlankLine() {
		c.write("")
	}
}

func (c *composer) endsWithBlankLine() bool { return bytes.HasSuffix(c.out, []byte("\n\n")) }

// lineAt returns line i, or a blank one if there is none.
func (c *composer) lineAt(i int) row.Row {
	if i < 0 || i >= len(c.lines) {
		return row.Row{}
	}
	return c.lines[i]
}
