// Package escape splits terminal output into text, control characters and
// escape sequences, as ECMA-48 defines them. It knows syntax and no meaning.
//
// The tokens do not depend on how the input is split between writes, except
// that a run of text may arrive in pieces, even in mid-character. Bytes from
// 0x80 up are never controls, because in UTF-8 they are parts of characters.
// Memory use is bounded. A control string that never ends costs only the rest of its line.
//
// Start at [Parser.Parse], a state machine that passes each token to a [Handler].
// The states for control strings are in string.go, and scan.go has fast searches
// for the end of a run of text.
package escape

// The control characters that have a part in the syntax.
const (
	BEL = 0x07
	CAN = 0x18
	SUB = 0x1a
	ESC = 0x1b
	DEL = 0x7f
)

// The kinds of control string, each named by the byte that follows ESC.
const (
	OSC = ']'
	DCS = 'P'

	sos        = 'X'
	pm         = '^'
	apc        = '_'
	windowName = 'k' // of screen and tmux
)

// A Handler receives tokens in order. It must not keep its arguments.
type Handler interface {
	// Text receives a run of bytes with no C0 control and no DEL.
	Text(run []byte)
	// Control receives a C0 control other than ESC, CAN and SUB.
	Control(b byte)
	// Escape receives an ESC sequence, which has no parameters.
	Escape(seq *Sequence)
	// CSI receives a well-formed control sequence.
	CSI(seq *Sequence)
	// ControlString receives a string whose kind is OSC or DCS.
	ControlString(kind byte, payload []byte)
}

type state uint8

const (
	ground state = iota
	inEscape
	inCSI
	inString
	afterString // an ESC has followed a control string of one line
	afterLines  // an ESC has followed a control string of several lines
)

// A Parser holds what has been read of an unfinished sequence.
// The zero value is ready to use, and reports no control strings.
type Parser struct {
	// MaxString is the longest control string to report. Longer ones are skipped.
	MaxString int

	// Faults is for the caller to read.
	Faults Faults

	state state
	seq   Sequence
	str   controlString
}

// Pending reports whether the input so far ends inside a sequence.
func (p *Parser) Pending() bool { return p.state != ground }

// Terminator returns what ended the control string that is being handled: BEL or ST.
func (p *Parser) Terminator() string {
	if p.str.bell {
		return "\a"
	}
	return "\x1b\\"
}

// Parse passes the tokens in data to h.
func (p *Parser) Parse(data []byte, h Handler) {
	for len(data) > 0 {
		var n int
		switch p.state {
		case ground:
			n = p.ground(data, h)
		case inEscape:
			n = p.escape(data[0], h)
		case inCSI:
			n = p.csi(data, h)
		case inString:
			n = p.controlString(data, h)
		case afterString:
			p.afterString(data[0], h)
		case afterLines:
			p.afterLines(data[0], h)
		}
		data = data[n:]
	}
}

// Each state has a method, which returns the number of bytes that it consumed.
// Those without a result only look at the next byte, and leave it for the next state.

func (p *Parser) ground(data []byte, h Handler) int {
	n := 0
	if !isControl(data[0]) {
		n = TextLength(data)
		h.Text(data[:n])
	}
	if n == len(data) {
		return n
	}
	// Most sequences start with CSI, so that skips the state inEscape.
	if data[n] == ESC && n+1 < len(data) && data[n+1] == '[' {
		p.seq.reset()
		p.state = inCSI
		return n + 2 + p.csi(data[n+2:], h)
	}
	p.control(data[n], h)
	return n + 1
}

// control acts on a C0 control or DEL, which may interrupt a sequence.
func (p *Parser) control(b byte, h Handler) {
	switch b {
	case ESC:
		p.seq.reset()
		p.state = inEscape
	case CAN, SUB:
		p.state = ground
	case DEL: // ignored
	default:
		h.Control(b)
	}
}

func (p *Parser) escape(b byte, h Handler) int {
	bare := p.seq.Intermediate == 0
	switch {
	case isControl(b):
		p.control(b, h)
	case b > DEL: // not a sequence after all, and text must not be lost
		p.state = ground
		return 0
	case b < '0':
		p.seq.addIntermediate(b)
	case bare && b == '[':
		p.state = inCSI
	case bare && startsString(b):
		p.state = inString
		p.str.start(b, p.MaxString)
	default:
		p.state = ground
		p.seq.Final = b
		if !p.seq.malformed {
			h.Escape(&p.seq)
		}
	}
	return 1
}

func (p *Parser) csi(data []byte, h Handler) int {
	seq := &p.seq
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case isDigit(b):
			i += seq.addDigits(data[i:]) - 1
		case isFinal(b):
			p.state = ground
			seq.Final = b
			if !seq.malformed {
				h.CSI(seq)
			}
			return i + 1
		case b == ';' || b == ':':
			seq.addSeparator(b)
		case isControl(b):
			p.control(b, h)
			return i + 1
		case b > DEL: // as in escape
			p.state = ground
			return i
		case b < '0':
			seq.addIntermediate(b)
		default:
			seq.addPrivate(b)
		}
	}
	return len(data)
}
