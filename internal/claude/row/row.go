// Package row has the styled line of text that the readers of Claude Code's
// screen work on. Start at [Row]. styles.go has the tests of a style that
// [Row.Some] and [Row.All] take, and list.go reads the marker of a list item.
package row

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

const (
	// NoBreakSpace tells the interface's own marks from an answer's.
	NoBreakSpace = "\u00a0"
	// QuoteBar starts each row of a quote.
	QuoteBar = "▎"
)

// A Row is a line of the input, or several of them joined again.
type Row struct{ screen.Line }

// Plain returns a row with no styles.
func Plain(text string) Row { return Row{Line: screen.Line{Text: text}} }

// Blank reports whether the row has no text.
func (r Row) Blank() bool { return r.Text == "" }

// Indent returns the number of spaces at the start.
func (r Row) Indent() int { return len(r.Text) - len(strings.TrimLeft(r.Text, " ")) }

// AtEdge reports whether the row has text in its first column.
func (r Row) AtEdge() bool { return r.Text != "" && r.Text[0] != ' ' }

// MarkedBy reports whether the row starts with one of the glyphs, and no
// text touches it. "● Yes" is marked by ●, and "●Yes" is not.
func (r Row) MarkedBy(glyphs string) bool {
	first, size := utf8.DecodeRuneInString(r.Text)
	rest := r.Text[size:]
	standsAlone := rest == "" || rest[0] == ' ' || strings.HasPrefix(rest, NoBreakSpace)
	return standsAlone && r.AtEdge() && strings.ContainsRune(glyphs, first)
}

// After returns the row without its first n characters.
func (r Row) After(n int) Row {
	offset := 0
	for ; n > 0 && offset < len(r.Text); n-- {
		_, size := utf8.DecodeRuneInString(r.Text[offset:])
		offset += size
	}
	return r.Part(offset, len(r.Text))
}

// Outdent removes up to n spaces from the start.
func (r Row) Outdent(n int) Row { return r.Part(min(n, r.Indent()), len(r.Text)) }

// Trim returns the row without spaces at either end.
func (r Row) Trim() Row { return r.Part(0, len(r.Trimmed())).Outdent(len(r.Text)) }

// Part returns what is between two offsets in the text.
func (r Row) Part(from, to int) Row { return Row{r.Slice(from, to)} }

// FirstStyle returns the style of the first character that is not a space.
func (r Row) FirstStyle() screen.Style {
	for text, style := range r.Styled() {
		if strings.TrimSpace(text) != "" {
			return style
		}
	}
	return screen.Style{}
}

// Some reports whether any visible text has a style that passes the test.
func (r Row) Some(test func(screen.Style) bool) bool {
	for text, style := range r.Styled() {
		if test(style) && strings.TrimSpace(text) != "" {
			return true
		}
	}
	return false
}

// All reports whether the row has text, and all of it passes the test.
func (r Row) All(test func(screen.Style) bool) bool {
	return !r.Blank() && !r.Some(func(style screen.Style) bool { return !test(style) })
}

// A Builder makes a row piece by piece.
type Builder struct {
	text []byte
	runs []screen.Run
}

// Add appends text in one style.
func (b *Builder) Add(text string, style screen.Style) {
	if text == "" {
		return
	}
	if len(b.runs) == 0 || b.runs[len(b.runs)-1].Style != style {
		b.runs = append(b.runs, screen.Run{Offset: len(b.text), Style: style})
	}
	b.text = append(b.text, text...)
}

// AddRow appends a row with its styles.
func (b *Builder) AddRow(r Row) {
	for text, style := range r.Styled() {
		b.Add(text, style)
	}
}

// Take returns the row without spaces at its end, and empties the builder.
func (b *Builder) Take() Row {
	r := Plain(string(b.text))
	isStyled := func(run screen.Run) bool { return run.Style != screen.Style{} }
	if slices.ContainsFunc(b.runs, isStyled) {
		r.Runs = b.runs
	}
	b.text = b.text[:0]
	b.runs = b.runs[:0]
	return r.Part(0, len(r.Trimmed())) // which copies the runs
}

// TrimBlank removes the blank rows at both ends.
func TrimBlank(rows []Row) []Row {
	for len(rows) > 0 && rows[len(rows)-1].Blank() {
		rows = rows[:len(rows)-1]
	}
	for len(rows) > 0 && rows[0].Blank() {
		rows = rows[1:]
	}
	return rows
}

// Join returns the text of the rows, with a newline between them.
func Join(rows []Row) string {
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.Text
	}
	return strings.Join(texts, "\n")
}

// LastIndex returns the index of the last item that passes the test, or -1.
func LastIndex[Item any](items []Item, test func(Item) bool) int {
	for i, item := range slices.Backward(items) {
		if test(item) {
			return i
		}
	}
	return -1
}
