package repl

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

var (
	// promptStarts are what readline and zsh write just before a prompt.
	promptStarts    = []string{"\x1b[?2004h", "\x1b[24m\x1b[J"}
	alternateStarts = []string{"\x1b[?1049h", "\x1b[?1047h", "\x1b[?47h"}

	invisible = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)|\x1b\(B|[\x00-\x08\x0b-\x1f]`)
)

// A rawTail is the end of what the program has written since the last Enter. It tells what the screen does not.
type rawTail struct {
	mu        sync.Mutex
	bytes     []byte
	alternate bool
}

func (t *rawTail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes, t.alternate = t.bytes[:0], false
}

func (t *rawTail) add(data []byte) {
	const kept, longestStart = 4096, 8
	t.mu.Lock()
	defer t.mu.Unlock()
	unsearched := max(len(t.bytes)-longestStart, 0)
	t.bytes = append(t.bytes, data...)
	for _, start := range alternateStarts {
		t.alternate = t.alternate || bytes.Contains(t.bytes[unsearched:], []byte(start))
	}
	if extra := len(t.bytes) - kept; extra > 0 {
		t.bytes = append(t.bytes[:0], t.bytes[extra:]...)
	}
}

func (t *rawTail) usedAlternate() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.alternate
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
		if lines := strings.Split(string(t.bytes[at:]), "\n"); len(lines) > 1 {
			return len(lines) - 1, strings.TrimRight(invisible.ReplaceAllString(lines[0], ""), " ")
		}
	}
	return 0, ""
}
