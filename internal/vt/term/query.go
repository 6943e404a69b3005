package term

import (
	"bytes"
	"fmt"

	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
)

const primaryAttributes = "\x1b[?62;22c" // a VT220 with colour

func (t *Terminal) reply(answer string) {
	if t.opts.Reply != nil {
		t.opts.Reply(answer)
	}
}

// replyOSC ends an answer as the query was ended, because programs read up to that.
func (t *Terminal) replyOSC(answer string) { t.reply("\x1b]" + answer + t.parser.Terminator()) }

// query answers the control sequences that programs wait on.
func (t *Terminal) query(seq *escape.Sequence) {
	if t.opts.Reply == nil {
		return
	}
	param := seq.Param(0)
	if seq.Intermediate == '$' && seq.Final == 'p' { // DECRQM
		switch seq.Private {
		case 0:
			t.reply(fmt.Sprintf("\x1b[%d;%d$y", param, t.modeReport(false, param)))
		case '?':
			t.reply(fmt.Sprintf("\x1b[?%d;%d$y", param, t.modeReport(true, param)))
		}
	}
	if seq.Intermediate != 0 {
		return
	}
	left, top := t.home()
	row, col := t.y-top+1, t.x-left+1
	type request struct {
		private byte
		param   int
		final   byte
	}
	switch (request{seq.Private, param, seq.Final}) {
	case request{0, 0, 'c'}: // DA1
		t.reply(primaryAttributes)
	case request{'>', 0, 'c'}: // DA2
		t.reply("\x1b[>1;10;0c")
	case request{'=', 0, 'c'}: // DA3
		t.reply("\x1bP!|00000000\x1b\\")
	case request{'>', 0, 'q'}: // XTVERSION
		t.reply("\x1bP>|terminal-capture\x1b\\")
	case request{0, 5, 'n'}: // DSR: is the terminal in order?
		t.reply("\x1b[0n")
	case request{0, 6, 'n'}: // CPR
		t.reply(fmt.Sprintf("\x1b[%d;%dR", row, col))
	case request{'?', 6, 'n'}: // DECXCPR
		t.reply(fmt.Sprintf("\x1b[?%d;%d;1R", row, col))
	case request{'?', 996, 'n'}: // dark or light?
		t.reply(fmt.Sprintf("\x1b[?997;%dn", t.colorScheme()))
	case request{'?', 0, 'u'}: // kitty's keyboard flags
		t.reply(fmt.Sprintf("\x1b[?%du", t.kitty().flags))
	case request{'?', otherKeysResource, 'm'}: // XTQMODKEYS
		t.reply(fmt.Sprintf("\x1b[>%d;%dm", otherKeysResource, t.modes.ModifyOtherKeys))
	}
}

func (t *Terminal) sizeQuery(op int) {
	switch op {
	case 14: // the screen in pixels
		t.reply(fmt.Sprintf("\x1b[4;%d;%dt", t.size.Rows*screen.CellHeight, t.size.Cols*screen.CellWidth))
	case 16: // a cell in pixels
		t.reply(fmt.Sprintf("\x1b[6;%d;%dt", screen.CellHeight, screen.CellWidth))
	case 18, 19: // the screen in cells; the replies are 8 and 9
		t.reply(fmt.Sprintf("\x1b[%d;%d;%dt", op-10, t.size.Rows, t.size.Cols))
	}
}

// dcsQuery answers DECRQSS for the margins, and declines the rest and XTGETTCAP.
func (t *Terminal) dcsQuery(payload []byte) {
	switch {
	case string(payload) == "$qr":
		t.reply(fmt.Sprintf("\x1bP1$r%d;%dr\x1b\\", t.top+1, t.bottom+1))
	case string(payload) == "$qs":
		t.reply(fmt.Sprintf("\x1bP1$r%d;%ds\x1b\\", t.left+1, t.right+1))
	case bytes.HasPrefix(payload, []byte("$q")):
		t.reply("\x1bP0$r\x1b\\")
	case bytes.HasPrefix(payload, []byte("+q")):
		t.reply("\x1bP0+r\x1b\\")
	}
}
