// Package markdown undoes what Claude Code did to a message when it drew it, as far as the styles show that.
package markdown

import (
	"strings"

	"terminal-capture/internal/claude/release"
	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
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
	// ManyColours means that the theme has more than 16 colours, so that those can only be syntax.
	ManyColours bool
}

// A composer writes the lines of an answer as Markdown.
type composer struct {
	Display
	lines   []row.Row
	out     []byte
	settled int
	frozen  bool // nothing more will settle
	list    list
}

// Compose returns the Markdown of lines that have been unwrapped.
func Compose(lines []row.Row, display Display) Text {
	c := composer{Display: display, lines: row.TrimBlank(lines)}
	code := c.findCode(c.lines)
	for i := 0; i < len(c.lines); {
		n := 0
		for i+n < len(code) && code[i+n] && (n == 0 || !isLabel(c.lines, i+n)) {
			n++
		}
		if n > 0 {
			c.fence(c.lines[i : i+n])
		} else {
			n = c.table(c.lines[i:])
		}
		if n == 0 {
			c.line(i)
			n = 1
		}
		i += n
	}
	source := strings.TrimRight(string(c.out), "\n")
	return Text{Source: source, Settled: min(c.settled, len(source))}
}

func (c *composer) write(line string) { c.out = append(append(c.out, line...), '\n') }

// separate ensures a blank line, which some releases do not draw.
func (c *composer) separate() {
	if n := len(c.out); n > 1 && c.out[n-2] != '\n' {
		c.write("")
	}
}

func (c *composer) blankAt(i int) bool { return i < 0 || i >= len(c.lines) || c.lines[i].Blank() }

func (c *composer) line(i int) {
	r, before := c.lines[i], len(c.out)
	mayBeCode := c.Styled && !isProse(r)
	mayChange := mayBeCode || mayBeTable(r) || c.isOpening(i)
	switch heading := c.heading(i); {
	case r.Blank():
		isInside := i > 0 && i+1 < len(c.lines)
		if isInside && c.isFaintQuote(c.lines[i-1]) && c.isFaintQuote(c.lines[i+1]) {
			c.write(">")
		} else if len(c.out) < 2 || c.out[before-2] != '\n' || c.lines[i-1].Blank() {
			c.write("")
		}
		return
	case heading != "":
		c.write(heading + " " + c.inline(r, r.FirstStyle().Attrs))
	case c.isFaintQuote(r):
		c.write("> " + c.inline(r, screen.Italic))
	case strings.HasPrefix(r.Text, row.QuoteBar):
		depth := 0
		for ; strings.HasPrefix(r.Text, row.QuoteBar); r = r.After(1).Outdent(1) {
			depth++
		}
		marks := strings.Repeat("> ", depth)
		c.write(strings.TrimRight(marks+c.inline(r, screen.Italic), " "))
	default:
		marker, rest := c.list.next(r, c.HangsLists)
		c.write(marker + c.inline(rest, 0))
		if r.Text == "---" && c.Styled && c.FaintMarkup && c.blankAt(i-1) {
			c.write("")
		}
	}
	c.frozen = c.frozen || c.RespacesRules && r.Text == "---"
	if !mayChange && !c.frozen {
		c.settled = before + len(strings.TrimRight(string(c.out[before:]), "\n"))
	}
}

// isOpening reports whether line i is the last so far, and the next one decides
// what it is: a heading, the label of a fence, or the marker of a list's item.
func (c *composer) isOpening(i int) bool {
	if i != len(c.lines)-1 {
		return false
	}
	r := c.lines[i]
	item, isItem := row.ListItemOf(r.Text + " ")
	isBareMarker := isItem && item.Content() > len(r.Text)
	return isBareMarker || r.All(row.IsBold) || r.All(isMuted)
}

// heading returns the marks of the heading that line i is, if it is one. All
// levels from the second on look alike, and like a line in bold.
func (c *composer) heading(i int) string {
	r := c.lines[i]
	standsOut := c.blankAt(i+1) && i+1 < len(c.lines) && r.AtEdge()
	switch {
	case r.All(func(s screen.Style) bool { return row.IsBold(s) && row.IsItalic(s) && s.Has(screen.Underline) }):
		return "#"
	case standsOut && r.All(row.IsDim) && !r.Some(row.IsItalic) && c.FaintMarkup:
		return "###"
	case standsOut && r.All(row.IsBold) && !r.All(row.IsItalic) && !strings.ContainsAny(r.Text[len(r.Text)-1:], ":.!"):
		return "##"
	}
	return ""
}

// isFaintQuote reports whether the line is a quote as older releases draw it, without a bar.
func (c *composer) isFaintQuote(r row.Row) bool {
	first := r.FirstStyle()
	return c.FaintMarkup && row.IsDim(first) && r.All(row.IsItalic)
}
