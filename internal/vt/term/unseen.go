package term

import (
	"terminal-capture/internal/vt/escape"
)

// Text is unseen from when it is printed until Options.Erasing gets it, which is just before
// any of it would be lost. Erasing what has been seen makes no call, so a line that is
// drawn over another is never reported as a mixture of the two:
//
//	"ERROR"      ERROR
//	"\rok"       okROR    Erasing gets "ERROR" first
//	"\x1b[K"     ok       no call

// columns is the range [from, to) of a row.
type columns struct{ from, to int }

func (c columns) isEmpty() bool { return c.from >= c.to }

// noteUnseen is called when columns [from, to) of a row are printed in.
func (t *Terminal) noteUnseen(r *row, from, to int) {
	if t.opts.Erasing == nil {
		return
	}
	if !r.unseen.isEmpty() {
		from = min(from, r.unseen.from)
		to = max(to, r.unseen.to)
	}
	r.unseen = columns{from: from, to: to}
}

// printAtCursor returns n cells from the cursor on, to be printed in.
func (t *Terminal) printAtCursor(n int) []cell {
	if t.opts.Erasing != nil {
		t.beforeErasingColumns(t.x, t.x+n)
		t.noteUnseen(t.grid.rows[t.y], t.x, t.x+n)
	}
	return t.grid.print(t.y, t.x, t.x+n)
}

// beforeErasingColumns is called before columns [from, to) of the cursor's row change.
func (t *Terminal) beforeErasingColumns(from, to int) {
	if unseen := t.grid.rows[t.y].unseen; from < unseen.to && to > unseen.from {
		t.reportUnseen()
	}
}

// beforeErasingRows is called before rows [from, to) change.
func (t *Terminal) beforeErasingRows(from, to int) {
	for _, r := range t.grid.rows[from:to] {
		if !r.unseen.isEmpty() {
			t.reportUnseen()
			return
		}
	}
}

// beforeCSI reports the unseen text if the sequence would erase, move or hide some.
func (t *Terminal) beforeCSI(seq *escape.Sequence) {
	switch seq.Final {
	case 'K': // EL
		t.beforeErasingInLine(seq.Param(0))
	case 'J': // ED
		t.beforeErasingInDisplay(seq.Param(0))
	case 'X': // ECH
		t.beforeErasingColumns(t.x, t.x+seq.Count(0))
	case 'L', 'M': // IL, DL
		t.beforeErasingRows(t.y, t.size.Rows)
	case 'T': // SD
		t.beforeErasingRows(0, t.size.Rows)
	case '@', 'P', 'A', '}', '~':
		if seq.Intermediate != 0 { // SL, SR, DECIC, DECDC
			t.beforeErasingRows(0, t.size.Rows)
		} else if seq.Final == '@' || seq.Final == 'P' { // ICH, DCH
			t.beforeErasingColumns(t.x, t.size.Cols)
		}
	case 'h', 'l':
		if switchesScreen(seq) {
			t.beforeErasingRows(0, t.size.Rows)
		}
	}
}

// beforeEscape is beforeCSI for an escape sequence.
func (t *Terminal) beforeEscape(seq *escape.Sequence) {
	resets := seq.Intermediate == 0 && seq.Final == 'c'
	scrollsDown := seq.Intermediate == 0 && seq.Final == 'M' && t.y == t.top
	fillsScreen := seq.Intermediate == '#' && seq.Final == '8'
	if resets || scrollsDown || fillsScreen {
		t.beforeErasingRows(0, t.size.Rows)
	}
}

func (t *Terminal) beforeErasingInLine(which int) {
	switch which {
	case eraseToEnd:
		t.beforeErasingColumns(t.x, t.size.Cols)
	case eraseToStart:
		t.beforeErasingColumns(0, t.x+1)
	case eraseAll:
		t.beforeErasingColumns(0, t.size.Cols)
	}
}

func (t *Terminal) beforeErasingInDisplay(which int) {
	t.beforeErasingInLine(which)
	switch which {
	case eraseToEnd:
		t.beforeErasingRows(t.y+1, t.size.Rows)
	case eraseToStart:
		t.beforeErasingRows(0, t.y)
	case eraseAll:
		t.beforeErasingRows(0, t.size.Rows)
	case eraseScrollback:
		if t.opts.Wiping != nil {
			t.opts.Wiping()
		}
	}
}

func switchesScreen(seq *escape.Sequence) bool {
	for i := range seq.Len() {
		switch seq.Param(i) {
		case modeAlternate, modeAlternateClear, modeAlternateSaveCursor:
			return seq.Private == '?'
		}
	}
	return false
}

// reportUnseen passes Options.Erasing the lines from the first with unseen text to the last. There must be one.
func (t *Terminal) reportUnseen() {
	rows := t.grid.rows
	first, last := 0, len(rows)-1
	for rows[first].unseen.isEmpty() {
		first++
	}
	for rows[last].unseen.isEmpty() {
		last--
	}
	for first > 0 && rows[first-1].wrapped {
		first--
	}
	for last < len(rows)-1 && rows[last].wrapped {
		last++
	}
	t.erasing = t.erasing[:0]
	for y := first; y <= last; y++ {
		t.erasing = append(t.erasing, t.line(t.grid, y))
		rows[y].unseen = columns{}
	}
	t.opts.Erasing(t.erasing)
}
