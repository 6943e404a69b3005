package term

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"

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

// dcsQuery answers DECRQSS and XTGETTCAP.
func (t *Terminal) dcsQuery(payload []byte) {
	if t.opts.Reply == nil {
		return
	}
	if name, ok := bytes.CutPrefix(payload, []byte("$q")); ok {
		t.reportSetting(string(name))
	}
	if names, ok := bytes.CutPrefix(payload, []byte("+q")); ok {
		t.reportCapabilities(string(names))
	}
}

func (t *Terminal) replyDCS(answer string) { t.reply("\x1bP" + answer + "\x1b\\") }

// reportSetting is DECRQSS. A setting is named by the end of the sequence that sets it.
func (t *Terminal) reportSetting(name string) {
	switch name {
	case "m": // SGR
		t.replyDCS("1$r" + t.pen.parameters() + "m")
	case "r": // DECSTBM
		t.replyDCS(fmt.Sprintf("1$r%d;%dr", t.top+1, t.bottom+1))
	case "s": // DECSLRM
		t.replyDCS(fmt.Sprintf("1$r%d;%ds", t.left+1, t.right+1))
	default:
		t.replyDCS("0$r")
	}
}

// trueColorCapabilities are what the terminal has beyond its terminfo entry. A flag has no value.
var trueColorCapabilities = map[string]string{
	"RGB":     "8", // bits in a channel
	"Tc":      "",
	"setrgbf": "\x1b[38;2;%p1%d;%p2%d;%p3%dm",
	"setrgbb": "\x1b[48;2;%p1%d;%p2%d;%p3%dm",
}

// maxCapabilities is how many names of one query are answered.
const maxCapabilities = 64

// reportCapabilities is XTGETTCAP, whose names and values are in hex. Each name gets a reply of its own.
func (t *Terminal) reportCapabilities(list string) {
	hexNames := strings.SplitN(list, ";", maxCapabilities+1)
	for _, hexName := range hexNames[:min(len(hexNames), maxCapabilities)] {
		name, err := hex.DecodeString(hexName)
		value, known := trueColorCapabilities[string(name)]
		switch {
		case err != nil || !known: // the name is left out, or a program's output could become its input
			t.replyDCS("0+r")
		case value == "":
			t.replyDCS("1+r" + hexName)
		default:
			t.replyDCS(fmt.Sprintf("1+r%s=%X", hexName, value))
		}
	}
}
