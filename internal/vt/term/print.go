package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A lastChar remembers the last character, for REP and for what may join it.
type lastChar struct {
	cell     cell
	width    int  // 0 if there is nothing to repeat
	atCursor bool // the cursor has not moved since
}

// text prints a run of bytes, of which the first and last may be parts of characters.
func (t *Terminal) text(run []byte) {
	if len(t.partial) > 0 {
		run = t.completePartial(run)
	}
	for len(run) > 0 {
		if n := t.printSimple(run); n > 0 {
			run = run[n:]
			continue
		}
		r, size := utf8.DecodeRune(run)
		if size == 1 && !utf8.FullRune(run) {
			t.partial = append(t.partial, run...)
			return
		}
		t.printRune(r)
		run = run[size:]
	}
}

// completePartial goes on with a character that the last write ended in, and returns the rest of run.
func (t *Terminal) completePartial(run []byte) []byte {
	for i, b := range run {
		if utf8.RuneStart(b) {
			t.dropPartial()
			return run[i:]
		}
		t.partial = append(t.partial, b)
		if utf8.FullRune(t.partial) {
			whole := string(t.partial) // several replacement characters, if it is not valid
			t.partial = t.partial[:0]
			for _, r := range whole {
				t.printRune(r)
			}
			return run[i+1:]
		}
	}
	return nil
}

// dropPartial prints a replacement for each byte of a character that was cut short.
func (t *Terminal) dropPartial() {
	for range t.partial {
		t.printRune(utf8.RuneError)
	}
	t.partial = t.partial[:0]
}

// printSimple prints simple text (see measure.go) from the start of run, as far as
// the margin, and returns how much. It is the fast path of printRune.
func (t *Terminal) printSimple(run []byte) int {
	if t.modes.insert || !t.charsets.plain() {
		return 0
	}
	if t.wrapNext {
		// A character other than ASCII may join the last one, and then nothing wraps.
		if t.modes.noWrap || run[0] >= utf8.RuneSelf {
			return 0
		}
		t.wrap(1)
	}
	r := t.grid.rows[t.y]
	atEndOfText := len(r.cells) == 0 && t.x == r.asText.width
	if atEndOfText && !t.hasSideMargins() {
		return t.appendText(r, run)
	}
	room := t.rightStop() + 1 - t.x
	n := asciiLength(run[:min(len(run), room)])
	if n == 0 {
		return t.printBoxes(run, room)
	}
	span := t.printAtCursor(n)
	p := t.pen
	for i, b := range run[:len(span)] {
		c := &span[i]
		c.r = rune(b)
		c.pen = p
	}
	t.setLast(rune(run[n-1]), 1)
	t.advance(n)
	return n
}

// printBoxes is printSimple for box lines, of which full-screen programs draw many.
func (t *Terminal) printBoxes(run []byte, room int) int {
	const size = len("─")
	count := 0
	for rest := run; count < room && startsWithBox(rest); rest = rest[size:] {
		count++
	}
	if count == 0 || isCluster(t.last.cell.r) { // a cluster may end in a joiner
		return 0
	}
	span := t.printAtCursor(count)
	p := t.pen
	for i := range span {
		c := &span[i]
		c.r, _ = utf8.DecodeRune(run[i*size:])
		c.pen = p
	}
	t.setLast(span[count-1].r, 1)
	t.advance(count)
	return count * size
}

// startsWithBox reports whether text starts with a character from U+2500 to U+257F.
func startsWithBox(text []byte) bool {
	if len(text) < 3 || text[0] != 0xe2 {
		return false
	}
	inBlock := text[1] == 0x94 || text[1] == 0x95
	return inBlock && !utf8.RuneStart(text[2])
}

// setLast notes the last character that was printed.
func (t *Terminal) setLast(r rune, width int) {
	t.last.cell.r = r
	t.last.cell.pen = t.pen
	t.last.width = width
	t.last.atCursor = true
}

// printRune prints any one rune. It is the plain path, which the fast ones must agree with.
func (t *Terminal) printRune(r rune) {
	if r < utf8.RuneSelf {
		r = t.charsets.translate(r)
	} else if r < 0xa0 { // C1 controls are not acted on
		return
	}
	width := screen.RuneWidth(r)
	if screen.MayJoin(r, width) && t.join(r, width) {
		return
	}
	if width > 0 { // a mark with nothing to join is dropped
		t.put(cell{r: r, pen: t.pen}, width)
	}
}

// put writes one character at the cursor.
func (t *Terminal) put(c cell, width int) {
	if t.wrapNext || t.x+width > t.rightStop()+1 {
		wideWithoutWrap := width == 2 && t.modes.noWrap
		if wideWithoutWrap || width > t.size.Cols { // it fits nowhere
			t.last.atCursor = false
			return
		}
		if !t.modes.noWrap {
			t.wrap(width)
		}
	}
	if t.modes.insert {
		t.beforeErasingColumns(t.x, t.size.Cols)
		t.grid.insert(t.y, t.x, t.rightStop()+1, width, blank)
	}
	span := t.printAtCursor(width)
	span[0] = c
	if width == 2 {
		span[1] = cell{r: spacer, pen: c.pen}
	}
	t.last = lastChar{cell: c, width: width, atCursor: true}
	t.advance(width)
}

// advance moves the cursor past n columns that have just been written.
func (t *Terminal) advance(n int) {
	t.printed += n
	if t.fit.hasSuspect {
		t.confirmSuspect()
	}
	stop := t.rightStop()
	t.x += n
	if t.x > stop {
		t.x = stop
		t.wrapNext = true
		t.tabPending = false
		t.grid.setWrapped(t.y, false) // until more text comes
	}
}

// wrap goes on in the next row, to print a character of the given width.
func (t *Terminal) wrap(width int) {
	t.fit.noteWrap()
	if t.hasSideMargins() { // the row as a whole does not go on
		t.x = t.left
		t.index()
		return
	}
	if !t.wrapNext {
		t.leaveGap()
	}
	startsWithTab := t.wrapNext && t.tabPending && width < t.size.Cols
	movesTab := startsWithTab && t.grid.rows[t.y].takeLastTab()
	switch {
	case t.y == t.bottom:
		t.grid.setWrapped(t.y, true) // for the scrollback, if the region has one row
		t.scrollUp(1)
		t.grid.setWrapped(t.y-1, true) // scrolling has cleared it
	case t.y < t.size.Rows-1:
		t.grid.setWrapped(t.y, true)
		t.y++
	}
	t.x = 0
	if startsWithTab {
		t.x = 1 // the tab's space
	}
	if movesTab && !t.grid.hasText(t.y, 0, 1) {
		t.grid.rows[t.y].addTab(screen.Tab{Col: 0, Width: 1})
	}
	t.wrapNext = false
}

// leaveGap marks the last column as no part of the text, when a wide character wraps
// because it does not fit there. What was printed there earlier stays, except in insert mode.
func (t *Terminal) leaveGap() {
	row := *t.grid.edit(t.y)
	if t.modes.insert || t.x >= len(row) || row[t.x].isEmpty() {
		t.grid.fill(t.y, t.x, t.size.Cols, cell{r: gap})
	}
}

// repeat is REP, which prints the last character n more times. It wraps at the margin as printing does.
func (t *Terminal) repeat(last cell, width, n int) {
	for ; n > 0 && width > 0; n-- {
		t.put(last, width)
	}
	t.last.width = 0
}
