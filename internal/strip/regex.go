package strip

import (
	"bytes"
	"fmt"
	"io"

	"github.com/acarl005/stripansi"
)

// A RegexWriter gives the exact output of acarl005/stripansi.
type RegexWriter struct {
	w     io.Writer
	limit int
	held  []byte
}

// NewRegexWriter returns a RegexWriter that holds at most limit bytes of an unfinished match.
func NewRegexWriter(w io.Writer, limit int) *RegexWriter { return &RegexWriter{w: w, limit: limit} }

// Write strips up to the last byte that no match can cross, and holds the rest
// only if a match may start in it.
func (r *RegexWriter) Write(data []byte) (int, error) {
	cut := 0 // how much of held can be stripped
	if at := bytes.LastIndexAny(data, " \t\r\n\x00"); at >= 0 {
		cut = len(r.held) + at + 1
	}
	r.held = append(r.held, data...)
	for cut < len(r.held) && !mayStartMatch(r.held[cut]) {
		cut++
	}
	if len(r.held)-cut > r.limit {
		return 0, fmt.Errorf("with --regex, a word is longer than the limit of %d MiB", r.limit>>20)
	}
	return len(data), r.strip(cut)
}

// mayStartMatch reports whether b is ESC, or the first byte of U+009B, the other form of CSI.
func mayStartMatch(b byte) bool { return b == '\x1b' || b == "\u009b"[0] }

// End strips what is held.
func (r *RegexWriter) End() error { return r.strip(len(r.held)) }

func (r *RegexWriter) strip(n int) error {
	if n == 0 {
		return nil
	}
	_, err := io.WriteString(r.w, stripansi.Strip(string(r.held[:n])))
	r.held = append(r.held[:0], r.held[n:]...)
	return err
}
