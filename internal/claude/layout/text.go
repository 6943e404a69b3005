package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// readText sets a block's Text, or an answer's Lines.
func (s *Screen) readText(b *Block) {
	switch b.Kind {
	case Answer:
		b.Lines = s.answerLines(b.rows)
	case Prompt:
		b.Text = s.promptText(b.rows)
	case Call, Summary:
		b.Text = s.callText(b.rows)
	case Output, Notice:
		b.Text = s.outputText(b.rows)
	case Status, End, Hook:
		b.Text = s.flatText(b.rows)
	}
}

func (s *Screen) answerLines(rows []row.Row) []row.Row {
	lines := s.body(rows, textIndent, textIndent)
	if s.TerminalWraps {
		return lines
	}
	w := wrapping{room: s.width - s.AnswerMargin - textIndent, markdown: true, hangs: s.HangsLists}
	return w.undo(lines)
}

func (s *Screen) promptText(rows []row.Row) string {
	w := wrapping{
		room:        s.width - s.PromptMargin - s.PromptIndent,
		firstIndent: textIndent - s.PromptIndent,
	}
	return row.Join(w.undo(s.body(rows, textIndent, s.PromptIndent)))
}

// callText returns a call as Name(arguments). The arguments hang under their own start.
func (s *Screen) callText(rows []row.Row) string {
	if len(rows) == 0 {
		return ""
	}
	nameWidth := max(strings.IndexByte(afterMark(rows[0]), '('), 0)
	indent := textIndent + nameWidth
	w := wrapping{room: s.width - indent, firstIndent: -nameWidth}
	return withoutExpandHint(row.Join(w.undo(s.body(rows, textIndent, indent))))
}

// outputText returns a result or a notice.
func (s *Screen) outputText(rows []row.Row) string {
	indent := outputIndent(rows[0])
	lines := s.body(rows, indent, indent)
	// A command's output is wrapped short of the edge. A wider row shows that this is other text.
	w := wrapping{room: s.width - indent - outputMargin}
	if slices.ContainsFunc(lines, func(r row.Row) bool { return r.Width() > w.room }) {
		w.room += outputMargin
	}
	return withoutExpandHint(row.Join(w.undo(lines)))
}

// outputIndent returns the column at which the text of a result or a notice starts.
func outputIndent(first row.Row) int {
	text, isResult := strings.CutPrefix(first.Text, resultMark)
	switch {
	case !isResult:
		return textIndent
	case strings.HasPrefix(text, row.NoBreakSpace), strings.HasPrefix(text, " "):
		return resultIndent
	}
	return resultIndent - 1 // older releases squeeze that space out of a result that wraps
}

// flatText returns a block's words on one line, without its mark.
func (s *Screen) flatText(rows []row.Row) string {
	return oneLine(s.body(rows, textIndent, textIndent))
}

func withoutExpandHint(text string) string { return expandHint().ReplaceAllString(text, "") }

// body returns a block's rows without the mark and the indent, and with what
// the terminal wrapped joined again. Those are the rows outside the indent:
//
//	● A terminal emulator keeps a grid of cells and changes it a
//	s bytes arrive from the program, so the text that a person s
func (s *Screen) body(rows []row.Row, markWidth, indent int) []row.Row {
	var lines []row.Row
	var line row.Builder
	for i, r := range rows {
		switch {
		case i == 0:
			r = withoutMark(r, markWidth, indent)
		case isOverflow(rows[i-1], r, indent):
			line.Add(s.trimmedSpaces(rows[i-1], r), screen.Style{})
		default:
			lines = append(lines, line.Take())
			r = r.Outdent(indent)
		}
		line.AddRow(r)
	}
	return append(lines, line.Take())
}

// withoutMark returns a block's first row from where its text starts. The mark
// may be missing, if it has blinked off or the block's start has scrolled away.
func withoutMark(first row.Row, markWidth, indent int) row.Row {
	if first.Indent() >= markWidth {
		return first.Outdent(markWidth)
	}
	isCallOrResult := indent > textIndent
	if isCallOrResult || kindOf(first) != Unrecognised {
		return first.After(markWidth)
	}
	return first.Outdent(markWidth)
}

// isOverflow reports whether the terminal wrapped r from the row above it.
func isOverflow(above, r row.Row, indent int) bool {
	return !r.Blank() && r.Indent() < min(indent, textIndent) && !above.Blank()
}

// trimmedSpaces returns the spaces that stood at the end of a row that the
// terminal wrapped. A last column that was too narrow for a wide character is none.
func (s *Screen) trimmedSpaces(above, next row.Row) string {
	free := max(s.width-above.Width(), 0)
	first, _ := utf8.DecodeRuneInString(next.Text)
	if free == 1 && screen.RuneWidth(first) == 2 && row.EndsUnspaced(above.Text) {
		return ""
	}
	return strings.Repeat(" ", free)
}
