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

// maxFooter is longer than all that script(1) ends a typescript with.
const maxFooter = 256

// typescriptHeader returns the length of the lines that script(1) starts with,
// or 0, and the size if they give one.
func typescriptHeader(head []byte) (length int, size screen.Size) {
	if !bytes.HasPrefix(head, []byte("Script started on ")) {
		return 0, size
	}
	length = bytes.IndexByte(head, '\n') + 1
	if bytes.Contains(head[:length], []byte(`[COMMAND="`)) { // which may have several lines
		if end := regexp.MustCompile(`(?: LINES="-?\d+"|terminal>)\](?:\r?\n|\r)`).FindIndex(head); end != nil {
			length = end[1]
		}
	} else if command := bsdCommandLine(head[length:]); command > 0 {
		return length + command, size
	}
	if at := bytes.LastIndex(head[:length], []byte(` COLUMNS="`)); at >= 0 {
		_, _ = fmt.Sscanf(string(head[at:length]), ` COLUMNS="%d" LINES="%d"`, &size.Cols, &size.Rows) // zero is unknown
	}
	return length, screen.Size{Rows: max(size.Rows, 0), Cols: max(size.Cols, 0)}
}

// bsdCommandLine returns the length of the line in which BSD's script names its
// command, or 0. Output that looks the same ends in CR LF, having passed through the terminal.
func bsdCommandLine(rest []byte) int {
	line := rest[:bytes.IndexByte(rest, '\n')+1]
	if !bytes.HasPrefix(line, []byte("Command: ")) || bytes.HasSuffix(line, []byte("\r\n")) {
		return 0
	}
	return len(line)
}

// footerStart returns where the footer starts in the end of a typescript, or the
// length if it has none. BSD's script may put the command's status first:
//
//	Command exit status: 0
//	Script done on Thu Jan  1 10:00:01 2026
func footerStart(tail []byte) int {
	done := bytes.LastIndex(tail, []byte("\nScript done on "))
	if done < 0 {
		return len(tail)
	}
	if status := regexp.MustCompile(`\nCommand exit status: \d+\z`).FindIndex(tail[:done]); status != nil {
		return status[0]
	}
	return done
}

// withoutFooter leaves out the lines that script(1) ends with.
func withoutFooter(in *bufio.Reader) io.Reader { return footerless{in} }

type footerless struct{ in *bufio.Reader }

func (f footerless) Read(buf []byte) (int, error) {
	ahead, err := f.in.Peek(2 * maxFooter)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.in.Read(buf)
	}
	safe := f.in.Buffered() - maxFooter
	if err != nil {
		safe = footerStart(ahead)
	}
	if safe == 0 {
		return 0, io.EOF
	}
	return f.in.Read(buf[:min(len(buf), safe)])
}
