package term

// The counters only grow. A caller compares two readings to learn what the program did between them.

// Printed returns a number that grows whenever text is printed.
func (t *Terminal) Printed() int {
	return t.printed
}

// Repaints counts the sequences that go back over what was drawn. While it
// stays the same, the program is only adding text or editing its last line.
func (t *Terminal) Repaints() int { return t.repaints }

// Wipes counts the times that the program has erased the scrollback, as one does before it prints everything again.
func (t *Terminal) Wipes() int { return t.wipes }

// Releases counts the times that a program has switched off one of the modes that it has on for as
// long as it owns the terminal: application cursor keys, bracketed paste, or the alternate screen.
func (t *Terminal) Releases() int { return t.releases }

// noteRelease is called before a private mode is reset.
func (t *Terminal) noteRelease(mode int) {
	switch mode {
	case modeAppCursor, modeBracketedPaste, modeAlternateSaveCursor:
		if t.modeReport(true, mode) == reportSet {
			t.releases++
		}
	}
}
