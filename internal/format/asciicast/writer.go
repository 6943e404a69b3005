package asciicast

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
)

// A Writer records a session. Each event is one write, so a recording that is
// cut short is whole up to that point.
type Writer struct {
	w       io.Writer
	start   time.Time
	partial []byte // JSON cannot hold a part of a character
}

// NewWriter writes the header, and starts the clock.
func NewWriter(w io.Writer, size screen.Size, termName string) (*Writer, error) {
	start := time.Now()
	_, err := fmt.Fprintf(w, `{"version":2,"width":%d,"height":%d,"timestamp":%d,"env":{"TERM":%q}}`+"\n",
		size.Cols, size.Rows, start.Unix(), termName)
	return &Writer{w: w, start: start}, err
}

// Write records output. Bytes that are not UTF-8 become U+FFFD.
func (w *Writer) Write(data []byte) (int, error) {
	w.partial = append(w.partial, data...)
	whole := textenc.WholeRunes(w.partial)
	err := w.event("o", string(w.partial[:whole]))
	w.partial = append(w.partial[:0], w.partial[whole:]...)
	return len(data), err
}

// Resize records a change of size.
func (w *Writer) Resize(size screen.Size) error {
	return w.event("r", fmt.Sprintf("%dx%d", size.Cols, size.Rows))
}

// Mark records a marker, which a player can jump to.
func (w *Writer) Mark(label string) error { return w.event("m", label) }

// Flush records a last, unfinished character.
func (w *Writer) Flush() error { return w.event("o", string(w.partial)) }

func (w *Writer) event(code, data string) error {
	if data == "" {
		return nil
	}
	quoted, err := json.Marshal(data)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.w, "[%.6f, %q, %s]\n", time.Since(w.start).Seconds(), code, quoted)
	return err
}
