package markdown

import (
	"bytes"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

const horizontalRule = "---"

// writeLine writes a line that is in no fence or table.
func (c *composer) writeLine(i int) {
	r := c.lines[i]
	if r.Blank() {
		c.writeBlank(i)
		return
	}
	start := len(c.out)
	heading := c.heading(i)
	isRule := r.Text == horizontalRule
	switch {
	case heading != "":
		c.write(heading + " " + c.inline(r, r.FirstStyle().Attrs))
	case c.isFaintQuote(r):
		c.write("> " + c.inline(r, screen.Italic))
	case strings.HasPrefix(r.Text, row.QuoteBar):
		marks, rest := cutQuoteBars(r)
		c.write(strings.TrimRight(marks+c.inline(rest, screen.Italic), " "))
		isRule = rest.Text == horizontalRule
	default:
		marker, rest := c.list.next(r, c.HangsLists)
		c.write(marker + c.inline(rest, 0))
		if isRule && c.lacksBlankAfterRule(i) {
			c.write("")
		}
	}
	if isRule && c.RespacesRules {
		c.frozen = true
	}
	if !c.frozen && !c.mayChange(i) {
		c.settled = start + len(bytes.TrimRight(c.out[start:], "\n"))
	}
}

// writeBlank writes blank line i, unless one has just been added in its place.
func (c *composer) writeBlank(i int) {
	above, below := c.lineAt(i-1), c.lineAt(i+1)
	switch {
	case c.isFaintQuote(above) && c.isFaintQuote(below):
		c.write(">")
	case above.Blank() || !c.endsWithBlankLine():
		c.write("")
	}
}

// lacksBlankAfterRule reports whether the rule at line i is as older releases draw it:
//
//	A second quoted line.
//
//	---
//	Thanks for reading.
func (c *composer) lacksBlankAfterRule(i int) bool {
	return c.Styled && c.FaintMarkup && c.lineAt(i-1).Blank()
}

// mayChange reports whether line i may be written in another way when more lines have come.
func (c *composer) mayChange(i int) bool {
	r := c.lines[i]
	mayBeCode := c.Styled && !isProse(r)
	isLast := i == len(c.lines)-1
	if mayBeCode || mayBeTable(r) {
		return true
	}
	return isLast && dependsOnNextLine(r)
}

// dependsOnNextLine reports whether what follows decides what a line is: a
// heading, the label of a fence, or the marker of a list's item.
//
//	● 1. A
//	     a.
func dependsOnNextLine(r row.Row) bool {
	item, isItem := row.ListItemOf(r.Text + " ")
	isBareMarker := isItem && item.Content() > len(r.Text)
	return isBareMarker || r.All(row.IsBold) || r.All(isMuted)
}

// heading returns the marks of the heading that line i is, or "". Only the first
// level has a style of its own. The others are bold or faint, with a blank line after them:
//
//	Release notes      bold, italic and underlined
//
//	What changed       bold
func (c *composer) heading(i int) string {
	r := c.lines[i]
	if r.All(isTitleStyle) {
		return "#"
	}
	hasBlankAfter := i+1 < len(c.lines) && c.lines[i+1].Blank()
	if !hasBlankAfter || !r.AtEdge() {
		return ""
	}
	endsAsSentence := strings.ContainsAny(r.Text[len(r.Text)-1:], ":.!")
	switch {
	case c.FaintMarkup && r.All(row.IsDim) && !r.Some(row.IsItalic):
		return "###"
	case r.All(row.IsBold) && !r.All(row.IsItalic) && !endsAsSentence:
		return "##"
	}
	return ""
}

func isTitleStyle(s screen.Style) bool {
	return row.IsBold(s) && row.IsItalic(s) && s.Has(screen.Underline)
}

// isFaintQuote reports whether the line is a quote as older releases draw it: faint and italic, with no bar.
func (c *composer) isFaintQuote(r row.Row) bool {
	return c.FaintMarkup && row.IsDim(r.FirstStyle()) && r.All(row.IsItalic)
}

// cutQuoteBars returns a "> " for each bar that the line starts with, and the rest of it:
//
//	▎ A quoted line.
func cutQuoteBars(r row.Row) (marks string, rest row.Row) {
	depth := 0
	for strings.HasPrefix(r.Text, row.QuoteBar) {
		r = r.After(1).Outdent(1)
		depth++
	}
	return strings.Repeat("> ", depth), r
}
