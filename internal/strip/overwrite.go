package strip

import "terminal-capture/internal/vt/escape"

// maxHeld is how much of one line is held for overwriting. No progress line is
// that long, so beyond it the text is passed on.
const maxHeld = 64 << 10

// An overwriter holds the latest state of the current line.
type overwriter struct {
	held     []byte
	returned bool // more text would replace held
}

func (o *overwriter) add(out, text []byte) []byte {
	if o.returned {
		o.held, o.returned = o.held[:0], false
	}
	o.held = append(o.held, text...)
	if whole := len(o.held) / maxHeld * maxHeld; whole > 0 {
		out = append(out, o.held[:whole]...)
		o.held = append(o.held[:0], o.held[whole:]...)
	}
	return out
}

// csi notes the other ways in which programs start a line again.
func (o *overwriter) csi(seq *escape.Sequence) {
	switch {
	case seq.Final == 'G' && seq.Count(0) == 1:
		o.returned = true
	case seq.Final == 'K' && (seq.Param(0) == 2 || seq.Param(0) == 0 && o.returned):
		o.held = o.held[:0]
	}
}

func (o *overwriter) end(out []byte) []byte {
	out = append(out, o.held...)
	o.held, o.returned = o.held[:0], false
	return out
}
