package secret

import (
	"bytes"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A Stream masks terminal output, and plays what it lets through, to learn whether a secret shows all the same.
type Stream struct {
	secrets *Set
	// held is what may be the start of a secret, and heldMasked is how it stands so far.
	held, heldMasked []byte

	player  *term.Terminal
	parser  escape.Parser
	printed printedText
	leaked  bool
}

// NewStream returns a stream for a screen of some size. Secrets may be added to the set later.
func NewStream(secrets *Set, size screen.Size) *Stream {
	return &Stream{secrets: secrets, player: term.New(term.Options{Size: size})}
}

// Mask returns the next part of the output.
func (s *Stream) Mask(data []byte) []byte {
	if s.secrets.Empty() {
		return data
	}
	plain, masked := append(s.held, data...), append(s.heldMasked, data...)
	s.secrets.mask(plain, masked)
	sure := len(plain) - s.secrets.unfinished(plain)
	s.held, s.heldMasked = bytes.Clone(plain[sure:]), bytes.Clone(masked[sure:])
	s.check(masked[:sure])
	return masked[:sure]
}

// Rest returns what has been held back, at the end of the output.
func (s *Stream) Rest() []byte {
	if len(s.held) >= pieceLength {
		return bytes.Repeat([]byte("*"), len(s.held))
	}
	s.check(s.heldMasked)
	return s.heldMasked
}

// Resize follows the screen's size.
func (s *Stream) Resize(size screen.Size) { s.player.Resize(size) }

// Leaked reports whether the masked output shows a piece of a secret.
func (s *Stream) Leaked() bool { return s.leaked }

// check looks at the text in the order in which it is printed, which has what is
// soon erased, and at the screen, which has what is drawn a key at a time.
func (s *Stream) check(masked []byte) {
	const overlap = 64
	if s.leaked {
		return
	}
	s.printed.text = s.printed.text[max(len(s.printed.text)-overlap, 0):]
	s.parser.Parse(masked, &s.printed)
	s.player.Write(masked)
	s.leaked = s.secrets.HasPiece(string(s.printed.text)) || s.secrets.HasPiece(render.Text(s.player.Screen()))
}

// printedText gathers the text among terminal output.
type printedText struct{ text []byte }

func (p *printedText) Text(run []byte)          { p.text = append(p.text, run...) }
func (*printedText) Control(byte)               {}
func (*printedText) Escape(*escape.Sequence)    {}
func (*printedText) CSI(*escape.Sequence)       {}
func (*printedText) ControlString(byte, []byte) {}
