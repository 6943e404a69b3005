package playback

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
)

// script(1) puts lines of its own around each session. util-linux translates
// their words, but not the form of the date or of what is in brackets:
//
//	Script started on 2026-01-01 10:00:00+00:00 [TERM="xterm" COLUMNS="80" LINES="24"]
//	Script done on 2026-01-01 10:00:01+00:00 [COMMAND_EXIT_CODE="0"]
//
// BSD's are in English, and it may add a line after the first and before the last:
//
//	Command: make
//	Command exit status: 0
const (
	englishHeader = "Script started on "
	englishFooter = "Script done on "
	// datedPattern matches either line in any language, up to its "[". The group is the words before the date.
	datedPattern = `\A([^\x00-\x1f\d\[]{1,80})\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:?\d\d[^\x00-\x1f\[]{1,60}\[`
)

// lazyRegexp compiles a pattern at its first use, which most inputs never get to.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	datedHeader = lazyRegexp(datedPattern + `(?:(?:COMMAND|TERM|TTY|COLUMNS)="|<[^<>\n]{12,}>\]\r?\n)`)
	datedFooter = lazyRegexp(datedPattern + `(?:[^"\n]+="\d+"|<[^\n]*>)\]\r?\n?\z`)
	headerEnd   = lazyRegexp(`(?: LINES="-?\d+"| <[^<>\n]*>)\]\r?\n`)
	exitStatus  = lazyRegexp(`\ACommand exit status: \d+\r?\n\z`)
)

// A typescriptHeader is what a session starts with.
type typescriptHeader struct {
	words string // before the date
	size  screen.Size
	// crlf means that the file has been converted. Otherwise only the session's
	// output ends in CR LF, having passed through the terminal.
	crlf bool
}

// readTypescriptHeader consumes a header, if the input starts with one.
func readTypescriptHeader(in *bufio.Reader) (header typescriptHeader, ok bool) {
	ahead := textenc.Lookahead{In: in}
	head := ahead.Lines(1)
	line := firstLine(head)
	header.words = headerWords(line)
	if header.words == "" {
		return header, false
	}
	if bytes.Contains(line, []byte(`[COMMAND="`)) { // which may have several lines
		head = ahead.Until(headerEnd().Match)
		line = firstLine(head)
		if end := headerEnd().FindIndex(head); end != nil {
			line = head[:end[1]]
		}
	}
	header.size = headerSize(line)
	header.crlf = bytes.HasSuffix(line, []byte("\r\n"))
	isBSD := !bytes.Contains(line, []byte("["))
	_, _ = in.Discard(len(line)) // it has been peeked at
	if isBSD && textenc.HasPrefix(in, "Command: ") {
		if line := firstLine(ahead.Lines(1)); header.mayBeFromScript(line) {
			_, _ = in.Discard(len(line))
		}
	}
	return header, true
}

// headerSize returns the size in util-linux's header. A dimension is 0 if it is unknown.
func headerSize(line []byte) screen.Size {
	at := bytes.LastIndex(line, []byte(`COLUMNS="`))
	if at < 0 {
		return screen.Size{}
	}
	var rows, cols int
	_, _ = fmt.Sscanf(string(line[at:]), `COLUMNS="%d" LINES="%d"`, &cols, &rows) // what is not read stays 0
	return screen.Size{Rows: max(rows, 0), Cols: max(cols, 0)}
}

// firstLine returns the first line with its LF, or nothing if there is no LF.
func firstLine(text []byte) []byte { return text[:bytes.IndexByte(text, '\n')+1] }

// headerWords returns the words before the date, or "" if the line is no header.
func headerWords(line []byte) string {
	if bytes.HasPrefix(line, []byte(englishHeader)) {
		return englishHeader
	}
	if !bytes.Contains(line, []byte(`="`)) && !bytes.Contains(line, []byte("[<")) {
		return "" // without compiling a pattern
	}
	if match := datedHeader().FindSubmatch(line); match != nil {
		return string(match[1])
	}
	return ""
}

// mayBeFromScript reports whether a line ends as script's own lines do. That
// tells a footer from a program that prints the same words:
//
//	Script done on Friday CR LF    the program's output
//	Script done on Friday LF       script's footer
func (h typescriptHeader) mayBeFromScript(line []byte) bool {
	return h.crlf || !bytes.HasSuffix(line, []byte("\r\n"))
}

// scriptLineEnd returns the end of a line if script may have written that, and else nil.
func (h typescriptHeader) scriptLineEnd(line []byte) []byte {
	switch {
	case h.crlf && bytes.HasSuffix(line, []byte("\r\n")):
		return []byte("\r\n")
	case h.mayBeFromScript(line) && bytes.HasSuffix(line, []byte("\n")):
		return []byte("\n")
	}
	return nil
}

func (h typescriptHeader) isFooter(line []byte) bool {
	if !h.mayBeFromScript(line) {
		return false
	}
	isBSD := bytes.HasPrefix(line, []byte("Command exit")) && exitStatus().Match(line)
	isTranslated := bytes.HasSuffix(bytes.TrimSpace(line), []byte("]")) && datedFooter().Match(line)
	return bytes.HasPrefix(line, []byte(englishFooter)) || isBSD || isTranslated
}

// nextHeader returns where another session's header starts in a line, or -1.
// It is in mid-line if the session before was killed.
func (h typescriptHeader) nextHeader(line []byte) int {
	if !h.mayBeFromScript(line) || !bytes.HasSuffix(line, []byte("\n")) {
		return -1
	}
	at := max(bytes.Index(line, []byte(h.words)), 0)
	if headerWords(line[at:]) == "" {
		return -1
	}
	return at
}

// playTypescript plays each session, as script -a appends them, below the one before.
func (p *Player) playTypescript(in *bufio.Reader, header typescriptHeader) error {
	for {
		if err := p.resize(header.size); err != nil {
			return err
		}
		err := p.playSession(in, header)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		header, _ = readTypescriptHeader(in) // playSession has stopped at one
		p.startFreshLine()
	}
}

// startFreshLine goes to the start of a line on the primary screen, in the plain
// style. A session that was killed, say in vim, has not done that itself.
func (p *Player) startFreshLine() {
	p.term.Write([]byte("\x1b[m"))
	if p.term.Screen().Alternate {
		p.term.Write([]byte("\x1b[?1049l"))
	}
	if p.term.Screen().Cursor.Col > 0 {
		p.term.Write([]byte("\r\n"))
	}
}

// playSession plays the output up to the next header, or else returns io.EOF.
func (p *Player) playSession(in *bufio.Reader, header typescriptHeader) error {
	ahead := textenc.Lookahead{In: in}
	// script writes a line end before its footer. So one that may be script's is
	// held back until the next line shows whether it is.
	var heldEnd []byte
	for {
		if _, err := in.Peek(1); err != nil {
			p.term.Write(heldEnd)
			return err
		}
		line := ahead.Until(func(head []byte) bool { return bytes.IndexByte(head, '\n') >= 0 })
		if whole := firstLine(line); len(whole) > 0 {
			line = whole
		}
		headerAt := header.nextHeader(line)
		if headerAt >= 0 {
			line = line[:headerAt]
		}
		if headerAt < 0 && header.isFooter(line) {
			heldEnd = nil
		} else {
			p.term.Write(heldEnd)
			heldEnd = header.scriptLineEnd(line)
			p.term.Write(line[:len(line)-len(heldEnd)])
		}
		_, _ = in.Discard(len(line)) // it has been peeked at
		if headerAt >= 0 {
			return nil
		}
	}
}
