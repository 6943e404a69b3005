package term

import (
	"slices"

	"terminal-capture/internal/vt/screen"
)

// Blanks says whether lines tell which of their blank columns the program has printed. See screen.Blanks.
type Blanks uint8

const (
	// BlanksOff records none.
	BlanksOff Blanks = iota
	// BlanksRecorded records them, and changes nothing in what is drawn.
	BlanksRecorded
	// BlanksVerbatim is for copying text, not for showing it. A tab is a character of one column,
	// which wraps and overwrites like any other. Spaces end a line only directly before CR LF.
	BlanksVerbatim
)

// maxTabs bounds the tabs of a row, since those at the margin take no room.
const maxTabs = 1024

// rowBlanks is the record of one row. It is beside the cells, so that it has no bearing on what is drawn.
type rowBlanks struct {
	screen.Blanks
	// spacesTo becomes End if a line feed comes before the row changes.
	spacesTo int
}

// editBlanks returns the row's record, to be changed.
func (r *row) editBlanks() *rowBlanks {
	if r.blanks == nil {
		r.blanks = new(rowBlanks)
	}
	r.line = nil
	return r.blanks
}

// forgetBlanks is called when columns [from, to) change.
func (r *row) forgetBlanks(from, to int) {
	if r.blanks != nil {
		r.dropBlanks(from, to)
	}
}

func (r *row) dropBlanks(from, to int) {
	b := r.editBlanks()
	if from < b.End && to >= b.End {
		b.End = 0
	}
	if from < b.spacesTo {
		b.spacesTo = 0
	}
	if len(b.Tabs) == 0 || b.Tabs[len(b.Tabs)-1].End() <= from {
		return
	}
	b.Tabs = slices.DeleteFunc(b.Tabs, func(tab screen.Tab) bool {
		first := min(tab.Col, tab.End()-1) // a tab of no width goes with the column before it
		return first < to && tab.End() > from
	})
}

// addTab records a tab, in place of any that were in its columns.
func (r *row) addTab(tab screen.Tab) {
	if tab.Width > 0 {
		r.forgetBlanks(tab.Col, tab.End())
	}
	b := r.editBlanks()
	if len(b.Tabs) >= maxTabs && tab.Width == 0 {
		return
	}
	b.Tabs = append(b.Tabs, tab)
	for i := len(b.Tabs) - 1; i > 0 && b.Tabs[i-1].Col > tab.Col; i-- {
		b.Tabs[i-1], b.Tabs[i] = b.Tabs[i], b.Tabs[i-1]
	}
	r.unwritten = min(r.unwritten, tab.Col)
}

// export returns a copy for a line, or nil if there is nothing to tell.
func (b *rowBlanks) export() *screen.Blanks {
	if b == nil || len(b.Tabs) == 0 && b.End == 0 {
		return nil
	}
	return b.clone()
}

// clone takes one allocation for a row with few tabs, as most are.
func (b *rowBlanks) clone() *screen.Blanks {
	cloned := new(struct {
		screen.Blanks
		few [3]screen.Tab
	})
	cloned.Tabs = append(cloned.few[:0], b.Tabs...)
	cloned.End = b.End
	return &cloned.Blanks
}

// importBlanks is the reverse of export.
func importBlanks(b *screen.Blanks) *rowBlanks {
	if b == nil {
		return nil
	}
	return &rowBlanks{Blanks: screen.Blanks{Tabs: slices.Clone(b.Tabs), End: b.End}}
}

// nextColumn returns the cursor's column, or the one past the margin during a pending wrap.
func (t *Terminal) nextColumn() int {
	if t.wrapNext {
		return t.x + 1
	}
	return t.x
}

// recordTab is HT while blanks are recorded. A tab that passes over text only moves the cursor.
func (t *Terminal) recordTab() {
	if t.opts.Blanks == BlanksVerbatim {
		t.put(cell{r: ' ', pen: t.pen}, 1)
		t.grid.rows[t.y].addTab(screen.Tab{Col: t.nextColumn() - 1, Width: 1})
		return
	}
	from := t.nextColumn()
	r := t.grid.rows[t.y]
	isAfterText := r.isBlankFrom(from)
	t.moveByTab()
	to := t.nextColumn()
	if !isAfterText && t.grid.hasText(t.y, from, to) {
		return
	}
	r.addTab(screen.Tab{Col: from, Width: to - from})
	t.noteUnseen(r, from, to)
}

// hasText reports whether columns [from, to) of row y hold anything but spaces.
func (g *grid) hasText(y, from, to int) bool {
	row := *g.edit(y)
	passed := row[min(from, len(row)):min(to, len(row))]
	return slices.ContainsFunc(passed, func(c cell) bool { return c.r != ' ' })
}

// takeLastTab removes the last tab from the row's record, and reports whether there was one.
func (r *row) takeLastTab() bool {
	if r.blanks == nil || len(r.blanks.Tabs) == 0 {
		return false
	}
	b := r.editBlanks()
	b.Tabs = b.Tabs[:len(b.Tabs)-1]
	return true
}

// noteSpaces is called before CR, LF and EL, any of which may follow the last character of a line.
func (t *Terminal) noteSpaces() {
	afterSpace := t.last.atCursor && t.last.cell.r == ' '
	if afterSpace && t.opts.Blanks != BlanksOff {
		t.grid.rows[t.y].editBlanks().spacesTo = t.nextColumn()
	}
}

// recordLineEnd is called before each control character. Spaces count as the
// end of a line when a line feed follows them, and not when they only rub text out:
//
//	"ok  \r\n"             "ok  "
//	"ok  \x1b[m\x1b[K\n"   "ok  "
//	"    \rok\r\n"         "ok"
func (t *Terminal) recordLineEnd(control byte, afterText bool) {
	if control != '\r' && control != '\n' {
		return
	}
	t.noteSpaces()
	r := t.grid.rows[t.y]
	if r.blanks == nil || r.blanks.spacesTo == 0 {
		return
	}
	b := r.editBlanks()
	isDirect := control == '\r' && afterText || control == '\n' && t.afterCR
	switch {
	case t.opts.Blanks == BlanksVerbatim && !isDirect:
		b.spacesTo = 0
	case control == '\n':
		b.End = b.spacesTo
		b.spacesTo = 0
	}
}
