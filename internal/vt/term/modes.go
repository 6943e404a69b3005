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

	insert      bool
	noWrap      bool
	focus       bool
	reverseWrap bool // mode 45
	sideMargins bool // DECLRMM: CSI s sets the left and right margins
}

// The ANSI modes, which SM and RM set and reset.
const (
	modeInsert  = 4  // IRM
	modeNewLine = 20 // LNM
)

// The private modes, which DECSET and DECRST set and reset.
const (
	modeAppCursor           = 1 // DECCKM
	modeOrigin              = 6 // DECOM
	modeAutowrap            = 7 // DECAWM
	modeMouseX10            = 9
	modeShowCursor          = 25 // DECTCEM
	modeReverseWrap         = 45
	modeAlternate           = 47
	modeAppKeypad           = 66 // DECNKM
	modeSideMargins         = 69 // DECLRMM
	modeMouseClicks         = 1000
	modeMouseDrags          = 1002
	modeMouseMoves          = 1003
	modeFocus               = 1004
	modeMouseSGR            = 1006
	modeAlternateClear      = 1047 // clears on the way out
	modeSaveCursor          = 1048
	modeAlternateSaveCursor = 1049 // saves the cursor, and clears on the way in
	modeBracketedPaste      = 2004
	modeSynchronized        = 2026
)

// The values of DECRPM, which reports a mode.
const (
	reportUnknown = 0
	reportSet     = 1
	reportReset   = 2
)

// flag returns the variable behind a mode that is just a switch, and whether
// it holds the opposite of the mode.
func (t *Terminal) flag(private bool, mode int) (value *bool, inverted bool) {
	m := &t.modes
	if !private {
		switch mode {
		case modeInsert:
			return &m.insert, false
		case modeNewLine:
			return &m.NewLine, false
		}
		return nil, false
	}
	switch mode {
	case modeAppCursor:
		return &m.AppCursor, false
	case modeOrigin:
		return &t.origin, false
	case modeAutowrap:
		return &m.noWrap, true
	case modeShowCursor:
		return &m.CursorHidden, true
	case modeReverseWrap:
		return &m.reverseWrap, false
	case modeAppKeypad:
		return &m.AppKeypad, false
	case modeSideMargins:
		return &m.sideMargins, false
	case modeFocus:
		return &m.focus, false
	case modeMouseSGR:
		return &m.MouseSGR, false
	case modeBracketedPaste:
		return &m.BracketedPaste, false
	case modeSynchronized:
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
	case modeOrigin:
		t.setPosition(0, 0)
	case modeMouseX10, modeMouseClicks, modeMouseDrags, modeMouseMoves:
		t.modes.Mouse = 0
		if on {
			t.modes.Mouse = mode
		}
	case modeAlternate, modeAlternateClear, modeAlternateSaveCursor:
		t.switchScreen(mode, on)
	case modeSideMargins:
		if !on {
			t.resetSideMargins()
		}
	case modeSaveCursor:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	}
}

// switchScreen enters or leaves the alternate screen, in the way of one of its three modes.
func (t *Terminal) switchScreen(mode int, alternate bool) {
	t.repaints++
	t.sawTerminal()
	if alternate {
		t.enterAlternate(mode)
	} else {
		t.leaveAlternate(mode)
	}
}

func (t *Terminal) enterAlternate(mode int) {
	wasPrimary := t.grid == t.primary
	if wasPrimary && t.opts.Hiding != nil {
		t.opts.Hiding()
	}
	if mode == modeAlternateSaveCursor {
		t.saveCursor()
	}
	if t.alternate == nil {
		t.alternate = t.blankGrid()
	}
	t.grid = t.alternate
	if mode == modeAlternateSaveCursor && wasPrimary {
		t.eraseRows(0, t.size.Rows)
	}
}

func (t *Terminal) leaveAlternate(mode int) {
	if mode == modeAlternateClear && t.grid != t.primary {
		t.eraseRows(0, t.size.Rows)
	}
	t.grid = t.primary
	if mode == modeAlternateSaveCursor {
		t.restoreCursor()
	}
}

// blankGrid uses up the spare grid, or else makes one.
func (t *Terminal) blankGrid() *grid {
	if t.spare == nil {
		return newGrid(t.size, &t.pool)
	}
	g := t.spare.reset()
	t.spare = nil
	return g
}

// modeReport returns DECRPM's value for a mode.
func (t *Terminal) modeReport(private bool, mode int) int {
	if value, inverted := t.flag(private, mode); value != nil {
		return reportOf(*value != inverted)
	}
	if !private {
		return reportUnknown
	}
	switch mode {
	case modeMouseX10, modeMouseClicks, modeMouseDrags, modeMouseMoves:
		return reportOf(t.modes.Mouse == mode)
	case modeAlternate, modeAlternateClear, modeAlternateSaveCursor:
		return reportOf(t.grid != t.primary)
	}
	return reportUnknown
}

func reportOf(on bool) int {
	if on {
		return reportSet
	}
	return reportReset
}
