package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// Resize changes the size, which must pass Check. The primary screen is
// wrapped anew, so that no text is lost; the scrollback keeps its old rows.
// The alternate screen is cropped, because its program will draw it again.
func (t *Terminal) Resize(size screen.Size) {
	if size == t.size {
		return
	}
	t.catchUp()
	shown, modes, now := t.grid, t.modes, t.cursor
	onAlternate := shown != t.primary
	at := now
	if onAlternate {
		at = cursor(t.primary.saved)
	}
	oldRows := t.size.Rows
	t.size, t.top, t.bottom = size, 0, size.Rows-1
	t.growTabs()

	t.modes, t.cursor = Modes{}, cursor{}
	at.x, at.y, at.wrapNext = t.reflow(at, oldRows)
	if t.alternate != nil {
		t.alternate = t.alternate.cropped(size)
	}
	t.modes, t.cursor, t.last = modes, at, printed{}
	if onAlternate {
		t.primary.saved, t.grid, t.cursor = savedCursor(at), t.alternate, now
		t.moveTo(t.x, t.y)
	}
}

// reflow prints the primary screen on a new grid, and returns where the cursor went.
func (t *Terminal) reflow(at cursor, rows int) (x, y int, wrapNext bool) {
	above := t.history.popWrapped(screen.MaxRows)
	lines := t.Primary()
	lines = append(above, lines[:max(len(screen.TrimBlank(lines)), min(at.y+1, rows))]...)
	if at.y += len(above); at.wrapNext {
		at.x++
	}
	saved := t.primary.saved
	t.primary = newGrid(t.size)
	t.primary.saved, t.grid = saved, t.primary

	// The rows are counted as they scroll, so that the cursor's can be followed.
	scrolled, report := 0, t.opts.Scrolled
	defer func() { t.opts.Scrolled = report }()
	t.opts.Scrolled = func(line screen.Line, unwritten int) {
		if scrolled++; report != nil {
			report(line, unwritten)
		}
	}
	for i, line := range lines {
		end, found := 0, false
		for span := range line.Cells() {
			t.put(t.cellOf(span), span.Width)
			if end = span.Col + span.Width; i == at.y && !found && end > at.x {
				found, x, y = true, t.x-span.Width, t.y+scrolled
				if t.wrapNext {
					x++
				}
			}
		}
		if i == at.y && !found {
			x, y, wrapNext = t.x+at.x-end, t.y+scrolled, t.wrapNext
		}
		if !line.Wrapped && i < len(lines)-1 {
			t.ind()
			t.x = 0
		}
	}
	return max(0, min(x, t.size.Cols-1)), max(y-scrolled, 0), wrapNext
}

func (t *Terminal) cellOf(span screen.Span) cell {
	r, size := utf8.DecodeRuneInString(span.Text)
	if size < len(span.Text) {
		r = clusterBase + rune(t.pool.intern([]byte(span.Text)))
	}
	style := span.Style
	return cell{r, pen{style.FG, style.BG, style.Attrs, t.pool.intern([]byte(style.Link))}}
}

func (g *grid) cropped(size screen.Size) *grid {
	cropped := newGrid(size)
	cropped.saved = g.saved
	for y := range min(size.Rows, len(g.rows)) {
		row := g.edit(y)
		row.fill(size.Cols, screen.MaxCols, blank)
		cropped.rows[y].cells = *row
	}
	return cropped
}
