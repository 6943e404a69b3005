package layout

import (
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A wrapping is how Claude Code broke some text into rows: at spaces, and
// inside a word only if the word is wider than a row.
//
//	Some tokens cannot be broken at a space:
//	https://example.com/a/very/long/path/that/keeps/going/well
//	/past/the/right/edge/of/the/terminal/window/and/then/some/
//	more/index.html?query=1 is one of them.
type wrapping struct {
	room        int  // columns in a row
	firstIndent int  // how much less room the first row had
	markdown    bool // lists, quotes and tables start lines of their own
	hangs       bool // the later rows of a list item or a quote have a hanging indent
}

// A joint is what stood between two rows before they were wrapped.
type joint uint8

const (
	lineBreak joint = iota
	space
	midWord
)

// undo joins each row to the one before if its first word would not have fitted there.
func (w wrapping) undo(rows []row.Row) []row.Row {
	var lines []row.Row
	var line row.Builder
	hang := "" // what the later rows of this line start with
	free := 0  // columns at the end of the row above
	for i, r := range rows {
		j := w.jointAbove(rows, i, hang, free)
		carriesSpace := j == space && free == 0 && !strings.HasPrefix(r.Text, hang+" ")
		free = w.freeColumns(r, i == 0, carriesSpace)
		if j != lineBreak {
			if j == space {
				line.Add(" ", screen.Style{})
			}
			line.AddRow(r.Part(len(hang), len(r.Text)).Outdent(1))
			continue
		}
		if i > 0 {
			lines = append(lines, line.Take())
		}
		line.AddRow(r)
		if w.hangs && !r.Blank() && !staysInItem(r, hang) {
			hang = hangingIndent(r)
		}
	}
	return append(lines, line.Take())
}

// freeColumns returns how much room a row has left. The space after a full row is
// carried over to the next, and takes a column there even if it is not drawn:
//
//	one two three|
//	four five six|  would be one too many, so "six" goes down
func (w wrapping) freeColumns(r row.Row, isFirst, carriesSpace bool) int {
	free := w.room - r.Width()
	switch {
	case isFirst:
		return free - w.firstIndent
	case carriesSpace && free > 0:
		return free - 1
	}
	return free
}

// staysInItem reports whether r is another line of the list item whose later rows start with hang.
func staysInItem(r row.Row, hang string) bool {
	return hang != "" && strings.HasPrefix(r.Text, hang) && hangingIndent(r) == ""
}

// hangingIndent returns what the later rows of a quote or a list item start with:
//
//	▎ Auto mode lets Claude handle permission prompts
//	▎ automatically.
//
//	- Tools, with a description that is long enough
//	  to wrap
func hangingIndent(r row.Row) string {
	const quote = row.QuoteBar + " "
	rest := r.Text
	for strings.HasPrefix(rest, quote) {
		rest = rest[len(quote):]
	}
	bars := r.Text[:len(r.Text)-len(rest)]
	item, isItem := row.ListItemOf(rest)
	if !isItem || r.All(row.IsCodeColour) || r.Some(row.IsSyntax) { // code has no lists
		return bars
	}
	return bars + strings.Repeat(" ", item.Content())
}

// jointAbove says what stood between row i and the one before it, which has free columns left.
func (w wrapping) jointAbove(rows []row.Row, i int, hang string, free int) joint {
	if i == 0 || rows[i-1].Blank() {
		return lineBreak
	}
	above := rows[i-1].Text
	text, hasHang := strings.CutPrefix(rows[i].Text, hang)
	if !hasHang || text == "" || free < 0 {
		return lineBreak
	}
	if rest, ok := strings.CutPrefix(text, " "); ok {
		// The space after a word that fills its row is carried over. Any other is an indent.
		if free == 0 && !strings.HasPrefix(rest, " ") {
			return space
		}
		return lineBreak
	}
	if w.markdown && startsMarkdownLine(above, text) {
		return lineBreak
	}

	room := w.room - screen.Width(hang)
	wordAbove := above[strings.LastIndexByte(above, ' ')+1:]
	word, _, _ := strings.Cut(text, " ")
	wordWidth := screen.Width(word)
	first, _ := utf8.DecodeRuneInString(word)
	aboveIsFull := free < screen.RuneWidth(first)
	startsAddress := strings.Contains(word, "://")
	eachIsOneWord := word == text && !strings.Contains(strings.TrimSpace(above), " ")
	switch {
	case aboveIsFull && screen.Width(wordAbove)+wordWidth > room && !startsAddress:
		return midWord // together they are a word that is wider than a row
	case wordWidth < free:
		return lineBreak // it would have fitted
	case row.EndsUnspaced(above) && row.IsUnspaced(first), eachIsOneWord && !aboveIsFull:
		return lineBreak // long runs without spaces, one to a line
	case free <= 1:
		return space
	}
	whole := wordWidth + w.restOfWordWidth(rows[i:], hang)
	if whole <= room || savesBreak(whole, free, room) {
		return space
	}
	return lineBreak
}

// restOfWordWidth returns how much of the word that starts the rows is on the later ones.
func (w wrapping) restOfWordWidth(rows []row.Row, hang string) int {
	width := 0
	for i := 0; i+1 < len(rows); i++ {
		if rows[i].Width() != w.room || strings.Contains(strings.TrimPrefix(rows[i].Text, hang), " ") {
			break
		}
		next, _, _ := strings.Cut(strings.TrimPrefix(rows[i+1].Text, hang), " ")
		width += screen.Width(next)
	}
	return width
}

// savesBreak reports whether a word that is wider than a row is broken fewer
// times if it starts on a new row than in the free columns of the row above.
// Only then does Claude Code move it down.
func savesBreak(width, free, room int) bool {
	onNewRow := (width - 1) / room
	onRowAbove := 1 + (width-free)/room
	return onNewRow < onRowAbove
}

// startsMarkdownLine reports whether text begins something that has a line of its
// own in Markdown: a list item, a quote, or a row of a table.
func startsMarkdownLine(above, text string) bool {
	_, isItem := row.ListItemOf(text)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(above)
	isBoxed := isBoxDrawing(first) || isBoxDrawing(last)
	isPipeTable := first == '|' && last == '|'
	return isItem || isBoxed || isPipeTable
}

// isBoxDrawing reports whether r is in Unicode's Box Drawing or Block Elements.
func isBoxDrawing(r rune) bool { return r >= 0x2500 && r <= 0x259f }
