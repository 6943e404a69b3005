package match

import (
	"strings"

	"terminal-capture/internal/vt/screen"
)

// Where returns the pattern restricted to the cells that a selector picks. Each row is reduced by screen.Selector.Select.
func (p Pattern) Where(selector screen.Selector) Pattern {
	p.where = &selector
	return p
}

// Selector returns the selector that Where has set, if any.
func (p Pattern) Selector() (selector screen.Selector, hasOne bool) {
	if p.where == nil {
		return selector, false
	}
	return *p.where, true
}

// selected returns the page with only the cells that the selector picks.
func (p Page) selected(selector screen.Selector) Page {
	lines := make([]line, len(p.lines))
	row := p.topRow
	for i, l := range p.lines {
		if i < p.top {
			lines[i] = l.selected(selector, screen.AboveScreen-l.rowCount())
			continue
		}
		lines[i] = l.selected(selector, row)
		row += l.rowCount()
	}
	p.lines = lines
	p.cursorGap = notAtEnd
	return p
}

// selected returns the line with only the cells that the selector picks. The line starts in firstRow.
func (l line) selected(selector screen.Selector, firstRow int) line {
	picked := line{cells: new(cells), writtenFrom: untouched, continues: l.continues}
	var text strings.Builder
	gap := 0 // the columns since the last selected character, once there has been one
	for i, row := range l.rows() {
		part, col := selector.Select(row.Line, max(firstRow+i, screen.AboveScreen))
		if text.Len() == 0 {
			picked.cells.indent = col
		} else if part.Text != "" {
			text.WriteString(strings.Repeat(" ", gap))
			part = indented(part, col)
			col = 0
			gap = 0
		}
		if part.Text != "" && l.isWrittenBefore(row.start+offsetOf(row.Line, col+part.Width())) {
			picked.writtenFrom = min(picked.writtenFrom, int32(text.Len()))
		}
		picked.cells.add(part, text.Len())
		text.WriteString(part.Text)
		if text.Len() > 0 {
			gap += row.Width() - part.Width()
			if part.Text != "" {
				gap -= col
			}
		}
	}
	picked.text = text.String()
	return picked
}

func indented(row screen.Line, cols int) screen.Line {
	var built screen.Builder
	built.Add(strings.Repeat(" ", cols), screen.Style{})
	for text, style := range row.Styled() {
		built.Add(text, style)
	}
	return built.Line()
}

// A lineRow is one row of a line. start is the row's offset in the line's text.
type lineRow struct {
	screen.Line
	start int
}

func (l line) rows() []lineRow {
	if l.cells == nil {
		return []lineRow{{Line: screen.Line{Text: l.text}}}
	}
	whole := screen.Line{Text: l.text}
	if runs := l.cells.runs; len(runs) > 0 {
		whole.Runs = append([]screen.Run{{}}, runs...) // text before the first run is plain
	}
	var rows []lineRow
	start := 0
	for i := range l.cells.rows {
		end := len(l.text)
		if i < len(l.cells.wraps) {
			end = min(l.cells.wraps[i], end)
		}
		rows = append(rows, lineRow{Line: whole.Slice(start, end), start: start})
		start = end
	}
	return rows
}
