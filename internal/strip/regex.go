package strip

import (
	"bytes"
	"fmt"
	"io"

	"github.com/acarl005/stripansi"
)

// A Filter passes on what is written to it, stripped. End says that the input is over.
type Filter interface {
	io.Writer
	End() error
}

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
	r.held = append(r.held, data...)
	cut := len(r.held) - len(data) // nothing before it can be passed on
	if at := bytes.LastIndexAny(data, " \t\r\n\x00"); at >= 0 {
		cut += at + 1
	} else {
		cut = 0
	}
	for cut < len(r.held) && r.held[cut] != '\x1b' && r.held[cut] != "\u009b"[0] {
		cut++
	}
	if len(r.held)-cut > r.limit {
		return 0, fmt.Errorf("with --regex, a word is longer than the limit of %d MiB", r.limit>>20)
	}
	return len(data), r.strip(cut)
}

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
