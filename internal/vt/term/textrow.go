package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A textRow is the fast path for a draft that has only been added to, from its
// left edge. Most rows scroll off or are erased like that, so they never need
// cells. Anything else that is done to the row turns it into cells first.
type textRow struct {
	text  []byte
	runs  []penRun
	width int
}

// A penRun is text in one pen, from offset up to the next run.
type penRun struct {
	offset int
	pen
}

func (r *textRow) reset() {
	r.text = r.text[:0]
	r.runs = r.runs[:0]
	r.width = 0
}

// runEnd returns the offset at which run i ends.
func (r *textRow) runEnd(i int) int {
	if i+1 < len(r.runs) {
		return r.runs[i+1].offset
	}
	return len(r.text)
}

// appendText prints the simple start of run at the end of the cursor's row, and returns its length.
func (t *Terminal) appendText(r *row, run []byte) int {
	room := t.size.Cols - t.x
	n := min(len(run), room)
	width := n
	if asciiLength(run[:n]) < n {
		n, width = t.widths.measure(run, room)
	}
	if n == 0 {
		return 0
	}
	if !r.draft {
		t.grid.open(t.y)
	}
	row := &r.asText
	if len(row.runs) == 0 || row.runs[len(row.runs)-1].pen != t.pen {
		row.runs = append(row.runs, penRun{offset: len(row.text), pen: t.pen})
	}
	row.text = append(row.text, run[:n]...)
	row.width += width
	r.unwritten = min(r.unwritten, t.x)
	r.forgetBlanks(t.x, t.x+width)
	t.noteUnseen(r, t.x, t.x+width)

	last, lastWidth := rune(run[n-1]), 1
	if last >= utf8.RuneSelf {
		last, _ = utf8.DecodeLastRune(run[:n])
		lastWidth = screen.RuneWidth(last)
	}
	t.setLast(last, lastWidth)
	t.advance(width)
	return n
}

// padTo adds plain spaces up to a column, which look like the empty cells that they replace.
func (r *textRow) padTo(width int) {
	if r.width < width && r.runs[len(r.runs)-1].pen != (pen{}) {
		r.runs = append(r.runs, penRun{offset: len(r.text)})
	}
	for ; r.width < width; r.width++ {
		r.text = append(r.text, ' ')
	}
}

// expandText turns a row's text into cells.
func (g *grid) expandText(r *row) {
	for i, run := range r.asText.runs {
		text := r.asText.text[run.offset:r.asText.runEnd(i)]
		for len(text) > 0 {
			char, size := utf8.DecodeRune(text)
			width := screen.RuneWidth(char)
			if next, nextSize := utf8.DecodeRune(text[size:]); isAccent(next) {
				size += nextSize
				char = g.texts.internCluster(text[:size])
			}
			r.cells = append(r.cells, cell{r: char, pen: run.pen})
			if width == 2 {
				r.cells = append(r.cells, cell{r: spacer, pen: run.pen})
			}
			text = text[size:]
		}
	}
	r.asText.reset()
}

// line is what a lineBuilder makes of the row's cells. A wrapped row must be full.
func (r *textRow) line(wrapped bool, blanks *screen.Blanks, texts *pool) screen.Line {
	runs, end := r.runs, len(r.text)
	if !wrapped {
		runs, end = r.trimmed()
	}
	line := screen.Line{Text: string(r.text[:end]), Wrapped: wrapped, Blanks: blanks}
	isOnePlainRun := len(runs) == 1 && runs[0].pen == pen{}
	if len(runs) == 0 || isOnePlainRun {
		return line
	}
	line.Runs = make([]screen.Run, len(runs))
	for i, run := range runs {
		line.Runs[i] = screen.Run{Offset: run.offset, Style: run.style(texts)}
	}
	return line
}

// trimmed returns the runs and the length of the text, without the spaces at its end that do not show.
func (r *textRow) trimmed() (runs []penRun, end int) {
	runs, end = r.runs, len(r.text)
	for end > 0 && r.text[end-1] == ' ' {
		last := &runs[len(runs)-1]
		if last.showsOnSpace() {
			break
		}
		end--
		if end == last.offset {
			runs = runs[:len(runs)-1]
		}
	}
	return runs, end
}
