package markdown

import (
	"strconv"
	"strings"

	"terminal-capture/internal/claude/row"
)

// A list follows the nesting of the items, to give back the source's markers and indent.
type list struct {
	open []level // the latest item at each depth
}

// A level is an item as it was drawn, and as it is written in Markdown.
type level struct {
	shown   row.ListItem
	written row.ListItem
}

// next returns what a line should start with, and the rest of it. hangs is as
// release.Facts.HangsLists.
func (l *list) next(r row.Row, hangs bool) (marker string, rest row.Row) {
	item, ok := row.ListItemOf(r.Text)
	if !ok {
		if r.AtEdge() {
			l.open = nil
		}
		return "", r
	}
	depth := l.depthOf(item, hangs)
	if depth == 0 && item.Indent > 0 {
		return "", r
	}
	shown, written := item, item
	hasOldIndent := item.Indent == laterItemIndent(depth) || item.Indent == firstItemIndent(depth)
	if !hangs && depth > 0 && hasOldIndent {
		shown.Indent = laterItemIndent(depth)
		written.Indent = l.open[depth-1].written.Content()
	}
	written.Marker = sourceMarker(item.Marker, depth)
	l.open = append(l.open[:depth], level{shown: shown, written: written})
	return strings.Repeat(" ", written.Indent) + written.Marker + " ", r.Part(item.Content(), len(r.Text))
}

// depthOf returns how many of the open items this one is nested in.
func (l *list) depthOf(item row.ListItem, hangs bool) int {
	depth := len(l.open)
	if !hangs && item.Indent == firstItemIndent(depth) {
		return depth
	}
	for depth > 0 && item.Indent <= l.open[depth-1].shown.Indent {
		depth--
	}
	return depth
}

// firstItemIndent is where older releases draw the first item of a level: at the
// sum of laterItemIndent for it and all the levels above it.
//
//	● - Clothes
//	    - Socks
//	        - Wool
//	      - Cotton
func firstItemIndent(depth int) int { return depth * (depth + 1) }

// laterItemIndent is where older releases draw the other items of a level.
func laterItemIndent(depth int) int { return 2 * depth }

// sourceMarker gives back a nested number, which is drawn as a letter, and at
// the next level as a roman numeral:
//
//	● 2. Fill it
//	     a. Heavy things first
func sourceMarker(marker string, depth int) string {
	label := strings.TrimSuffix(marker, ".")
	number := 0
	switch depth {
	case 1:
		number = row.LetterValue(label)
	case 2:
		number = row.RomanValue(label)
	}
	if number <= 0 {
		return marker
	}
	return strconv.Itoa(number) + "."
}
