package repl

import (
	"bytes"
	"strings"
	"sync"

	"terminal-capture/internal/strip"
	"terminal-capture/internal/vt/escape"
)

// maxTail is how many bytes a rawTail keeps.
const maxTail = 4096

// promptStarts are what readline and zsh write just before a prompt.
var promptStarts = []string{"\x1b[?2004h", "\x1b[24m\x1b[J"}

// A rawTail is the end of what the program has written since the last Enter. It tells what the
// screen does not: where a prompt begins, and whether the alternate screen has come and gone.
type rawTail struct {
	mu        sync.Mutex
	bytes     []byte
	parser    escape.Parser
	alternate alternateDetector
}

func (t *rawTail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes = t.bytes[:0]
	t.alternate.entered = false
}

func (t *rawTail) add(data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.parser.Pending() || bytes.IndexByte(data, escape.ESC) >= 0 { // plain text needs no parsing
		t.parser.Parse(data, &t.alternate)
	}
	t.bytes = append(t.bytes, data...)
	if extra := len(t.bytes) - maxTail; extra > 0 {
		t.bytes = append(t.bytes[:0], t.bytes[extra:]...)
	}
}

func (t *rawTail) usedAlternate() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.alternate.entered
}

// promptAbove returns how many lines the prompt has above the cursor's, and the text of the first. Here, 1 and "~/src":
//
//	~/src
//	$ █
func (t *rawTail) promptAbove() (count int, top string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, start := range promptStarts {
		at := bytes.LastIndex(t.bytes, []byte(start))
		if at < 0 {
			continue
		}
		if lines := bytes.Split(t.bytes[at:], []byte("\n")); len(lines) > 1 {
			return len(lines) - 1, strings.TrimRight(plainText(lines[0]), " ")
		}
	}
	return 0, ""
}

// plainText returns a line without its escape sequences and control characters.
func plainText(line []byte) string {
	var text strings.Builder
	w := strip.NewWriter(&text, strip.Options{CR: strip.Drop})
	_, _ = w.Write(line) // a Builder never fails, and with Drop nothing is held back
	return text.String()
}

// An alternateDetector is an escape.Handler that notes a switch to the alternate screen.
type alternateDetector struct{ entered bool }

func (d *alternateDetector) CSI(seq *escape.Sequence) {
	setsModes := seq.Private == '?' && seq.Intermediate == 0 && seq.Final == 'h'
	if !setsModes {
		return
	}
	for i := range seq.Len() {
		switch seq.Param(i) {
		case 47, 1047, 1049:
			d.entered = true
		}
	}
}

func (*alternateDetector) Text([]byte)                {}
func (*alternateDetector) Control(byte)               {}
func (*alternateDetector) Escape(*escape.Sequence)    {}
func (*alternateDetector) ControlString(byte, []byte) {}
