package term

// Modes are the switches that a program sets. The zero value is the initial state.
type Modes struct {
	AppCursor      bool // DECCKM: arrows send SS3
	NewLine        bool // LNM: Enter sends CR LF
	CursorHidden   bool
	BracketedPaste bool
	Synchronized   bool // mode 2026: a frame is being drawn
	Mouse          int  // the tracking mode: 9, 1000, 1002, 1003, or 0 for none
	MouseSGR       bool // mode 1006

	AppKeypad       bool       `json:",omitzero"` // DECKPAM, mode 66: the keypad sends SS3
	ModifyOtherKeys int        `json:",omitzero"` // xterm's level: 1, 2, or 0 for off
	Kitty           KittyFlags `json:",omitzero"` // of the screen that shows

	insert, noWrap, focus bool
	reverseWrap           bool // mode 45
	sideMargins           bool // DECLRMM: CSI s sets the left and right margins
}

// flag returns the variable behind a mode that is just a switch, and whether
// it holds the opposite of the mode.
func (t *Terminal) flag(private bool, mode int) (value *bool, inverted bool) {
	m := &t.modes
	if !private {
		switch mode {
		case 4:
			return &m.insert, false
		case 20:
			return &m.NewLine, false
		}
		return nil, false
	}
	switch mode {
	case 1:
		return &m.AppCursor, false
	case 6:
		return &t.origin, false
	case 7:
		return &m.noWrap, true
	case 25:
		return &m.CursorHidden, true
	case 45:
		return &m.reverseWrap, false
	case 66:
		return &m.AppKeypad, false
	case 69:
		return &m.sideMargins, false
	case 1004:
		return &m.focus, false
	case 1006:
		return &m.MouseSGR, false
	case 2004:
		return &m.BracketedPaste, false
	case 2026:
		return &m.Synchronized, false
	}
	return nil, false
}

func (t *Terminal) setMode(private bool, mode int, on bool) {
	if value, inverted := t.flag(private, mode); value != nil {
		*value = on != inverted
	}
	if !private {
		return
	}
	switch mode {
	case 6:
		t.setPosition(0, 0)
	case 9, 1000, 1002, 1003:
		if t.modes.Mouse = 0; on {
			t.modes.Mouse = mode
		}
	case 47, 1047, 1049:
		t.switchScreen(mode, on)
	case 69:
		if !on {
			t.resetSideMargins()
		}
	case 1048:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	}
}

// switchScreen enters or leaves the alternate screen. Mode 1049 also saves the
// cursor and clears on the way in, and 1047 clears on the way out.
func (t *Terminal) switchScreen(mode int, alternate bool) {
	t.repaints++
	t.sawTerminal()
	clearScreen := func() {
		for y := range t.size.Rows {
			t.grid.fill(y, 0, t.size.Cols, t.erased())
		}
	}
	if !alternate {
		if mode == 1047 && t.grid != t.primary {
			clearScreen()
		}
		if t.grid = t.primary; mode == 1049 {
			t.restoreCursor()
		}
		return
	}
	if t.opts.Hiding != nil && t.grid == t.primary {
		t.opts.Hiding()
	}
	if mode == 1049 {
		t.saveCursor()
	}
	if t.alternate == nil && t.spare != nil {
		t.alternate, t.spare = t.spare.reset(), nil
	} else if t.alternate == nil {
		t.alternate = newGrid(t.size, &t.pool)
	}
	entering := t.grid != t.alternate
	if t.grid = t.alternate; mode == 1049 && entering {
		clearScreen()
	}
}

// modeReport returns DECRPM's value: 0 unknown, 1 set, 2 reset.
func (t *Terminal) modeReport(private bool, mode int) int {
	var on bool
	switch value, inverted := t.flag(private, mode); {
	case value != nil:
		on = *value != inverted
	case !private:
		return 0
	case mode == 9 || mode == 1000 || mode == 1002 || mode == 1003:
		on = t.modes.Mouse == mode
	case mode == 47 || mode == 1047 || mode == 1049:
		on = t.grid != t.primary
	default:
		return 0
	}
	if on {
		return 1
	}
	return 2
}
