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
	for stop := t.rightStop(); n > 0 && t.x < stop; {
		if t.x++; t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) tabBack(n int) {
	t.wrapNext = false
	for left, _ := t.home(); n > 0 && t.x > left; {
		if t.x--; t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) clearTabs(which int) {
	switch which {
	case 0:
		t.tabs[t.x] = false
	case 3:
		clear(t.tabs)
	}
}
