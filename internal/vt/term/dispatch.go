package term

import (
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

// handler maps tokens to operations, and keeps those methods off Terminal.
type handler struct{ *Terminal }

// endText is called for every token that is not text.
// REP only repeats a character directly before it, so this forgets the last one, and returns its width.
func (t *Terminal) endText() (lastWidth int) {
	if len(t.partial) > 0 {
		t.dropPartial()
	}
	lastWidth = t.last.width
	t.last.width = 0
	return lastWidth
}

func (t handler) Text(run []byte) {
	t.afterCR = false
	t.text(run)
}

func (t handler) Control(b byte) {
	lastWidth := t.endText()
	if t.opts.Blanks != BlanksOff {
		t.recordLineEnd(b, lastWidth > 0)
	}
	switch b {
	case '\b':
		t.cursorBack(1)
	case '\t':
		t.tab()
	case '\n', '\v', '\f':
		t.lineFeed()
	case '\r':
		t.carriageReturn()
	case 0x0e: // SO
		t.charsets.active = 1
	case 0x0f: // SI
		t.charsets.active = 0
	default:
		return
	}
	t.afterCR = b == '\r'
	t.last.atCursor = false
}

func (t handler) Escape(seq *escape.Sequence) {
	t.endText()
	if t.opts.Erasing != nil {
		t.beforeEscape(seq)
	}
	switch seq.Intermediate {
	case 0:
		t.escape(seq.Final)
	case '(', ')', '*', '+': // SCS, for G0 to G3
		t.charsets.designate(seq.Intermediate-'(', seq.Final)
	case '#':
		if seq.Final == '8' { // DECALN
			t.drawAlignmentPattern()
		}
	}
	t.afterCR = false
	t.last.atCursor = false
}

func (t *Terminal) escape(final byte) {
	switch final {
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.AppKeypad = final == '='
	case 'D': // IND
		t.index()
	case 'E': // NEL
		t.index()
		t.carriageReturn()
		t.fit.noteFeed()
	case 'H': // HTS
		t.tabs[t.x] = true
	case 'M': // RI
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.charsets.single = 2 + final - 'N'
	case 'Z': // DECID
		t.reply(primaryAttributes)
	case 'c': // RIS
		t.fullReset()
	case 'n', 'o': // LS2, LS3
		t.charsets.active = 2 + final - 'n'
	}
}

func (t handler) CSI(seq *escape.Sequence) {
	lastWidth := t.endText()
	t.afterCR = false
	if t.opts.Erasing != nil {
		t.beforeCSI(seq)
	}
	switch {
	case seq.Private != 0 || seq.Intermediate != 0:
		t.extendedCSI(seq)
	case seq.Final == 'm': // SGR
		t.pen.sgr(seq)
		if t.opts.TextOnly {
			t.pen.fg = 0
			t.pen.attrs &= screen.VisibleOnSpace
		}
		return
	case seq.Final == 'K' && t.ignoresEL(seq, lastWidth):
		return
	case seq.Final == 'b': // REP
		t.repeat(t.last.cell, lastWidth, seq.Count(0))
	default:
		t.plainCSI(seq)
	}
	t.last.atCursor = false
}

// ignoresEL reports whether an EL comes in a log, after the last column and an SGR. grep
// and gcc follow each SGR with EL. A terminal loses a character to that, and a log must not.
// In 8 columns, "12345678", CSI 31 m, CSI K and "9" give:
//
//	on a terminal    in a log
//	12345679         12345678
//	                 9
func (t *Terminal) ignoresEL(seq *escape.Sequence, lastWidth int) bool {
	// An SGR leaves nothing to repeat, and does not move the cursor.
	afterSGR := lastWidth == 0 && t.last.atCursor
	atMarginOfLog := t.wrapNext && t.isLog()
	return atMarginOfLog && afterSGR && seq.Len() == 0
}

// plainCSI handles the sequences without a private marker or an intermediate.
func (t *Terminal) plainCSI(seq *escape.Sequence) {
	n := seq.Count(0)
	switch seq.Final {
	case '@': // ICH
		t.insertChars(n)
	case 'A': // CUU
		t.cursorUp(n)
	case 'B': // CUD
		t.cursorDown(n)
	case 'C': // CUF
		t.cursorForward(n)
	case 'D': // CUB
		t.cursorBack(n)
	case 'E': // CNL
		t.cursorDown(n)
		t.carriageReturn()
	case 'F': // CPL
		t.cursorUp(n)
		t.carriageReturn()
	case 'G', '`': // CHA, HPA
		t.setColumn(n)
	case 'H', 'f': // CUP, HVP
		t.setPosition(seq.Count(1)-1, n-1)
	case 'I': // CHT
		t.tabForward(n)
	case 'J': // ED
		t.eraseInDisplay(seq.Param(0))
	case 'K': // EL
		t.noteSpaces()
		t.eraseInLine(seq.Param(0))
	case 'L': // IL
		t.shiftLines(-n)
	case 'M': // DL
		t.shiftLines(n)
	case 'P': // DCH
		t.deleteChars(n)
	case 'S': // SU
		t.scrollUp(n)
	case 'T': // SD
		if seq.Len() <= 1 { // with five parameters it starts mouse highlighting
			t.scrollDown(n)
		}
	case 'X': // ECH
		t.eraseChars(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'a': // HPR
		t.moveTo(t.logColumn(t.x+n, n), t.y)
	case 'd': // VPA
		t.setRow(n - 1)
	case 'e': // VPR
		t.moveTo(t.x, t.y+n)
	case 'g': // TBC
		t.clearTabs(seq.Param(0))
	case 'h', 'l': // SM, RM
		t.setModes(seq)
	case 'r': // DECSTBM
		t.setScrollRegion(n, seq.Param(1))
	case 's': // DECSLRM or SCOSC
		if t.modes.sideMargins {
			t.setSideMargins(n, seq.Param(1))
		} else {
			t.saveCursor()
		}
	case 't': // XTWINOPS
		t.windowOp(seq)
	case 'u': // SCORC
		t.restoreCursor()
	default:
		t.query(seq)
	}
}

// extendedCSI handles the sequences with a private marker or an intermediate.
func (t *Terminal) extendedCSI(seq *escape.Sequence) {
	type form [3]byte
	n := seq.Count(0)
	switch (form{seq.Private, seq.Intermediate, seq.Final}) {
	case form{'?', 0, 'h'}, form{'?', 0, 'l'}: // DECSET, DECRST
		t.setModes(seq)
	case form{'?', 0, 'J'}: // DECSED; no character is ever protected
		t.eraseInDisplay(seq.Param(0))
	case form{'?', 0, 'K'}: // DECSEL
		t.eraseInLine(seq.Param(0))
	case form{0, '!', 'p'}: // DECSTR
		t.softReset()
	case form{0, ' ', '@'}: // SL
		t.shiftColumns(t.left, -n)
	case form{0, ' ', 'A'}: // SR
		t.shiftColumns(t.left, n)
	case form{0, '\'', '}'}: // DECIC
		t.shiftColumns(t.x, n)
	case form{0, '\'', '~'}: // DECDC
		t.shiftColumns(t.x, -n)
	case form{'>', 0, 'm'}: // XTMODKEYS
		t.setModifierOption(seq)
	case form{'>', 0, 'n'}:
		t.disableModifierOption(seq.Param(0))
	case form{'>', 0, 'u'}:
		t.kitty().push(KittyFlags(seq.Param(0)))
	case form{'<', 0, 'u'}:
		t.kitty().pop(n)
	case form{'=', 0, 'u'}:
		t.kitty().set(KittyFlags(seq.Param(0)), seq.Count(1))
	default:
		t.query(seq)
	}
}

func (t *Terminal) setModes(seq *escape.Sequence) {
	private := seq.Private == '?'
	on := seq.Final == 'h'
	for i := range seq.Len() {
		if private && !on {
			t.noteRelease(seq.Param(i))
		}
		t.setMode(private, seq.Param(i), on)
	}
}

func (t handler) ControlString(kind byte, payload []byte) {
	t.endText()
	if kind == escape.OSC {
		t.osc(payload)
	} else {
		t.dcsQuery(payload)
	}
}
