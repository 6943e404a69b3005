package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

const (
	ruleGlyph   = "─"
	tableTop    = "┌"
	tableJoin   = "├"
	tableBottom = "└"
	tableSide   = "│"
)

// mayBeTable reports whether the line can be a part of a table that is not whole yet:
//
//	| Language | Year |
func mayBeTable(r row.Row) bool {
	first, _ := utf8.DecodeRuneInString(r.Trim().Text)
	return strings.ContainsRune("|"+tableTop+tableJoin+tableBottom+tableSide, first)
}

// table writes the boxed table that lines start with as a pipe table, and
// returns how many lines that took. It takes none unless they are such a table.
func (c *composer) table(lines []row.Row) int {
	if !strings.HasPrefix(lines[0].Text, tableTop+ruleGlyph) {
		return 0
	}
	columns := strings.Count(lines[0].Text, "┬") + 1
	var records [][][]row.Row // of each record, the rows of each cell
	record := make([][]row.Row, columns)
	for n, r := range lines[1:] {
		if cells := cellsOf(r, lines[0]); cells != nil {
			for i := range record {
				record[i] = append(record[i], cells[i])
			}
			continue
		}
		records, record = append(records, record), make([][]row.Row, columns)
		if strings.HasPrefix(r.Text, tableBottom) && len(records) > 1 {
			c.writeTable(records)
			if n+2 < len(lines) {
				c.separate()
			}
			return n + 2
		} else if !strings.HasPrefix(r.Text, tableJoin) {
			break
		}
	}
	return 0
}

// cellsOf cuts a row at the sides that stand under the corners of the top border.
func cellsOf(r, top row.Row) (cells []row.Row) {
	border, offset, start := []rune(top.Text), 0, -1
	for cell := range r.Cells() {
		if cell.Col < len(border) && string(border[cell.Col]) != ruleGlyph {
			if cell.Text != tableSide {
				return nil
			}
			if start >= 0 {
				cells = append(cells, r.Part(start, offset))
			}
			start = offset + len(cell.Text)
		}
		offset += len(cell.Text)
	}
	if len(cells) != strings.Count(top.Text, "┬")+1 {
		return nil
	}
	return cells
}

func (c *composer) writeTable(records [][][]row.Row) {
	c.separate()
	for n, record := range records {
		line, rule := "|", "|"
		for i, rows := range record {
			var cell row.Builder
			for j, r := range rows {
				if j > 0 && !isBrokenWord(rows[j-1], r) {
					cell.Add(" ", screen.Style{})
				}
				cell.AddRow(r.Trim())
			}
			if text := c.inline(cell.Take().Trim(), 0); text != "" {
				line += " " + strings.ReplaceAll(text, "|", `\|`)
			}
			line += " |"
			if n == 0 {
				rule += alignment(records[1:], i) + "|"
			}
		}
		c.write(line)
		if n == 0 {
			c.write(rule)
		}
	}
}

// isBrokenWord reports whether a cell's row is filled by a part of an address or of a text without spaces.
func isBrokenWord(above, next row.Row) bool {
	text := above.Trim().Text
	fillsCell := len(above.Text)-len(text) <= 2
	isAddress := !strings.Contains(text, " ") && strings.Contains(text, "/")
	return !next.Trim().Blank() && (row.EndsUnspaced(text) || fillsCell && isAddress)
}

// alignment tells a column's from the padding of its cells. The header is always centred.
func alignment(records [][][]row.Row, column int) string {
	var padded []row.Row
	for _, record := range records {
		padded = append(padded, record[column]...)
	}
	padded = slices.DeleteFunc(padded, func(r row.Row) bool { return r.Trim().Blank() || r.Indent() <= 1 })
	switch {
	case len(padded) == 0:
		return "---"
	case slices.ContainsFunc(padded, func(r row.Row) bool { return strings.HasSuffix(r.Text, "  ") }):
		return ":---:"
	}
	return "---:"
}
