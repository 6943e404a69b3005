package term

// Newline says what a bare LF does.
type Newline uint8

const (
	// NewlineTTY moves down, as on a terminal.
	NewlineTTY Newline = iota
	// NewlineLF also returns the carriage, as a text file expects.
	NewlineLF
	// NewlineAuto is NewlineLF until the input shows that it came from a terminal.
	NewlineAuto
)

// lineEnds holds the signs by which NewlineAuto guesses, and those that it has guessed wrongly.
type lineEnds struct {
	guessedFromCRLF bool // a CR LF, and nothing else, has shown that the input came from a terminal
	hadCRLF         bool
	beganAsLog      bool // a bare LF has ended a line of text before any sign of a terminal
	indentedByLF    bool // an LF has left the cursor in mid-row, on the primary screen
}

// isLog reports whether LF returns the carriage.
func (t *Terminal) isLog() bool { return t.newline != NewlineTTY }

// lineFeed serves LF, VT and FF.
func (t *Terminal) lineFeed() {
	t.index()
	if t.newline == NewlineAuto {
		t.guessFromLineEnd()
	}
	if !t.afterCR && t.feedReturns() {
		t.x = t.leftStop()
	}
	if t.x > 0 && t.grid == t.primary {
		t.lineEnds.indentedByLF = true
	}
	if t.afterCR {
		t.lineEnds.hadCRLF = true
	}
	t.fit.noteFeed()
}

// guessFromLineEnd takes CR LF for the sign of a terminal, except in a mixed log.
func (t *Terminal) guessFromLineEnd() {
	ends := &t.lineEnds
	hasCRLF := t.afterCR || ends.hadCRLF
	if !hasCRLF {
		ends.beganAsLog = ends.beganAsLog || t.x > 0
		return
	}
	isMixedLog := ends.beganAsLog && t.mayBeMixedLog()
	if !isMixedLog {
		t.endLog()
		ends.guessedFromCRLF = true
	}
}

// feedReturns reports whether a bare LF also returns the carriage.
func (t *Terminal) feedReturns() bool {
	if t.modes.NewLine || t.isLog() {
		return true
	}
	return t.lineEnds.guessedFromCRLF && t.mayBeMixedLog()
}

// mayBeMixedLog reports whether CR LF may come from one step of a CI job, and a bare LF from another.
// A program that takes keys, such as a shell's line editor, means a bare LF as a move down.
func (t *Terminal) mayBeMixedLog() bool { return t.opts.MixedLineEnds && !t.takesKeys() }

// takesKeys reports whether a mode is on that only an interactive program sets.
func (t *Terminal) takesKeys() bool {
	m := t.Modes()
	setsKeys := m.AppCursor || m.AppKeypad || m.ModifyOtherKeys != 0 || m.Kitty != 0
	return setsKeys || m.BracketedPaste || m.Mouse != 0
}

// sawTerminal is called for a sequence that only a terminal's output has.
// It ends NewlineAuto's guess that the input is a log.
func (t *Terminal) sawTerminal() {
	t.lineEnds.guessedFromCRLF = false
	if t.newline == NewlineAuto {
		t.endLog()
	}
}

func (t *Terminal) endLog() {
	t.newline = NewlineTTY
	t.marginless = false
	t.resize(t.opts.Size)
}

// Staircase reports whether NewlineAuto may have taken a log with mixed line ends for a
// terminal's output. "a\r\nb\nc" is then drawn as:
//
//	a
//	b
//	 c
func (t *Terminal) Staircase() bool {
	return t.lineEnds.guessedFromCRLF && t.lineEnds.indentedByLF
}

// AddressedLog reports whether NewlineAuto may have taken a log for a terminal's output
// because it addresses the cursor, as clear(1) does, though no line ends in CR LF.
// "\x1b[Ha\nb" is then drawn as:
//
//	a
//	 b
func (t *Terminal) AddressedLog() bool {
	return t.opts.Newline == NewlineAuto && t.lineEnds.indentedByLF && !t.lineEnds.hadCRLF
}
