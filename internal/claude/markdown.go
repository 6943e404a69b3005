package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A composer writes the lines of an answer as Markdown.
type composer struct {
	*layout
	lines   []row
	out     []byte
	settled int
	list    list
}

// markdown undoes what the display did to a message, as far as the screen shows it.
func (l *layout) markdown(lines []row) text {
	c := composer{layout: l, lines: trimBlank(lines)}
	code := l.findCode(c.lines)
	for i := 0; i < len(c.lines); {
		n := 0
		for i+n < len(code) && code[i+n] {
			n++
		}
		if n > 0 {
			c.fence(c.lines[i : i+n])
		} else if n = c.table(c.lines[i:]); n == 0 {
			n = 1
			c.line(i)
		}
		i += n
	}
	markdown := strings.TrimRight(string(c.out), "\n")
	return text{markdown: markdown, settled: min(c.settled, len(markdown))}
}

func (c *composer) write(line string) { c.out = append(append(c.out, line...), '\n') }

// separate ensures a blank line, which some releases do not draw.
func (c *composer) separate() {
	if n := len(c.out); n > 1 && c.out[n-2] != '\n' {
		c.write("")
	}
}

func (c *composer) blankAt(i int) bool { return i < 0 || i >= len(c.lines) || c.lines[i].blank() }

func (c *composer) line(i int) {
	r, before := c.lines[i], len(c.out)
	open := c.styled && !isProse(r) // it may turn out to be the start of code
	switch heading := c.heading(i); {
	case r.blank():
		if i > 0 && i+1 < len(c.lines) && c.isFaintQuote(c.lines[i-1]) && c.isFaintQuote(c.lines[i+1]) {
			c.write(">")
		} else if len(c.out) < 2 || c.out[before-2] != '\n' || c.lines[i-1].blank() {
			c.write("")
		}
		return
	case heading != "":
		c.write(heading + " " + c.inline(r, r.firstStyle().Attrs))
	case c.isFaintQuote(r):
		c.write("> " + c.inline(r, screen.Italic))
	case strings.HasPrefix(r.Text, quoteBar):
		marks := ""
		for ; strings.HasPrefix(r.Text, quoteBar); r = r.after(1).outdent(1) {
			marks += "> "
		}
		c.write(strings.TrimRight(marks+c.inline(r, screen.Italic), " "))
	default:
		marker, rest := c.list.next(r, c.modern)
		c.write(marker + c.inline(rest, 0))
		open = open || r.all(isBold) && i == len(c.lines)-1
		if r.Text == "---" && c.styled && !c.modern && c.blankAt(i-1) {
			c.write("")
		}
	}
	if !open {
		c.settled = before + len(strings.TrimRight(string(c.out[before:]), "\n"))
	}
}

// heading returns the marks of the heading that line i is, if it is one. All
// levels from the second on look alike, and like a line in bold.
func (c *composer) heading(i int) string {
	r := c.lines[i]
	switch standsOut := c.blankAt(i+1) && i+1 < len(c.lines) && r.atEdge(); {
	case r.all(func(s screen.Style) bool { return isBold(s) && isItalic(s) && s.Has(screen.Underline) }):
		return "#"
	case standsOut && r.all(isDim) && !r.some(isItalic) && !c.modern:
		return "###"
	case standsOut && r.all(isBold) && !r.all(isItalic) && !strings.ContainsAny(r.Text[len(r.Text)-1:], ":.!"):
		return "##"
	}
	return ""
}

// isFaintQuote reports whether the line is a quote as older releases draw it, without a bar.
func (c *composer) isFaintQuote(r row) bool {
	first := r.firstStyle()
	return !c.modern && isDim(first) && r.all(isItalic)
}

func startsSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !unicode.IsLower(first)
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
