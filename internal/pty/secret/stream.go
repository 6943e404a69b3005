package secret

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"sync"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// maxControlString is the longest title or link that is searched for a secret.
const maxControlString = 64 << 10

// A Stream masks terminal output. It also emulates the masked output, to detect whether a secret is still visible.
type Stream struct {
	secrets *Set
	// held is the end of the output, buffered because it may be the start of a secret.
	held []byte
	// heldMasked is the same bytes, with any whole secret among them masked.
	heldMasked []byte

	player  *term.Terminal
	parser  escape.Parser
	printed printedText
	spelled map[string]int // for each secret, how many leading characters consecutive writes have shown
	leaked  bool
}

// NewStream returns a stream for a screen of the given size. Secrets may be added to the set later.
func NewStream(secrets *Set, size screen.Size) *Stream {
	s := &Stream{secrets: secrets, spelled: map[string]int{}}
	s.parser.MaxString = maxControlString
	s.player = term.New(term.Options{Size: size})
	return s
}

// Mask takes the next part of the output, and returns as much as is safe to write, masked.
func (s *Stream) Mask(data []byte) []byte {
	if s.secrets.Empty() {
		return data
	}
	plain := slices.Concat(s.held, data)
	masked := slices.Concat(s.heldMasked, data)
	s.secrets.mask(plain, masked)
	safe := len(plain) - s.secrets.partialLength(plain)
	s.held = bytes.Clone(plain[safe:])
	s.heldMasked = bytes.Clone(masked[safe:])
	s.check(masked[:safe])
	return masked[:safe]
}

// Rest returns the buffered bytes, masked. Call it at the end of the output.
func (s *Stream) Rest() []byte {
	if len(s.held) >= pieceLength {
		return asterisks(len(s.held))
	}
	s.check(s.heldMasked)
	return s.heldMasked
}

// Resize follows the screen's size.
func (s *Stream) Resize(size screen.Size) { s.player.Resize(size) }

// Leaked reports whether the masked output shows a piece of a secret.
func (s *Stream) Leaked() bool { return s.leaked }

// check searches for a leak in the printed text, which includes text that is soon erased, and on the
// screen, which includes text that is drawn one key at a time.
func (s *Stream) check(masked []byte) {
	if s.leaked || s.player == nil { // a Writer only masks
		return
	}
	const overlap = 64 // bytes of earlier text, for a piece that spans two writes
	kept := min(len(s.printed.text), overlap)
	s.printed.text = s.printed.text[len(s.printed.text)-kept:]
	s.parser.Parse(masked, &s.printed)
	s.player.Write(masked)
	printed := string(s.printed.text)
	s.leaked = s.spellsSecret(printed[kept:]) ||
		s.secrets.HasPiece(printed) ||
		s.secrets.HasPiece(render.Text(s.player.Screen()))
}

// spellsSecret is called with the text of each write. It reports whether consecutive writes have shown
// consecutive characters of a secret, as at a prompt that hides all but the last character:
//
//	Key: h
//	Key: •u
//	Key: ••n
func (s *Stream) spellsSecret(printed string) bool {
	if printed == "" {
		return false
	}
	const enough = 8 // characters; a shorter secret must be spelled in full
	for _, secret := range s.secrets.typedLines() {
		characters := []rune(secret)
		count := spelledAfter(printed, characters, s.spelled[secret])
		if count >= pieceLength && count >= min(len(characters), enough) {
			return true
		}
		s.spelled[secret] = count % len(characters) // a secret that is shorter than a piece starts again
	}
	return false
}

// spelledAfter returns how many characters of a secret have been shown after a write, given the count before the write.
func spelledAfter(printed string, secret []rune, before int) int {
	switch {
	case before == 0 && len(secret) > 2 && hasInOrder(printed, secret[0], secret[1]):
		return 2 // Mask buffers the first character, so it arrives with the second
	case strings.ContainsRune(printed, secret[before]):
		return before + 1
	case strings.ContainsRune(printed, secret[0]):
		return 1
	}
	return 0
}

func hasInOrder(text string, first, second rune) bool {
	_, rest, _ := strings.Cut(text, string(first))
	return strings.ContainsRune(rest, second)
}

// printedText collects the text in terminal output, including titles and links.
type printedText struct{ text []byte }

func (p *printedText) Text(run []byte)       { p.text = append(p.text, run...) }
func (*printedText) Control(byte)            {}
func (*printedText) Escape(*escape.Sequence) {}
func (*printedText) CSI(*escape.Sequence)    {}

func (p *printedText) ControlString(_ byte, payload []byte) {
	p.text = append(p.text, payload...)
	if report, ok := bytes.CutPrefix(payload, []byte("7501;")); ok {
		p.addStatusTexts(string(report))
	}
}

// addStatusTexts decodes the base64 in a status report. A recording holds it even if the terminal refuses the report.
func (p *printedText) addStatusTexts(report string) {
	for pair := range strings.SplitSeq(report, ":") {
		key, value, _ := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); key == "msg" || key == "title" {
			text, _ := base64.RawStdEncoding.DecodeString(strings.Trim(value, " =")) // keep whatever decodes
			p.text = append(p.text, text...)
		}
	}
}

// A Writer passes terminal output on with the secrets masked.
type Writer struct {
	out    io.Writer
	mu     sync.Mutex
	stream *Stream
}

// NewWriter returns a writer that holds back what may be the start of a secret, until more comes or Flush is called.
func NewWriter(out io.Writer, secrets *Set) *Writer {
	return &Writer{out: out, stream: &Stream{secrets: secrets}}
}

func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.out.Write(w.stream.Mask(data))
	return len(data), err
}

// Flush writes what is held back. On a nil Writer it does nothing.
func (w *Writer) Flush() (err error) {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if rest := w.stream.Rest(); len(rest) > 0 {
		_, err = w.out.Write(rest)
	}
	return err
}
