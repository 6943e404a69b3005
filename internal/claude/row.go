package claude

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A row is a line of the input, or several of them joined again.
type row struct{ screen.Line }

func (r row) blank() bool { return r.Text == "" }

func (r row) indent() int { return len(r.Text) - len(strings.TrimLeft(r.Text, " ")) }

// atEdge reports whether the row has text in its first column.
func (r row) atEdge() bool { return r.Text != "" && r.Text[0] != ' ' }

// markedBy reports whether the row starts with one of the glyphs, on its own.
func (r row) markedBy(glyphs string) bool {
	first, size := utf8.DecodeRuneInString(r.Text)
	rest := r.Text[size:]
	return r.atEdge() && strings.ContainsRune(glyphs, first) && (rest == "" || rest[0] == ' ' || strings.HasPrefix(rest, noBreakSpace))
}

// startsMessage reports whether the row has the mark of a prompt or of an answer.
func (r row) startsMessage() bool { return r.markedBy(promptMarks + answerMarks) }

// after returns the row without its first n characters.
func (r row) after(n int) row {
	offset := 0
	for ; n > 0 && offset < len(r.Text); n-- {
		_, size := utf8.DecodeRuneInString(r.Text[offset:])
		offset += size
	}
	return r.slice(offset, len(r.Text))
}

// outdent removes up to n spaces from the start.
func (r row) outdent(n int) row { return r.slice(min(n, r.indent()), len(r.Text)) }

func (r row) trimmed() row { return r.slice(0, len(r.Trimmed())).outdent(len(r.Text)) }

func (r row) slice(from, to int) row { return row{r.Slice(from, to)} }

// firstStyle returns the style of the first character that is not a space.
func (r row) firstStyle() screen.Style {
	for text, style := range r.Styled() {
		if strings.TrimSpace(text) != "" {
			return style
		}
	}
	return screen.Style{}
}

// some reports whether any visible text has a style that passes the test.
func (r row) some(test func(screen.Style) bool) bool {
	for text, style := range r.Styled() {
		if test(style) && strings.TrimSpace(text) != "" {
			return true
		}
	}
	return false
}

// all reports whether the row has text, and all of it passes the test.
func (r row) all(test func(screen.Style) bool) bool {
	return !r.blank() && !r.some(func(style screen.Style) bool { return !test(style) })
}

// A rowBuilder makes a row piece by piece.
type rowBuilder struct {
	text []byte
	runs []screen.Run
}

func (b *rowBuilder) add(text string, style screen.Style) {
	if n := len(b.runs); text != "" && (n == 0 || b.runs[n-1].Style != style) {
		b.runs = append(b.runs, screen.Run{Offset: len(b.text), Style: style})
	}
	b.text = append(b.text, text...)
}

func (b *rowBuilder) addRow(r row) {
	for text, style := range r.Styled() {
		b.add(text, style)
	}
}

// take returns the row without spaces at its end, and empties the builder.
func (b *rowBuilder) take() row {
	r := row{screen.Line{Text: string(b.text)}}
	if len(b.runs) > 1 || len(b.runs) == 1 && b.runs[0].Style != (screen.Style{}) {
		r.Runs = b.runs
	}
	b.text, b.runs = b.text[:0], b.runs[:0]
	return r.slice(0, len(r.Trimmed()))
}

func trimBlank(rows []row) []row {
	for len(rows) > 0 && rows[len(rows)-1].blank() {
		rows = rows[:len(rows)-1]
	}
	return rows[max(slices.IndexFunc(rows, func(r row) bool { return !r.blank() }), 0):]
}

func plainText(rows []row) string {
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.Text
	}
	return strings.Join(texts, "\n")
}

// lastIndex returns the index of the last item that passes the test, or -1.
func lastIndex[Item row | block](items []Item, test func(Item) bool) int {
	for i, item := range slices.Backward(items) {
		if test(item) {
			return i
		}
	}
	return -1
}
