package markdown

import (
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

const (
	ruleGlyph   = "─"
	tableTop    = "┌"
	columnTop   = "┬"
	tableJoin   = "├"
	tableBottom = "└"
	tableSide   = "│"
)

// A table is what is inside the borders of this:
//
//	┌──────────┬──────┬────────────────┐
//	│ Language │ Year │     Notes      │
//	├──────────┼──────┼────────────────┤
//	│ Go       │ 2009 │ Has goroutines │
//	└──────────┴──────┴────────────────┘
type table struct {
	header record
	body   []record
}

// A record is a row of a table, which may take several rows of the screen.
type record []cell

// A cell has its part of each of those rows, with the padding.
type cell []row.Row

// mayBeTable reports whether the line can be a part of a table that is not whole yet:
//
//	| Language | Year |
func mayBeTable(r row.Row) bool {
	first, _ := utf8.DecodeRuneInString(r.Trim().Text)
	return strings.ContainsRune("|"+tableTop+tableJoin+tableBottom+tableSide, first)
}

// readTable reads the table that lines start with. Its height is 0 if they start with no whole one.
func readTable(lines []row.Row) (t table, height int) {
	top := lines[0]
	if !strings.HasPrefix(top.Text, tableTop+ruleGlyph) {
		return table{}, 0
	}
	columns := strings.Count(top.Text, columnTop) + 1
	var records []record
	current := make(record, columns)
	for i := 1; i < len(lines); i++ {
		r := lines[i]
		if parts := cutAtSides(r, top); len(parts) == columns {
			for column, part := range parts {
				current[column] = append(current[column], part)
			}
			continue
		}
		records = append(records, current)
		if strings.HasPrefix(r.Text, tableBottom) && len(records) > 1 {
			return table{header: records[0], body: records[1:]}, i + 1
		}
		if !strings.HasPrefix(r.Text, tableJoin) {
			break
		}
		current = make(record, columns)
	}
	return table{}, 0
}

// cutAtSides cuts a row at the sides that stand under the corners of the top
// border. It returns nil if anything else stands there.
func cutAtSides(r, top row.Row) []row.Row {
	var parts []row.Row
	border := []rune(top.Text)
	offset := 0 // of the character, in the text
	start := -1 // of the part, once a side has been passed
	for char := range r.Cells() {
		isUnderCorner := char.Col < len(border) && string(border[char.Col]) != ruleGlyph
		if isUnderCorner {
			if char.Text != tableSide {
				return nil
			}
			if start >= 0 {
				parts = append(parts, r.Part(start, offset))
			}
			start = offset + len(char.Text)
		}
		offset += len(char.Text)
	}
	return parts
}

// writeTable writes a pipe table.
func (c *composer) writeTable(t table) {
	c.writeRecord(t.header)
	delimiters := "|"
	for column := range t.header {
		delimiters += t.alignment(column) + "|"
	}
	c.write(delimiters)
	for _, r := range t.body {
		c.writeRecord(r)
	}
}

func (c *composer) writeRecord(r record) {
	line := "|"
	for _, cell := range r {
		if text := c.inline(cell.unwrapped(), 0); text != "" {
			line += " " + strings.ReplaceAll(text, "|", `\|`)
		}
		line += " |"
	}
	c.write(line)
}

// unwrapped returns the text of a cell on one line.
func (c cell) unwrapped() row.Row {
	var line row.Builder
	for i, r := range c {
		if i > 0 && !isBrokenWord(c[i-1], r) {
			line.Add(" ", screen.Style{})
		}
		line.AddRow(r.Trim())
	}
	return line.Take().Trim()
}

// isBrokenWord reports whether a cell's text goes on in mid-word from one row to
// the next. An address that fills its row does, and so does a script without spaces.
func isBrokenWord(above, next row.Row) bool {
	if next.Trim().Blank() {
		return false
	}
	text := above.Trim().Text
	fillsCell := len(above.Text)-len(text) <= 2 // a space at each side
	isAddress := !strings.Contains(text, " ") && strings.Contains(text, "/")
	isBrokenAddress := fillsCell && isAddress
	return isBrokenAddress || row.EndsUnspaced(text)
}

// alignment returns a column's delimiter, by the padding of its cells. The
// header does not tell, because it is always centred.
func (t table) alignment(column int) string {
	delimiter := "---"
	for _, record := range t.body {
		for _, r := range record[column] {
			if r.Trim().Blank() || r.Indent() <= 1 {
				continue
			}
			if strings.HasSuffix(r.Text, "  ") {
				return ":---:"
			}
			delimiter = "---:"
		}
	}
	return delimiter
}
