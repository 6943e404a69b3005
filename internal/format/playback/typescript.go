package playback

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"terminal-capture/internal/vt/screen"
)

// maxFooter is longer than any line that script(1) ends a typescript with.
const maxFooter = 256

// typescriptHeader returns the length of the line that script(1) starts with,
// or 0, and the size if the line gives one.
func typescriptHeader(head []byte) (length int, size screen.Size) {
	if !bytes.HasPrefix(head, []byte("Script started on ")) {
		return 0, size
	}
	length = bytes.IndexByte(head, '\n') + 1
	if bytes.Contains(head[:length], []byte(`[COMMAND="`)) { // which may have several lines
		if end := regexp.MustCompile(`(?: LINES="-?\d+"|terminal>)\](?:\r?\n|\r)`).FindIndex(head); end != nil {
			length = end[1]
		}
	}
	if at := bytes.LastIndex(head[:length], []byte(` COLUMNS="`)); at >= 0 {
		_, _ = fmt.Sscanf(string(head[at:length]), ` COLUMNS="%d" LINES="%d"`, &size.Cols, &size.Rows) // zero is unknown
	}
	return length, screen.Size{Rows: max(size.Rows, 0), Cols: max(size.Cols, 0)}
}

// withoutFooter leaves out the line that script(1) ends with.
func withoutFooter(in *bufio.Reader) io.Reader { return footerless{in} }

type footerless struct{ in *bufio.Reader }

func (f footerless) Read(buf []byte) (int, error) {
	ahead, err := f.in.Peek(2 * maxFooter)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.in.Read(buf)
	}
	safe := f.in.Buffered() - maxFooter
	if err != nil {
		if safe = bytes.LastIndex(ahead, []byte("\nScript done on ")); safe < 0 {
			safe = len(ahead)
		}
	}
	if safe == 0 {
		return 0, io.EOF
	}
	return f.in.Read(buf[:min(len(buf), safe)])
}
