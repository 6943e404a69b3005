package markdown

import (
	"strconv"
	"strings"

	"terminal-capture/internal/claude/row"
)

// A list follows the nesting of the items, to give back the source's markers and indent.
type list struct{ open []level }

type level struct {
	shown, written row.ListItem
}

// next returns what a line should start with, and the rest of it. Nested
// numbers are drawn as letters and then as roman numerals. Older releases
// indent by two a level, but the first item of a level by all those indents together.
func (l *list) next(r row.Row, hangs bool) (string, row.Row) {
	item, ok := row.ListItemOf(r.Text)
	if !ok {
		if r.AtEdge() {
			l.open = nil
		}
		return "", r
	}
	depth := len(l.open)
	if item.Indent != depth*(depth+1) || hangs {
		for depth > 0 && item.Indent <= l.open[depth-1].shown.Indent {
			depth--
		}
	}
	if depth == 0 && item.Indent > 0 {
		return "", r
	}
	shown, written := item, item
	fitsLevel := item.Indent == 2*depth || item.Indent == depth*(depth+1)
	if !hangs && depth > 0 && fitsLevel {
		shown.Indent, written.Indent = 2*depth, l.open[depth-1].written.Content()
	}
	label := strings.TrimSuffix(item.Marker, ".")
	if n := map[int]int{1: row.LetterValue(label), 2: row.RomanValue(label)}[depth]; n > 0 {
		written.Marker = strconv.Itoa(n) + "."
	}
	l.open = append(l.open[:depth], level{shown, written})
	return strings.Repeat(" ", written.Indent) + written.Marker + " ", r.Part(item.Content(), len(r.Text))
}
