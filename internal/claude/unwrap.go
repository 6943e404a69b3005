package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// body returns a block's rows without the mark and the indent, and with what
// the terminal wrapped joined again.
func (l *layout) body(rows []row, markWidth, indent int) (lines []row) {
	var line rowBuilder
	for i, r := range rows {
		switch {
		case i == 0 && r.indent() < markWidth && (indent > textIndent || kindOf(r) != unrecognised):
			r = r.after(markWidth)
		case i == 0:
			r = r.outdent(markWidth)
		case r.blank() || r.indent() >= min(indent, textIndent) || rows[i-1].blank():
			lines, r = append(lines, line.take()), r.outdent(indent)
		default:
			line.add(l.trimmedAway(rows[i-1], r), screen.Style{})
		}
		line.addRow(r)
	}
	return append(lines, line.take())
}

// trimmedAway returns the spaces that stood at the end of a row that the terminal wrapped.
func (l *layout) trimmedAway(above, next row) string {
	free := max(l.width-above.Width(), 0)
	if first, _ := utf8.DecodeRuneInString(next.Text); free == 1 && screen.RuneWidth(first) == 2 && endsUnspaced(above.Text) {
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
func (w wrapping) undo(rows []row) (lines []row) {
	var line rowBuilder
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
			line.add(glue, screen.Style{})
			line.addRow(r.slice(len(hang), len(r.Text)).outdent(1))
			continue
		}
		if i > 0 {
			lines = append(lines, line.take())
		}
		line.addRow(r)
		if w.hangs && !r.blank() && (hang == "" || !strings.HasPrefix(r.Text, hang) || hangOf(r) != "") {
			hang = hangOf(r)
		}
	}
	return append(lines, line.take())
}

// hangOf returns what the later rows of a quote or a list item start with.
func hangOf(r row) string {
	rest := r.Text
	for strings.HasPrefix(rest, quoteBar+" ") {
		rest = rest[len(quoteBar)+1:]
	}
	hang := r.Text[:len(r.Text)-len(rest)]
	if item, ok := listItemOf(rest); ok && !r.all(isCodeColor) && !r.some(isSyntax) {
		hang += strings.Repeat(" ", item.content())
	}
	return hang
}

// glue reports whether row i goes on from the one before, and with what between them.
func (w wrapping) glue(rows []row, i, used int, hang string) (string, bool) {
	text, hung := strings.CutPrefix(rows[i].Text, hang)
	if i == 0 || rows[i-1].blank() || !hung || text == "" || used > w.room {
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
	switch full := free < screen.RuneWidth(first); {
	case full && screen.Width(tail)+headWidth > room && !strings.Contains(head, "://"):
		return "", true
	case headWidth < free:
		return "", false
	case endsUnspaced(above) && isUnspaced(first), !strings.Contains(strings.TrimSpace(above), " ") && head == text && !full:
		return "", false // long runs without spaces, one to a line
	}
	// A word that is wider than a row starts on a new one only if that saves a break.
	whole := headWidth
	for j := i; j+1 < len(rows) && rows[j].Width() == w.room && !strings.Contains(strings.TrimPrefix(rows[j].Text, hang), " "); j++ {
		next, _, _ := strings.Cut(strings.TrimPrefix(rows[j+1].Text, hang), " ")
		whole += screen.Width(next)
	}
	return " ", whole <= room || free <= 1 || (whole-1)/room < 1+(whole-free)/room
}

// startsLine reports whether text begins something that has a line of its own in Markdown.
func startsLine(above, text string) bool {
	_, isItem := listItemOf(text)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(above)
	isBoxLine := func(r rune) bool { return r >= 0x2500 && r <= 0x259f }
	return isItem || isBoxLine(first) || isBoxLine(last) || first == '|' && last == '|'
}

// isUnspaced reports whether r is from a script that is written without spaces.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r >= 0x3000 && r <= 0x30ff || r >= 0xff00 && r <= 0xff60
}

func endsUnspaced(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return isUnspaced(last)
}

func (l *layout) promptText(rows []row) string {
	w := wrapping{room: l.width - l.promptMargin - l.promptIndent, firstIndent: textIndent - l.promptIndent}
	return plainText(w.undo(l.body(rows, textIndent, l.promptIndent)))
}

func (l *layout) answerLines(rows []row) []row {
	lines := l.body(rows, textIndent, textIndent)
	if l.terminalWraps {
		return lines
	}
	return wrapping{room: l.width - l.answerMargin - textIndent, markdown: true, hangs: l.modern}.undo(lines)
}

// callText returns a call as Name(arguments). The arguments hang under their own start.
func (l *layout) callText(rows []row) string {
	if len(rows) == 0 {
		return ""
	}
	indent := max(strings.IndexByte(rows[0].after(textIndent).Text, '('), 0) + textIndent
	w := wrapping{room: l.width - indent, firstIndent: textIndent - indent}
	return expandHint().ReplaceAllString(plainText(w.undo(l.body(rows, textIndent, indent))), "")
}

// outputText returns a result or a notice.
func (l *layout) outputText(rows []row) string {
	indent := textIndent
	if text, ok := strings.CutPrefix(rows[0].Text, resultHook); ok {
		if indent = resultIndent; !strings.HasPrefix(text, noBreakSpace) && !strings.HasPrefix(text, " ") {
			indent--
		}
	}
	lines, w := l.body(rows, indent, indent), wrapping{room: l.width - indent - outputMargin}
	for _, line := range lines {
		if line.Width() > w.room {
			w.room = l.width - indent
		}
	}
	return expandHint().ReplaceAllString(plainText(w.undo(lines)), "")
}
