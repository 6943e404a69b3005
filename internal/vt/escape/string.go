package escape

import (
	"bytes"
	"fmt"
)

// maxHeld is how much of a control string's later lines is held. A string that
// goes on for longer is taken never to end.
const maxHeld = 2 << 20

// The starts of the strings that are told apart.
const (
	buildkiteStamp = "bk;"   // the APC before each line of its logs; unlike any other, it ends at BEL
	clipboard      = "52;"   // an OSC
	inlineImage    = "1337;" // iTerm2's OSC
	headLength     = len(inlineImage)
)

// A controlString is an OSC, DCS, APC, PM or SOS, or the window name of screen and tmux.
type controlString struct {
	kind    byte // what follows ESC
	payload []byte
	limit   int  // of payload
	tooLong bool // payload is only the start
	bell    bool // it has ended in BEL

	// held is everything from the string's first line end on. A terminal takes it as a
	// part of the string. But if the string never ends, these are lines that must not
	// be lost, as "one" is here:
	//
	//	OSC 2;title CR LF one LF CSI m
	held     []byte
	hasLines bool // held has an LF
}

// Faults counts the control strings that have cost some text.
type Faults struct {
	// Unended strings had no terminator. The rest of their first line is lost, and their later lines are not.
	Unended int
	// Swallowed counts the lines of text inside strings that did end.
	Swallowed int
}

// Warnings says what the faults mean for the output.
func (f Faults) Warnings() (messages []string) {
	if f.Unended > 0 {
		messages = append(messages, fmt.Sprintf(
			"%d control string(s) never ended; the rest of the line on which each string starts is left out", f.Unended))
	}
	if f.Swallowed > 0 {
		messages = append(messages, fmt.Sprintf(
			"%d line(s) are inside a control string, such as a title, and are left out; cat -v shows them", f.Swallowed))
	}
	return messages
}

func startsString(b byte) bool {
	switch b {
	case OSC, DCS, sos, pm, apc, windowName:
		return true
	}
	return false
}

func (s *controlString) start(kind byte, limit int) {
	*s = controlString{kind: kind, payload: s.payload[:0], held: s.held[:0], limit: limit}
	if !s.isReported() || limit == 0 {
		s.limit = headLength
	}
}

func (s *controlString) isReported() bool { return s.kind == OSC || s.kind == DCS }

func (s *controlString) endsAtBell() bool {
	if s.kind == apc {
		return s.startsWith(buildkiteStamp)
	}
	return s.kind == OSC || s.kind == windowName
}

func (s *controlString) startsWith(head string) bool { return bytes.HasPrefix(s.payload, []byte(head)) }

// isData reports whether the lines of a string that has ended are an image or base64,
// and so no loss. Such data has no spaces. But a stray BEL in a log also ends a title
// that was cut off, so a string that ends in BEL must be of a kind that carries data:
//
//	OSC 52;c;aG LF k= BEL            data
//	OSC 0;title LF one LF two BEL    two lines of text
func (s *controlString) isData() bool {
	if bytes.IndexByte(s.held, ' ') >= 0 {
		return false
	}
	return !s.bell || s.startsWith(clipboard) || s.startsWith(inlineImage)
}

func (s *controlString) add(text []byte) {
	room := s.limit - len(s.payload)
	s.tooLong = s.tooLong || len(text) > room
	s.payload = append(s.payload, text[:min(len(text), room)]...)
	if len(s.held) > 0 {
		s.held = append(s.held, text...)
	}
}

// addControl starts or continues held. Until an LF comes, each CR starts it afresh.
func (s *controlString) addControl(b byte) {
	switch {
	case !s.hasLines && b == '\r':
		s.held = append(s.held[:0], b)
	case b == '\n' || len(s.held) > 0:
		s.held = append(s.held, b)
		s.hasLines = s.hasLines || b == '\n'
	}
}

// controlString ends the string at any ESC, so the ST that usually follows is
// read as an ESC sequence of its own.
func (p *Parser) controlString(data []byte, h Handler) int {
	s := &p.str
	if len(s.held) >= maxHeld {
		p.giveUp(h)
		return 0
	}
	if len(s.held) > 0 {
		data = data[:min(len(data), maxHeld-len(s.held))]
	}
	n := TextLength(data)
	s.add(data[:n])
	if n == len(data) {
		return n
	}
	switch b := data[n]; {
	case b == ESC && s.hasLines:
		p.state = afterLines
	case b == ESC:
		p.endString(h)
		p.state = afterString
	case b == BEL && s.endsAtBell():
		s.bell = true
		p.endString(h)
	case b == CAN || b == SUB:
		p.ReleaseLines(h)
		p.state = ground
	default:
		s.addControl(b)
	}
	return n + 1
}

// afterString sees whether the ESC after a string of one line starts its terminator.
// A second ESC is no fault, as that is how tmux passes a sequence through.
func (p *Parser) afterString(b byte, h Handler) {
	if b != '\\' && b != ESC {
		p.Faults.Unended++
	}
	p.control(ESC, h)
}

// afterLines sees whether the ESC after a string of several lines starts its terminator.
func (p *Parser) afterLines(b byte, h Handler) {
	if b == '\\' {
		p.endString(h)
	} else {
		p.giveUp(h)
	}
	p.control(ESC, h)
}

func (p *Parser) endString(h Handler) {
	s := &p.str
	if s.hasLines && !s.isData() {
		p.Faults.Swallowed += bytes.Count(s.held, []byte{'\n'})
	}
	if s.isReported() && !s.tooLong && p.MaxString > 0 {
		h.ControlString(s.kind, s.payload)
	}
	p.state = ground
}

// giveUp passes on the later lines of a string that has not ended.
func (p *Parser) giveUp(h Handler) {
	p.Faults.Unended++
	p.state = ground
	p.Parse(p.str.held, h) // held has no ESC, so no other string starts
}

// ReleaseLines gives up on an open control string that has taken in lines, and passes those to h.
func (p *Parser) ReleaseLines(h Handler) {
	if p.HoldsLines() {
		p.giveUp(h)
	}
}

// HoldsLines reports whether ReleaseLines would release any.
func (p *Parser) HoldsLines() bool { return p.InString() && p.str.hasLines }

// InString reports whether the input so far ends inside a control string.
func (p *Parser) InString() bool { return p.state == inString || p.state == afterLines }
