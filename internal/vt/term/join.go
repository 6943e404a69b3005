package term

import "unicode/utf8"

// maxCluster caps the bytes in one cell. The longest emoji takes 35.
const maxCluster = 64

// join adds r to the character before the cursor, and reports whether it belongs there.
// A mark joins whatever is there; an emoji only one that was printed just before it.
func (t *Terminal) join(r rune, width int) bool {
	isMark := width == 0
	if !isMark && !t.last.atCursor {
		return false
	}
	x := t.x
	if !t.wrapNext {
		x--
	}
	if x < 0 {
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
	if isCluster(c.r) {
		text = append(text, t.pool.cluster(c.r)...)
	} else {
		text = utf8.AppendRune(text, cluster.First)
	}
	text = utf8.AppendRune(text, r)
	if len(text) > maxCluster {
		return true // r is dropped
	}
	if cluster.Width > oldWidth {
		t.widen(x, text, c.pen)
		return true
	}
	c.r = t.pool.internCluster(text)
	(*row)[x] = c
	t.last.cell = c
	if t.last.width > 0 {
		t.last.width = oldWidth
	}
	return true
}

// widen replaces the narrow character in column x with a wide cluster, unless that fits
// nowhere. It is printed anew, as it may have to wrap. In 8 columns, "1234567❤" and
// then U+FE0F, which makes the heart an emoji, give:
//
//	1234567
//	❤️
func (t *Terminal) widen(x int, text []byte, p pen) {
	fitsHere := x < t.rightStop()
	canWrap := !t.modes.noWrap && x > 0
	if !fitsHere && !canWrap {
		return
	}
	row := *t.grid.edit(t.y)
	row[x] = blank
	t.x = x
	t.wrapNext = false
	if t.modes.insert {
		t.grid.remove(t.y, x, t.rightStop()+1, 1, blank)
	}
	t.put(cell{r: t.pool.internCluster(text), pen: p}, 2)
}
