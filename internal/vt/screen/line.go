package screen

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A Line is one row.
type Line struct {
	// Text has a wide character once. It ends in spaces only where they show,
	// as a coloured background does, or where the row is wrapped.
	Text string
	// Runs divides Text by style. It is nil if all of Text is plain.
	Runs []Run
	// Wrapped means that the text reached the margin and goes on in the next row.
	Wrapped bool
	// Blanks is nil if the row has none, or the terminal does not record them.
	Blanks *Blanks
}

// Blanks are what a program has printed in a row that looks like nothing at all:
//
//	"a\tb  \r\n"    Tabs: {Col: 1, Width: 7}    End: 11
type Blanks struct {
	Tabs []Tab // from left to right
	// End is the column after the spaces that the line ends in, or 0 if there are none.
	End int
}

// A Tab is the blank columns that a tab has passed over. At the right margin there may be none.
type Tab struct{ Col, Width int }

// End returns the column after it.
func (t Tab) End() int { return t.Col + t.Width }

// A Run is a stretch of one style. It ends where the next begins, and no
// cluster crosses that border.
type Run struct {
	Offset int // in Line.Text
	Style  Style
}

// A Span is a piece of a line, with its place on the screen.
type Span struct {
	Text       string
	Col, Width int
	Style      Style
}

// Trimmed returns the text without spaces at its end.
func (l Line) Trimmed() string { return strings.TrimRight(l.Text, " ") }

// Slice returns the part of the line between two offsets in its text.
func (l Line) Slice(from, to int) Line {
	part := Line{Text: l.Text[from:to]}
	if from == to {
		return part
	}
	for i, run := range l.Runs {
		if run.Offset < to && l.runEnd(i) > from {
			part.Runs = append(part.Runs, Run{Offset: max(run.Offset-from, 0), Style: run.Style})
		}
	}
	return part
}

// runEnd returns the offset at which run i ends.
func (l Line) runEnd(i int) int {
	if i+1 < len(l.Runs) {
		return l.Runs[i+1].Offset
	}
	return len(l.Text)
}

// Columns returns the part of the line in columns [from, to). Half a wide character is a space.
func (l Line) Columns(from, to int) Line {
	var built Builder
	for cell := range l.Cells() {
		inside := min(cell.Col+cell.Width, to) - max(cell.Col, from)
		if inside <= 0 {
			continue
		}
		if inside < cell.Width {
			cell.Text = " "
		}
		built.Add(cell.Text, cell.Style)
	}
	part := built.Line()
	return part.Slice(0, part.visibleLength())
}

// visibleLength returns the length of the text without the spaces at its end that do not show.
func (l Line) visibleLength() (length int) {
	offset := 0
	for text, style := range l.Styled() {
		visible := text
		if !style.showsOnSpace() {
			visible = strings.TrimRight(text, " ")
		}
		if visible != "" {
			length = offset + len(visible)
		}
		offset += len(text)
	}
	return length
}

// Styled yields the text of each run, with its style.
func (l Line) Styled() iter.Seq2[string, Style] {
	return func(yield func(string, Style) bool) {
		if l.Runs == nil && l.Text != "" {
			yield(l.Text, Style{})
		}
		for i, run := range l.Runs {
			if !yield(l.Text[run.Offset:l.runEnd(i)], run.Style) {
				return
			}
		}
	}
}

// Spans yields each run with its columns.
func (l Line) Spans() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		col := 0
		for text, style := range l.Styled() {
			width := Width(text)
			if !yield(Span{Text: text, Col: col, Width: width, Style: style}) {
				return
			}
			col += width
		}
	}
}

// Cells yields each character, or cluster, with its columns.
func (l Line) Cells() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		col := 0
		for text, style := range l.Styled() {
			for cluster, width := range Clusters(text) {
				if !yield(Span{Text: cluster, Col: col, Width: width, Style: style}) {
					return
				}
				col += width
			}
		}
	}
}

// Width returns the number of columns that the line takes.
func (l Line) Width() (width int) {
	for text := range l.Styled() {
		width += Width(text)
	}
	return width
}

// Width returns the number of columns that text takes.
func Width(text string) (width int) {
	if isASCII(text) {
		return len(text)
	}
	for _, w := range Clusters(text) {
		width += w
	}
	return width
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
