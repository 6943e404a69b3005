package term

import (
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// maxCluster caps the bytes in one cell. The longest emoji takes 35.
const maxCluster = 64

// A lastChar remembers the last character, for REP and for what may join it.
type lastChar struct {
	cell     cell
	width    int  // 0 if there is nothing to repeat
	atCursor bool // the cursor has not moved since
}

// text prints a run of bytes, of which the first and last may be parts of characters.
func (t *Terminal) text(run []byte) {
	for len(t.partial) > 0 && len(run) > 0 {
		if utf8.RuneStart(run[0]) {
			t.dropPartial()
			break
		}
		t.partial, run = append(t.partial, run[0]), run[1:]
		if whole := t.partial; utf8.FullRune(whole) {
			t.partial = t.partial[:0]
			for _, r := range string(whole) {
				t.printRune(r)
			}
		}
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

// dropPartial prints a replacement for each byte of a character that was cut short.
func (t *Terminal) dropPartial() {
	for range t.partial {
		t.printRune(utf8.RuneError)
	}
	t.partial = t.partial[:0]
}

// printSimple prints simple text from the start of run, as far as the margin,
// and returns how much. It is the fast path of printRune.
func (t *Terminal) printSimple(run []byte) int {
	if t.modes.insert || !t.charsets.plain() {
		return 0
	}
	if t.wrapNext && (t.modes.noWrap || run[0] >= utf8.RuneSelf) {
		return 0
	} else if t.wrapNext {
		t.wrap(1)
	}
	r := t.grid.rows[t.y]
	if len(r.cells) == 0 && t.x == r.asText.width && !t.hasSideMargins() {
		return t.appendText(r, run)
	}
	room := t.rightStop() + 1 - t.x
	n := asciiLength(run[:min(len(run), room)])
	if n == 0 {
		return t.printBoxes(run, room)
	}
	span := t.grid.print(t.y, t.x, t.x+n)
	p := t.pen
	for i, b := range run[:len(span)] {
		c := &span[i]
		c.r, c.pen = rune(b), p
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
	if count == 0 || t.last.cell.r > clusterBase { // which may end in a joiner
		return 0
	}
	span, p := t.grid.print(t.y, t.x, t.x+count), t.pen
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
	return len(text) >= 3 && text[0] == 0xe2 && text[1]&^1 == 0x94 && !utf8.RuneStart(text[2])
}

// setLast notes the last character that was printed.
func (t *Terminal) setLast(r rune, width int) {
	t.last.cell.r, t.last.cell.pen = r, t.pen
	t.last.width, t.last.atCursor = width, true
}

func (t *Terminal) printRune(r rune) {
	if r < utf8.RuneSelf {
		r = t.charsets.translate(r)
	} else if r < 0xa0 { // C1 controls are not acted on
		return
	}
	width := screen.RuneWidth(r)
	if screen.MayJoin(r, width) && (t.join(r, width) || width == 0) {
		return
	}
	t.put(cell{r, t.pen}, width)
}

// put writes one character at the cursor.
func (t *Terminal) put(c cell, width int) {
	if t.wrapNext || t.x+width > t.rightStop()+1 {
		switch {
		case width > t.size.Cols, width == 2 && t.modes.noWrap:
			t.last.atCursor = false
			return
		case !t.modes.noWrap:
			t.wrap(width)
		}
	}
	if t.modes.insert {
		t.grid.insert(t.y, t.x, t.rightStop()+1, width, blank)
	}
	span := t.grid.print(t.y, t.x, t.x+width)
	span[0] = c
	if width == 2 {
		span[1] = cell{spacer, c.pen}
	}
	t.last = lastChar{c, width, true}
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
		t.x, t.wrapNext, t.tabPending = stop, true, false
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
		row := *t.grid.edit(t.y)
		if t.modes.insert || t.x >= len(row) || row[t.x].isEmpty() {
			t.grid.fill(t.y, t.x, t.size.Cols, cell{r: gap})
		}
	}
	switch {
	case t.y == t.bottom:
		t.grid.setWrapped(t.y, true)
		t.scrollUp(1)
		t.grid.setWrapped(t.y-1, true)
	case t.y < t.size.Rows-1:
		t.grid.setWrapped(t.y, true)
		t.y++
	}
	t.x = 0
	if t.wrapNext && t.tabPending && width < t.size.Cols {
		t.x = 1
	}
	t.wrapNext = false
}

// join adds r to the character before the cursor, if it belongs there. A mark
// joins whatever is there; an emoji only one that was printed just before it.
func (t *Terminal) join(r rune, width int) bool {
	x := t.x
	if !t.wrapNext {
		x--
	}
	if x < 0 || width != 0 && !t.last.atCursor {
		return false
	}
	t.compactPool()
	row := t.grid.edit(t.y)
	if x >= len(*row) {
		row.span(x, x+1)[0] = blank
	}
	x, cluster := row.clusterAt(x, &t.pool)
	oldWidth := cluster.Width
	if !cluster.Join(r, width) {
		return false
	}
	c := (*row)[x]
	text := make([]byte, 0, maxCluster+utf8.UTFMax)
	if c.r > clusterBase {
		text = append(text, t.pool.text(textID(c.r-clusterBase))...)
	} else {
		text = utf8.AppendRune(text, cluster.First)
	}
	text = utf8.AppendRune(text, r)
	widens := cluster.Width > oldWidth
	if len(text) > maxCluster || widens && x+1 > t.rightStop() && (t.modes.noWrap || x == 0) {
		return true
	}
	c.r = clusterBase + rune(t.pool.intern(text))
	if !widens {
		(*row)[x] = c
		t.last.cell, t.last.width = c, min(t.last.width, 1)*oldWidth
		return true
	}
	(*row)[x] = blank // it may no longer fit in this row
	t.x, t.wrapNext = x, false
	if t.modes.insert {
		t.grid.remove(t.y, x, t.rightStop()+1, 1, blank)
	}
	t.put(c, cluster.Width)
	return true
}

// repeat repeats the last character. It wraps at the margin as printing does.
func (t *Terminal) repeat(last cell, width, n int) {
	for ; n > 0 && width > 0; n-- {
		t.put(last, width)
	}
	t.last.width = 0
}
