package term

import (
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

// handler maps tokens to operations, and keeps those methods off Terminal.
type handler struct{ *Terminal }

// interrupt is called for every token that is not text.
// It returns the width of what REP would have repeated, which no later token can.
func (t *Terminal) interrupt() (lastWidth int) {
	if len(t.partial) > 0 {
		t.dropPartial()
	}
	lastWidth, t.last.width = t.last.width, 0
	return lastWidth
}

func (t handler) Text(run []byte) {
	t.afterCR = false
	t.text(run)
}

func (t handler) Control(b byte) {
	t.interrupt()
	switch b {
	case '\b':
		t.cub(1)
	case '\t':
		t.tab()
	case '\n', '\v', '\f':
		t.lineFeed()
	case '\r':
		t.cr()
	case 0x0e: // SO
		t.charsets.active = 1
	case 0x0f: // SI
		t.charsets.active = 0
	default:
		return
	}
	t.afterCR, t.last.fresh = b == '\r', false
}

func (t handler) Escape(seq *escape.Sequence) {
	t.interrupt()
	switch seq.Intermediate {
	case 0:
		t.escape(seq.Final)
	case '(', ')', '*', '+':
		t.charsets.designate(seq.Intermediate-'(', seq.Final)
	case '#':
		if seq.Final == '8' {
			t.decaln()
		}
	}
	t.afterCR, t.last.fresh = false, false
}

func (t *Terminal) escape(final byte) {
	switch final {
	case '7':
		t.decsc()
	case '8':
		t.decrc()
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.AppKeypad = final == '='
	case 'D':
		t.ind()
	case 'E': // NEL
		t.ind()
		t.cr()
		t.fit.noteFeed()
	case 'H': // HTS
		t.tabs[t.x] = true
	case 'M':
		t.ri()
	case 'N', 'O': // SS2, SS3
		t.charsets.single = 2 + final - 'N'
	case 'Z':
		t.reply(primaryAttributes)
	case 'c':
		t.ris()
	case 'n', 'o': // LS2, LS3
		t.charsets.active = 2 + final - 'n'
	}
}

func (t handler) CSI(seq *escape.Sequence) {
	lastWidth := t.interrupt()
	t.afterCR = false
	switch {
	case seq.Private|seq.Intermediate != 0:
		t.extendedCSI(seq)
	case seq.Final == 'm':
		t.pen.sgr(seq)
		if t.opts.TextOnly {
			t.pen.fg, t.pen.attrs = 0, t.pen.attrs&screen.VisibleOnSpace
		}
		return
	case seq.Final == 'K' && seq.Len() == 0 && t.isLog() && t.restyledAtMargin(lastWidth):
		// grep and gcc follow each SGR with EL. At the margin a terminal loses a character to that; a log must not.
		return
	case seq.Final == 'b':
		t.rep(t.last.cell, lastWidth, seq.Count(0))
	default:
		t.plainCSI(seq)
	}
	t.last.fresh = false
}

// restyledAtMargin reports whether nothing but SGR has come since the last column was written.
func (t *Terminal) restyledAtMargin(lastWidth int) bool {
	return t.wrapNext && t.last.fresh && lastWidth == 0
}

func (t *Terminal) plainCSI(seq *escape.Sequence) {
	switch n := seq.Count(0); seq.Final {
	case '@':
		t.ich(n)
	case 'A':
		t.cuu(n)
	case 'B':
		t.cud(n)
	case 'C':
		t.cuf(n)
	case 'D':
		t.cub(n)
	case 'E': // CNL
		t.cud(n)
		t.cr()
	case 'F': // CPL
		t.cuu(n)
		t.cr()
	case 'G', '`': // CHA, HPA
		t.cha(n)
	case 'H', 'f':
		t.cup(seq.Count(1)-1, n-1)
	case 'I':
		t.cht(n)
	case 'J':
		t.ed(seq.Param(0))
	case 'K':
		t.el(seq.Param(0))
	case 'L': // IL
		t.shiftLines(-n)
	case 'M': // DL
		t.shiftLines(n)
	case 'P':
		t.dch(n)
	case 'S':
		t.scrollUp(n)
	case 'T':
		if seq.Len() <= 1 { // with five parameters it starts mouse highlighting
			t.scrollDown(n)
		}
	case 'X':
		t.ech(n)
	case 'Z':
		t.cbt(n)
	case 'a': // HPR
		t.moveTo(t.logColumn(t.x+n, n), t.y)
	case 'd':
		t.vpa(n - 1)
	case 'e': // VPR
		t.moveTo(t.x, t.y+n)
	case 'g':
		t.tbc(seq.Param(0))
	case 'h', 'l':
		t.setModes(seq)
	case 'r':
		t.decstbm(n, seq.Param(1))
	case 's':
		if t.modes.sideMargins {
			t.decslrm(n, seq.Param(1))
		} else {
			t.decsc()
		}
	case 't':
		t.windowOp(seq)
	case 'u':
		t.decrc()
	default:
		t.query(seq)
	}
}

// extendedCSI handles the sequences with a private marker or an intermediate.
func (t *Terminal) extendedCSI(seq *escape.Sequence) {
	switch n := seq.Count(0); [3]byte{seq.Private, seq.Intermediate, seq.Final} {
	case [3]byte{'?', 0, 'h'}, [3]byte{'?', 0, 'l'}:
		t.setModes(seq)
	case [3]byte{'?', 0, 'J'}: // DECSED; no character is ever protected
		t.ed(seq.Param(0))
	case [3]byte{'?', 0, 'K'}: // DECSEL
		t.el(seq.Param(0))
	case [3]byte{0, '!', 'p'}:
		t.decstr()
	case [3]byte{0, ' ', '@'}: // SL
		t.shiftColumns(t.left, -n)
	case [3]byte{0, ' ', 'A'}: // SR
		t.shiftColumns(t.left, n)
	case [3]byte{0, '\'', '}'}: // DECIC
		t.shiftColumns(t.x, n)
	case [3]byte{0, '\'', '~'}: // DECDC
		t.shiftColumns(t.x, -n)
	case [3]byte{'>', 0, 'm'}:
		t.xtmodkeys(seq)
	case [3]byte{'>', 0, 'n'}:
		t.disableModifierOption(seq.Param(0))
	case [3]byte{'>', 0, 'u'}:
		t.kitty().push(KittyFlags(seq.Param(0)))
	case [3]byte{'<', 0, 'u'}:
		t.kitty().pop(n)
	case [3]byte{'=', 0, 'u'}:
		t.kitty().set(KittyFlags(seq.Param(0)), seq.Count(1))
	default:
		t.query(seq)
	}
}

func (t *Terminal) setModes(seq *escape.Sequence) {
	for i := range seq.Len() {
		t.noteHandOver(seq.Private == '?', seq.Param(i), seq.Final == 'h')
		t.setMode(seq.Private == '?', seq.Param(i), seq.Final == 'h')
	}
}

func (t handler) ControlString(kind byte, payload []byte) {
	t.interrupt()
	if kind == ']' {
		t.osc(payload)
	} else {
		t.dcsQuery(payload)
	}
}
