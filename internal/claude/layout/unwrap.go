package layout

import (
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// body returns a block's rows without the mark and the indent, and with what
// the terminal wrapped joined again.
func (s *Screen) body(rows []row.Row, markWidth, indent int) (lines []row.Row) {
	var line row.Builder
	for i, r := range rows {
		switch {
		case i == 0 && r.Indent() < markWidth && (indent > textIndent || kindOf(r) != Unrecognised):
			r = r.After(markWidth)
		case i == 0:
			r = r.Outdent(markWidth)
		case r.Blank() || r.Indent() >= min(indent, textIndent) || rows[i-1].Blank():
			lines, r = append(lines, line.Take()), r.Outdent(indent)
		default:
			line.Add(s.trimmedAway(rows[i-1], r), screen.Style{})
		}
		line.AddRow(r)
	}
	return append(lines, line.Take())
}

// trimmedAway returns the spaces that stood at the end of a row that the terminal wrapped.
func (s *Screen) trimmedAway(above, next row.Row) string {
	free := max(s.width-above.Width(), 0)
	if first, _ := utf8.DecodeRuneInString(next.Text); free == 1 && screen.RuneWidth(first) == 2 && row.EndsUnspaced(above.Text) {
		return ""
	}
	return strings.Repeat(" ", free)
}

// A wrapping is how Claude Code broke some text into rows: at spaces, and
// inside a word only if the word is wider than a row.
type wrapping struct {
	room int // columns in a row
	// firstIndent is how much less room the first row had.
	firstIndent int
	// markdown means that lists, quotes and tables start lines; hangs, that their later rows are indented.
	markdown, hangs bool
}

// undo joins each row to the one before if its first word would not have fitted there.
func (w wrapping) undo(rows []row.Row) (lines []row.Row) {
	var line row.Builder
	var hang string
	for i, r := range rows {
		used := 0
		if i > 0 {
			used = rows[i-1].Width()
		}
		if i == 1 {
			used += w.firstIndent
		}
		if glue, ok := w.glue(rows, i, used, hang); ok {
			line.Add(glue, screen.Style{})
			line.AddRow(r.Part(len(hang), len(r.Text)).Outdent(1))
			continue
		}
		if i > 0 {
			lines = append(lines, line.Take())
		}
		line.AddRow(r)
		staysInItem := hang != "" && strings.HasPrefix(r.Text, hang) && hangOf(r) == ""
		if w.hangs && !r.Blank() && !staysInItem {
			hang = hangOf(r)
		}
	}
	return append(lines, line.Take())
}

// hangOf returns what the later rows of a quote or a list item start with.
func hangOf(r row.Row) string {
	rest := r.Text
	for strings.HasPrefix(rest, row.QuoteBar+" ") {
		rest = rest[len(row.QuoteBar)+1:]
	}
	hang := r.Text[:len(r.Text)-len(rest)]
	if item, ok := row.ListItemOf(rest); ok && !r.All(row.IsCodeColor) && !r.Some(row.IsSyntax) {
		hang += strings.Repeat(" ", item.Content())
	}
	return hang
}

// glue reports whether row i goes on from the one before, and with what between them.
func (w wrapping) glue(rows []row.Row, i, used int, hang string) (string, bool) {
	text, hung := strings.CutPrefix(rows[i].Text, hang)
	startsParagraph := i == 0 || rows[i-1].Blank()
	if startsParagraph || !hung || text == "" || used > w.room {
		return "", false
	}
	above, free, room := rows[i-1].Text, w.room-used, w.room-screen.Width(hang)
	if rest, carried := strings.CutPrefix(text, " "); carried { // the space after a word that filled its row
		return " ", free == 0 && !strings.HasPrefix(rest, " ")
	}
	if w.markdown && startsLine(above, text) {
		return "", false
	}
	head, _, _ := strings.Cut(text, " ")
	tail := above[strings.LastIndexByte(above, ' ')+1:]
	first, _ := utf8.DecodeRuneInString(head)
	headWidth := screen.Width(head)
	full := free < screen.RuneWidth(first)
	bothOneWord := !strings.Contains(strings.TrimSpace(above), " ") && head == text
	switch {
	case full && screen.Width(tail)+headWidth > room && !strings.Contains(head, "://"):
		return "", true
	case headWidth < free:
		return "", false
	case row.EndsUnspaced(above) && row.IsUnspaced(first), bothOneWord && !full:
		return "", false // long runs without spaces, one to a line
	case free <= 1:
		return " ", true
	}
	// A word that is wider than a row starts on a new one only if that saves a break.
	whole := headWidth
	for j := i; j+1 < len(rows) && rows[j].Width() == w.room && !strings.Contains(strings.TrimPrefix(rows[j].Text, hang), " "); j++ {
		next, _, _ := strings.Cut(strings.TrimPrefix(rows[j+1].Text, hang), " ")
		whole += screen.Width(next)
	}
	return " ", whole <= room || (whole-1)/room < 1+(whole-free)/room
}

// startsLine reports whether text begins something that has a line of its own in Markdown.
func startsLine(above, text string) bool {
	_, isItem := row.ListItemOf(text)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(above)
	isBoxLine := func(r rune) bool { return r >= 0x2500 && r <= 0x259f }
	isPipeTable := first == '|' && last == '|'
	return isItem || isBoxLine(first) || isBoxLine(last) || isPipeTable
}

func (s *Screen) promptText(rows []row.Row) string {
	w := wrapping{room: s.width - s.PromptMargin - s.PromptIndent, firstIndent: textIndent - s.PromptIndent}
	return row.Join(w.undo(s.body(rows, textIndent, s.PromptIndent)))
}

func (s *Screen) answerLines(rows []row.Row) []row.Row {
	lines := s.body(rows, textIndent, textIndent)
	if s.TerminalWraps {
		return lines
	}
	return wrapping{room: s.width - s.AnswerMargin - textIndent, markdown: true, hangs: s.HangsLists}.undo(lines)
}

// callText returns a call as Name(arguments). The arguments hang under their own start.
func (s *Screen) callText(rows []row.Row) string {
	if len(rows) == 0 {
		return ""
	}
	indent := max(strings.IndexByte(rows[0].After(textIndent).Text, '('), 0) + textIndent
	w := wrapping{room: s.width - indent, firstIndent: textIndent - indent}
	return expandHint().ReplaceAllString(row.Join(w.undo(s.body(rows, textIndent, indent))), "")
}

// outputText returns a result or a notice.
func (s *Screen) outputText(rows []row.Row) string {
	indent := textIndent
	if text, ok := strings.CutPrefix(rows[0].Text, resultHook); ok {
		indent = resultIndent
		if !strings.HasPrefix(text, row.NoBreakSpace) && !strings.HasPrefix(text, " ") {
			indent--
		}
	}
	lines, w := s.body(rows, indent, indent), wrapping{room: s.width - indent - outputMargin}
	for _, line := range lines {
		if line.Width() > w.room {
			w.room = s.width - indent
		}
	}
	return expandHint().ReplaceAllString(row.Join(w.undo(lines)), "")
}
