package claude

import (
	"strconv"
	"strings"
)

// A listItem is the start of a line in a list.
type listItem struct {
	indent int
	marker string // such as "-", "2.", "b." or "iv."
}

func (i listItem) content() int { return i.indent + len(i.marker) + 1 }

func listItemOf(text string) (listItem, bool) {
	const maxMarker = 9
	rest := strings.TrimLeft(text, " ")
	marker, _, spaced := strings.Cut(rest[:min(len(rest), maxMarker+1)], " ")
	item := listItem{len(text) - len(rest), marker}
	label, numbered := strings.CutSuffix(marker, ".")
	switch {
	case !spaced || label == "":
		return item, false
	case !numbered:
		return item, marker == "-"
	}
	return item, strings.Trim(label, "0123456789") == "" || item.indent > 0 && (letterValue(label) > 0 || romanValue(label) > 0)
}

// A list follows the nesting of the items, to give back the source's markers and indent.
type list struct{ open []level }

type level struct {
	shown, written listItem
}

// next returns what a line should start with, and the rest of it. Nested
// numbers are drawn as letters and then as roman numerals. Older releases
// indent by two a level, but the first item of a level by all those indents together.
func (l *list) next(r row, modern bool) (string, row) {
	item, ok := listItemOf(r.Text)
	if !ok {
		if r.atEdge() {
			l.open = nil
		}
		return "", r
	}
	depth := len(l.open)
	if item.indent != depth*(depth+1) || modern {
		for depth > 0 && item.indent <= l.open[depth-1].shown.indent {
			depth--
		}
	}
	if depth == 0 && item.indent > 0 {
		return "", r
	}
	shown, written := item, item
	if !modern && depth > 0 && (item.indent == 2*depth || item.indent == depth*(depth+1)) {
		shown.indent, written.indent = 2*depth, l.open[depth-1].written.content()
	}
	label := strings.TrimSuffix(item.marker, ".")
	if n := map[int]int{1: letterValue(label), 2: romanValue(label)}[depth]; n > 0 {
		written.marker = strconv.Itoa(n) + "."
	}
	l.open = append(l.open[:depth], level{shown, written})
	return strings.Repeat(" ", written.indent) + written.marker + " ", r.slice(item.content(), len(r.Text))
}

func letterValue(label string) int {
	if len(label) != 1 || label[0] < 'a' || label[0] > 'z' {
		return 0
	}
	return int(label[0]-'a') + 1
}

func romanValue(label string) (sum int) {
	previous := 0
	for _, digit := range label {
		at := strings.IndexRune("ivxl", digit)
		if at < 0 {
			return 0
		}
		value := [...]int{1, 5, 10, 50}[at]
		if sum += value; previous < value {
			sum -= 2 * previous
		}
		previous = value
	}
	return sum
}
