package term

// fullReset is RIS. Like xterm's, it keeps the title and drops the scrollback.
func (t *Terminal) fullReset() {
	t.grid = t.primary
	t.alternate = nil
	t.cursor = cursor{}
	t.modes = Modes{}
	t.primaryKitty = kittyStack{}
	t.alternateKitty = kittyStack{}
	t.softReset()
	t.eraseInDisplay(eraseAll)
	t.history.clear()
	t.clearStatus()
	t.ResetColors()
	t.tabs = t.tabs[:0]
	t.growTabs()
}

// softReset is DECSTR. The VT510 turns autowrap off, but xterm's terminfo
// entries send DECSTR to initialise a terminal that wraps.
func (t *Terminal) softReset() {
	t.cursor = cursor{x: t.x, y: t.y, wrapNext: t.wrapNext}
	t.resetMargins()
	t.grid.saved = savedCursor{}

	t.modes.CursorHidden = false
	t.modes.AppCursor = false
	t.modes.AppKeypad = false
	t.modes.ModifyOtherKeys = 0
	t.modes.insert = false
	t.modes.noWrap = false
	t.modes.reverseWrap = false
	t.modes.sideMargins = false
}
