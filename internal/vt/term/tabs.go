package term

const tabWidth = 8

// growTabs gives the default stops to columns that are new.
func (t *Terminal) growTabs() {
	for x := len(t.tabs); x < t.size.Cols; x++ {
		t.tabs = append(t.tabs, x%tabWidth == 0)
	}
}

// tabForward moves forward by n stops. At the margin a pending wrap stays pending.
func (t *Terminal) tabForward(n int) {
	stop := t.rightStop()
	for n > 0 && t.x < stop {
		t.x++
		if t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) tabBack(n int) {
	t.wrapNext = false
	left, _ := t.home()
	for n > 0 && t.x > left {
		t.x--
		if t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) clearTabs(which int) {
	const atCursor, all = 0, 3
	switch which {
	case atCursor:
		t.tabs[t.x] = false
	case all:
		clear(t.tabs)
	}
}

// tab is HT.
func (t *Terminal) tab() {
	if t.opts.Blanks == BlanksOff {
		t.moveByTab()
	} else {
		t.recordTab()
	}
}

// moveByTab goes to the next stop. At the margin a terminal ignores a tab, which would run two fields
// of a log or of a joined line together, so there it is a space. In 8 columns, joined:
//
//	"1234567\tx"     1234567 x    the space takes the last column
//	"12345678\tx"    12345678 x   it starts the next row, if more text comes
func (t *Terminal) moveByTab() {
	atMargin := t.x == t.size.Cols-1 && (t.isLog() || t.opts.Joined)
	if !atMargin {
		t.tabForward(1)
		if r := t.grid.rows[t.y]; r.isText() { // it stays on the fast path
			r.asText.padTo(t.x)
		}
		return
	}
	row := *t.grid.edit(t.y)
	afterText := t.x > 0 && len(row) == t.x && !row[t.x-1].isEmpty()
	switch {
	case t.wrapNext:
		t.tabPending = true
	case afterText:
		t.put(blank, 1)
	}
}
