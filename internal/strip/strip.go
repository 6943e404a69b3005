// Package strip removes escape sequences and control characters from a stream.
//
// It keeps \n, \t and \r, and passes every other byte on unchanged, valid UTF-8
// or not. The output does not depend on how the input is split between writes.
//
// Start at [Writer.Write]. overwrite.go keeps the last state of a line that is
// redrawn, and spaces.go turns cursor moves into white space. [RegexWriter] is
// separate from all that.
package strip

import (
	"bytes"
	"io"

	"terminal-capture/internal/vt/escape"
)

// CR says what becomes of a carriage return.
type CR uint8

const (
	// Keep passes it on.
	Keep CR = iota
	// Drop removes it.
	Drop
	// Overwrite removes it, and the text that a later state of the line replaces.
	Overwrite
)

// Options choose what is left in place of the sequences.
type Options struct {
	CR CR
	// Spaces turns cursor moves into white space.
	Spaces bool
	// Records keeps each NUL, and lets it end any sequence.
	Records bool
}

// A Writer strips what is written to it, and passes the rest on at once. Only
// Overwrite holds text back: the line that may yet be replaced.
type Writer struct {
	w      io.Writer
	opts   Options
	parser escape.Parser
	out    []byte     // what the current Write has produced
	cursor cursor     // for Spaces
	line   overwriter // for Overwrite
}

// NewWriter returns a Writer. Call End when the input ends.
func NewWriter(w io.Writer, opts Options) *Writer { return &Writer{w: w, opts: opts} }

func (s *Writer) Write(data []byte) (int, error) {
	onlyRemoves := !s.opts.Spaces && s.opts.CR != Overwrite
	for rest := data; len(rest) > 0; {
		if onlyRemoves && !s.parser.Pending() {
			rest = rest[s.stripFast(rest):]
			if len(rest) == 0 {
				break
			}
		}
		if s.opts.Records && rest[0] == 0 {
			s.endRecord()
			s.out = append(s.out, 0)
			rest = rest[1:]
			continue
		}
		// Stop before the next control character: it may be a NUL, or suit the fast path.
		n := 1 + escape.TextLength(rest[1:])
		s.parser.Parse(rest[:n], handler{s})
		rest = rest[n:]
	}
	return len(data), s.flush()
}

// End writes what is held back, and forgets any unfinished sequence.
func (s *Writer) End() error {
	s.endRecord()
	return s.flush()
}

func (s *Writer) endRecord() {
	s.parser.ReleaseLines(handler{s})
	faults := s.parser.Faults
	if s.parser.InString() {
		faults.Unended++
	}
	s.out = s.line.end(s.out)
	s.parser = escape.Parser{Faults: faults}
	s.cursor = cursor{}
}

// Warnings says what text has been lost to control strings.
func (s *Writer) Warnings() []string { return s.parser.Faults.Warnings() }

func (s *Writer) flush() error {
	if len(s.out) == 0 {
		return nil
	}
	_, err := s.w.Write(s.out)
	s.out = s.out[:0]
	return err
}

// stripFast is the fast path for lines of text and complete control sequences,
// which are nearly all input. It returns how much it took; the parser does the rest.
func (s *Writer) stripFast(data []byte) int {
	out := s.out
	rest := data
	for n := 1; n > 0; rest = rest[n:] { // until neither kind is next
		n = escape.CSILength(rest)
		if n > 0 {
			continue
		}
		n = escape.LinesLength(rest)
		if s.opts.CR == Keep {
			out = append(out, rest[:n]...)
			continue
		}
		for piece := range bytes.SplitSeq(rest[:n], []byte{'\r'}) {
			out = append(out, piece...)
		}
	}
	s.out = out
	return len(data) - len(rest)
}

// A handler takes the parser's tokens, so that those methods are no part of Writer's own.
type handler struct{ *Writer }

func (s handler) Text(run []byte) {
	if s.opts.Spaces {
		s.emitMoves()
		s.cursor.text(run)
	}
	s.emit(run)
}

func (s *Writer) emit(text []byte) {
	if s.opts.CR == Overwrite {
		s.out = s.line.add(s.out, text)
	} else {
		s.out = append(s.out, text...)
	}
}

func (s handler) Control(b byte) {
	s.cursor.control(b)
	switch {
	case b == '\t':
		s.emit([]byte{b})
	case b == '\n':
		s.newline()
	case b == '\r' && s.opts.CR == Keep:
		s.out = append(s.out, b)
	case b == '\b' && s.opts.CR == Overwrite:
		s.out = s.line.move(s.out, -1)
	case b == '\r':
		s.line.returned = true
	}
}

func (s *Writer) newline() { s.out = append(s.line.end(s.out), '\n') }

func (s handler) CSI(seq *escape.Sequence) {
	if seq.Private != 0 || seq.Intermediate != 0 {
		return
	}
	s.cursor.csi(seq)
	if s.opts.CR != Overwrite {
		return
	}
	hadReturned := s.line.returned
	s.out = s.line.csi(s.out, seq)
	if hadReturned && !s.line.returned { // text that the move has passed over needs no spaces
		s.cursor.textEnd = s.line.edited.at
	}
}

func (s handler) Escape(seq *escape.Sequence) {
	s.cursor.escape(seq)
	if s.opts.CR == Overwrite && seq.Intermediate == 0 {
		s.out = s.line.escape(s.out, seq)
	}
}

func (handler) ControlString(byte, []byte) {}
