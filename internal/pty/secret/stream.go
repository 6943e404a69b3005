package secret

import (
	"bytes"
	"slices"
	"strings"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// maxControlString is the longest title or link that is searched for a secret.
const maxControlString = 64 << 10

// A Stream masks terminal output, and plays what it lets through, to learn whether a secret shows all the same.
type Stream struct {
	secrets *Set
	// held is what may be the start of a secret, and heldMasked is how it stands so far.
	held, heldMasked []byte

	player  *term.Terminal
	parser  escape.Parser
	printed printedText
	spelled map[string]int // of each secret, how many of its first characters the last writes have shown in turn
	leaked  bool
}

// NewStream returns a stream for a screen of some size. Secrets may be added to the set later.
func NewStream(secrets *Set, size screen.Size) *Stream {
	s := &Stream{secrets: secrets, spelled: map[string]int{}}
	s.parser.MaxString = maxControlString
	s.player = term.New(term.Options{Size: size, Reported: func(_ string, status screen.Status) {
		s.printed.text = append(s.printed.text, status.Msg...) // it is sent as base64
	}})
	return s
}

// Mask returns the next part of the output.
func (s *Stream) Mask(data []byte) []byte {
	if s.secrets.Empty() {
		return data
	}
	plain := slices.Concat(s.held, data)
	masked := slices.Concat(s.heldMasked, data)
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
	kept := len(s.printed.text)
	s.parser.Parse(masked, &s.printed)
	s.player.Write(masked)
	s.leaked = s.spells(string(s.printed.text[kept:])) || s.secrets.HasPiece(string(s.printed.text)) || s.secrets.HasPiece(render.Text(s.player.Screen()))
}

// spells reports whether one write after another has shown the next character
// of a secret, as a prompt does that hides all but the last.
func (s *Stream) spells(printed string) bool {
	const enough = 8
	for _, secret := range s.secrets.all() {
		characters, shown := []rune(secret), s.spelled[secret]
		switch {
		case printed == "":
		case shown == 0 && len(characters) > 2 && hasInOrder(printed, characters[0], characters[1]):
			shown = 2 // the first character is held back, and so comes with the second
		case strings.ContainsRune(printed, characters[shown]):
			shown++
		case strings.ContainsRune(printed, characters[0]):
			shown = 1
		default:
			shown = 0
		}
		if shown >= max(min(len(characters), enough), pieceLength) {
			return true
		}
		s.spelled[secret] = shown % len(characters)
	}
	return false
}

func hasInOrder(text string, first, second rune) bool {
	_, rest, _ := strings.Cut(text, string(first))
	return strings.ContainsRune(rest, second)
}

// printedText gathers the text among terminal output.
type printedText struct{ text []byte }

func (p *printedText) Text(run []byte)                      { p.text = append(p.text, run...) }
func (*printedText) Control(byte)                           {}
func (*printedText) Escape(*escape.Sequence)                {}
func (*printedText) CSI(*escape.Sequence)                   {}
func (p *printedText) ControlString(_ byte, payload []byte) { p.text = append(p.text, payload...) }
