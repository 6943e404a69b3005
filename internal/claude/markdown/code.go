package markdown

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// findCode says of each line whether it is in a fence. Fences are not drawn, so
// code is found by its colours, and then extended over the lines around it that
// do not read as prose:
//
//	The same in Go:         prose
//
//	func main() {           highlighted
//	}                       not highlighted, but next to code
//
//	Run it to confirm.      prose
func (c *composer) findCode() []bool {
	inCode := make([]bool, len(c.lines))
	if !c.ManyColours {
		return inCode
	}
	var seeds []int
	for i := range c.lines {
		if c.isSurelyCode(i) {
			inCode[i] = true
			seeds = append(seeds, i)
		}
	}
	for _, seed := range seeds {
		c.extend(inCode, seed, -1)
		c.extend(inCode, seed, +1)
	}
	return inCode
}

// isSurelyCode reports whether line i shows by its styles that it is in a fence.
func (c *composer) isSurelyCode(i int) bool {
	r := c.lines[i]
	switch {
	case r.Some(row.IsSyntax), c.isLabel(i), c.isLabel(i - 1):
		return true
	case !c.ColoursPlainCode:
		// Plain code has no colour. But outside a fence, these would have been given a style.
		isShellLine := strings.HasPrefix(r.Text, "# ") || strings.HasPrefix(r.Text, "$ ")
		return r.Runs == nil && isShellLine
	case !r.All(row.IsCodeColour) || r.Some(row.IsBold):
		return false
	}
	// A line that is all inline code looks the same. A lone word is taken for that.
	touchesCode := c.lineAt(i-1).All(row.IsCodeColour) || c.lineAt(i+1).All(row.IsCodeColour)
	return strings.Contains(r.Text, " ") || touchesCode
}

// isLabel reports whether line i names the language of a fence. A language that
// the highlighter does not know is drawn in grey or faint, above plain code:
//
//	env
//	PORT=8080
func (c *composer) isLabel(i int) bool {
	r := c.lineAt(i)
	return !c.lineAt(i+1).Blank() && r.All(isMuted) && !strings.Contains(r.Text, " ")
}

func isMuted(s screen.Style) bool {
	isOnlyFaint := row.IsDim(s) && !row.IsItalic(s) && s.FG == 0
	return row.IsGrey(s) || isOnlyFaint
}

// extend marks the lines on one side of a line of code, up to prose or other
// code. Blank lines are marked only if there is code beyond them.
func (c *composer) extend(inCode []bool, seed, step int) {
	last := seed // that has been marked
	for i := seed + step; i >= 0 && i < len(c.lines); i += step {
		if c.lines[i].Blank() {
			continue
		}
		if c.isLabel(max(i, last)) { // a label starts its fence
			return
		}
		afterBlank := i != last+step
		if inCode[i] {
			if !afterBlank || !areDifferentFences(c.lines[seed], c.lines[i]) {
				markBetween(inCode, last, i)
			}
			return
		}
		if !c.continuesCode(seed, c.lines[i], afterBlank) {
			return
		}
		markBetween(inCode, last, i)
		last = i
	}
}

// markBetween marks lines a and b, in either order, and those between them.
func markBetween(inCode []bool, a, b int) {
	for i := min(a, b); i <= max(a, b); i++ {
		inCode[i] = true
	}
}

// areDifferentFences reports whether one line is highlighted, and the other has the colour of plain code.
func areDifferentFences(a, b row.Row) bool {
	bothStyled := a.Runs != nil && b.Runs != nil
	return bothStyled && a.Some(row.IsSyntax) != b.Some(row.IsSyntax)
}

// continuesCode reports whether a line that is not surely code is in the same fence as line seed.
func (c *composer) continuesCode(seed int, r row.Row, afterBlank bool) bool {
	isLabelled := c.isLabel(seed - 1)
	standsApart := afterBlank || r.AtEdge() || r.Runs != nil
	switch {
	case isLabelled && !afterBlank:
		return true
	case standsApart && isProse(r):
		return false
	case afterBlank && !looksLikeCode(r):
		return false
	}
	// A fence that has the colour of plain code has it on every line.
	isColouredThroughout := c.ColoursPlainCode && !isLabelled && !c.lines[seed].Some(row.IsSyntax)
	return !isColouredThroughout
}

// isProse reports whether the line has Markdown's own marks or styles, or starts as a sentence does.
func isProse(r row.Row) bool {
	_, isItem := row.ListItemOf(r.Text)
	if isItem || r.Text == horizontalRule || strings.HasPrefix(r.Text, row.QuoteBar) {
		return true
	}
	if r.Some(isMarkup) && !r.All(row.IsCodeColour) {
		return true
	}
	return row.StartsSentence(r.Text) && !looksLikeCode(r)
}

func isMarkup(s screen.Style) bool { return s.Attrs != 0 || s.Link != "" || row.IsCodeColour(s) }

// looksLikeCode reports whether the line is indented, or is like "PORT=8080" or "main()".
func looksLikeCode(r row.Row) bool {
	endsInCall := strings.HasSuffix(r.Text, ")") && !strings.Contains(r.Text, " (")
	hasOperators := strings.ContainsAny(r.Text, "={}") || strings.HasSuffix(r.Text, ";")
	return !r.AtEdge() || hasOperators || endsInCall
}

// writeFence writes lines [start, end) as fenced code.
func (c *composer) writeFence(start, end int) {
	language := ""
	if end-start > 1 && c.isLabel(start) {
		language = c.lines[start].Text
		start++
	}
	lines := c.lines[start:end]
	fence := longerRun(row.Join(lines), "```")
	c.write(fence + language)
	for _, line := range c.withTabs(lines) {
		c.write(line)
	}
	c.write(fence)
}

// withTabs returns the text of code. A tab is drawn as spaces, so if every indent
// ends at a tab stop, the indents are taken to be tabs:
//
//	func main() {
//	        if ok {
//	                fmt.Println("total")
func (c *composer) withTabs(lines []row.Row) []string {
	const tabWidth = 8
	const answerIndent = 2
	shift := answerIndent // the terminal counts its stops from the edge of the screen
	if c.ExpandsTabs {
		shift = 0
	}
	missesStop := func(r row.Row) bool { return r.Indent() > 0 && (r.Indent()+shift)%tabWidth != 0 }
	usesTabs := !slices.ContainsFunc(lines, missesStop)
	texts := make([]string, len(lines))
	for i, r := range lines {
		texts[i] = r.Text
		if indent := r.Indent(); usesTabs && indent > 0 {
			texts[i] = strings.Repeat("\t", (indent+shift)/tabWidth) + r.Text[indent:]
		}
	}
	return texts
}
