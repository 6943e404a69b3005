package claude

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// Fences are not drawn. Code is found by its colours, and then extended over
// the lines around it that do not read as prose.

// findCode says of each line whether it is in a fence.
func (l *layout) findCode(lines []row) []bool {
	code := make([]bool, len(lines))
	if !l.rich {
		return code
	}
	var seeds []int
	for i := range lines {
		if code[i] = l.isCode(lines, i); code[i] {
			seeds = append(seeds, i)
		}
	}
	for _, seed := range seeds {
		for _, step := range []int{-1, 1} {
			l.extend(lines, code, seed, step)
		}
	}
	return code
}

func (l *layout) isCode(lines []row, i int) bool {
	r := lines[i]
	switch {
	case r.some(isSyntax):
		return true
	case !l.modern: // plain code has no colour, but as Markdown these would have been styled
		return r.Runs == nil && (strings.HasPrefix(r.Text, "# ") || strings.HasPrefix(r.Text, "$ "))
	case !r.all(isCodeColor) || r.some(isBold):
		return false
	}
	// A line that is all inline code looks the same; a lone word is taken for that.
	return strings.Contains(r.Text, " ") || i > 0 && lines[i-1].all(isCodeColor) || i+1 < len(lines) && lines[i+1].all(isCodeColor)
}

// extend marks the lines on one side of a line of code, up to prose or other code.
func (l *layout) extend(lines []row, code []bool, from, step int) {
	crossed := false // a blank line
	for i, edge := from+step, from; i >= 0 && i < len(lines); i += step {
		r, known := lines[i], code[i]
		switch {
		case r.blank():
			crossed = true
			continue
		case known && crossed && r.some(isSyntax) != lines[from].some(isSyntax) && r.Runs != nil && lines[from].Runs != nil:
			return // a highlighted block beside a plain one
		case known:
		case isProse(r) && (crossed || r.atEdge() || r.Runs != nil), crossed && !looksLikeCode(r):
			return
		case l.modern && !lines[from].some(isSyntax): // a plain block is coloured throughout
			return
		}
		for ; edge != i; edge += step {
			code[edge+step] = true
		}
		if crossed = false; known {
			return
		}
	}
}

func isProse(r row) bool {
	if _, isItem := listItemOf(r.Text); isItem || r.Text == "---" || strings.HasPrefix(r.Text, quoteBar) {
		return true
	}
	marked := r.some(func(s screen.Style) bool { return s.Attrs != 0 || s.Link != "" || isCodeColor(s) })
	return marked && !r.all(isCodeColor) || startsSentence(r.Text) && !looksLikeCode(r)
}

func looksLikeCode(r row) bool {
	return !r.atEdge() || strings.ContainsAny(r.Text, "={}") || strings.HasSuffix(r.Text, ";") ||
		strings.HasSuffix(r.Text, ")") && !strings.Contains(r.Text, " (")
}

func (c *composer) fence(lines []row) {
	// A tab is drawn as spaces: up to the terminal's stops in older releases, which the indent shifts.
	const tabWidth = 8
	shift := textIndent
	if c.modern {
		shift = 0
	}
	tabbed := !slices.ContainsFunc(lines, func(r row) bool { return r.indent() > 0 && (r.indent()+shift)%tabWidth != 0 })
	fence := longerRun(plainText(lines), "```")
	c.write(fence)
	for _, r := range lines {
		if n := r.indent(); tabbed && n > 0 {
			c.write(strings.Repeat("\t", (n+shift)/tabWidth) + r.Text[n:])
		} else {
			c.write(r.Text)
		}
	}
	c.write(fence)
}
