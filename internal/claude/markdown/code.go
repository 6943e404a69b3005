package markdown

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// Fences are not drawn. Code is found by its colours, and then extended over
// the lines around it that do not read as prose.

// findCode says of each line whether it is in a fence.
func (c *composer) findCode(lines []row.Row) []bool {
	code := make([]bool, len(lines))
	if !c.ManyColours {
		return code
	}
	var seeds []int
	for i := range lines {
		code[i] = c.isCode(lines, i)
		if code[i] {
			seeds = append(seeds, i)
		}
	}
	for _, seed := range seeds {
		for _, step := range []int{-1, 1} {
			c.extend(lines, code, seed, step)
		}
	}
	return code
}

func (c *composer) isCode(lines []row.Row, i int) bool {
	r := lines[i]
	switch {
	case r.Some(row.IsSyntax):
		return true
	case isLabel(lines, i), isLabel(lines, i-1):
		return true
	case !c.ColoursPlainCode: // plain code has no colour, but as Markdown these would have been styled
		return r.Runs == nil && (strings.HasPrefix(r.Text, "# ") || strings.HasPrefix(r.Text, "$ "))
	case !r.All(row.IsCodeColour) || r.Some(row.IsBold):
		return false
	}
	// A line that is all inline code looks the same; a lone word is taken for that.
	goesOn := i > 0 && lines[i-1].All(row.IsCodeColour)
	hasMore := i+1 < len(lines) && lines[i+1].All(row.IsCodeColour)
	return strings.Contains(r.Text, " ") || goesOn || hasMore
}

// isLabel reports whether line i names the language of a fence. A language that
// the highlighter does not know is drawn in grey or faint, above plain code:
//
//	env
//	PORT=8080
func isLabel(lines []row.Row, i int) bool {
	if i < 0 || i+1 >= len(lines) || lines[i+1].Blank() {
		return false
	}
	return lines[i].All(isMuted) && !strings.Contains(lines[i].Text, " ")
}

func isMuted(s screen.Style) bool {
	return row.IsGrey(s) || row.IsDim(s) && !row.IsItalic(s) && s.FG == 0
}

// extend marks the lines on one side of a line of code, up to prose or other code.
func (c *composer) extend(lines []row.Row, code []bool, from, step int) {
	labelled := isLabel(lines, from-1)
	crossed := false // a blank line
	for i, edge := from+step, from; i >= 0 && i < len(lines); i += step {
		r, known := lines[i], code[i]
		bothColoured := r.Runs != nil && lines[from].Runs != nil
		isOtherKind := bothColoured && r.Some(row.IsSyntax) != lines[from].Some(row.IsSyntax)
		standsApart := crossed || r.AtEdge() || r.Runs != nil
		switch {
		case r.Blank():
			crossed = true
			continue
		case isLabel(lines, max(i, edge)):
			return // a label starts its fence
		case known && crossed && isOtherKind:
			return // a highlighted block beside a plain one
		case known:
		case labelled && !crossed:
		case isProse(r) && standsApart, crossed && !looksLikeCode(r):
			return
		case c.ColoursPlainCode && !labelled && !lines[from].Some(row.IsSyntax): // a plain block is coloured throughout
			return
		}
		for ; edge != i; edge += step {
			code[edge+step] = true
		}
		if known {
			return
		}
		crossed = false
	}
}

func isProse(r row.Row) bool {
	if _, isItem := row.ListItemOf(r.Text); isItem || r.Text == "---" || strings.HasPrefix(r.Text, row.QuoteBar) {
		return true
	}
	marked := r.Some(func(s screen.Style) bool { return s.Attrs != 0 || s.Link != "" || row.IsCodeColour(s) })
	return marked && !r.All(row.IsCodeColour) || row.StartsSentence(r.Text) && !looksLikeCode(r)
}

func looksLikeCode(r row.Row) bool {
	endsInCall := strings.HasSuffix(r.Text, ")") && !strings.Contains(r.Text, " (")
	hasOperators := strings.ContainsAny(r.Text, "={}") || strings.HasSuffix(r.Text, ";")
	return !r.AtEdge() || hasOperators || endsInCall
}

func (c *composer) fence(lines []row.Row) {
	// A tab is drawn as spaces: up to the terminal's stops in older releases, which the indent shifts.
	const tabWidth = 8
	const answerIndent = 2
	shift := answerIndent
	if c.ExpandsTabs {
		shift = 0
	}
	language := ""
	if isLabel(lines, 0) {
		language, lines = lines[0].Text, lines[1:]
	}
	tabbed := !slices.ContainsFunc(lines, func(r row.Row) bool { return r.Indent() > 0 && (r.Indent()+shift)%tabWidth != 0 })
	fence := longerRun(row.Join(lines), "```")
	c.write(fence + language)
	for _, r := range lines {
		if n := r.Indent(); tabbed && n > 0 {
			c.write(strings.Repeat("\t", (n+shift)/tabWidth) + r.Text[n:])
		} else {
			c.write(r.Text)
		}
	}
	c.write(fence)
}
