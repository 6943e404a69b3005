package term

// LeftOn names what is not as a program finds a terminal, and so would spoil it for the next.
// With hasShell, it leaves out the modes that a shell's line editor sets for itself.
func (t *Terminal) LeftOn(hasShell bool) (names []string) {
	modes := t.Modes()
	hasKeyboardProtocol := t.primaryKitty.flags != 0 || modes.ModifyOtherKeys != 0
	hasMargins := t.top > 0 || t.bottom < t.size.Rows-1 || t.hasSideMargins()
	for _, thing := range []struct {
		name string
		isOn bool
	}{
		{"the alternate screen", t.grid != t.primary},
		{"a hidden cursor", modes.CursorHidden},
		{"the mouse", modes.Mouse != 0},
		{"the mouse's SGR encoding", modes.MouseSGR && modes.Mouse == 0},
		{"bracketed paste", modes.BracketedPaste && !hasShell},
		{"a keyboard protocol", hasKeyboardProtocol && !hasShell},
		{"application cursor keys", modes.AppCursor && !hasShell},
		{"the application keypad", modes.AppKeypad && !hasShell},
		{"focus reports", modes.focus && !hasShell},
		{"margins", hasMargins || modes.sideMargins},
		{"origin mode", t.origin},
		{"insert mode", modes.insert},
		{"newline mode", modes.NewLine},
		{"no wrapping", modes.noWrap},
		{"reverse wrapping", modes.reverseWrap},
		{"a synchronized update", modes.Synchronized},
		{"a character set", t.charsets != charsets{}},
		{"changed colours", copyOf(t.theme) != copyOf(t.opts.Theme)},
		{"a style", t.pen != pen{}},
	} {
		if thing.isOn {
			names = append(names, thing.name)
		}
	}
	return names
}
