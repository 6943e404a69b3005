package repl

import (
	"bytes"
	"strings"
)

// maxUnreadBytes bounds the unread text, however long its lines are.
const maxUnreadBytes = 8 << 20

// unread holds the lines that a session's program has printed outside a command. The stream's mu guards it.
type unread struct {
	scratch  *scratch
	maxLines int
	text     []byte
	lines    int // in text
	dropped  int
	// skipsLine means that the start of the current line has been dropped.
	skipsLine bool
}

func (u *unread) add(data []byte) {
	u.scratch.draw(data)
	u.collect()
	if len(u.scratch.text) > maxUnreadBytes { // one endless line
		u.scratch.take(len(u.scratch.text))
		u.skipsLine = true
	}
}

func (u *unread) addLine(line string) { u.keep(line + "\n") }

// collect moves the whole lines that have left the scratch terminal to the unread text.
func (u *unread) collect() {
	text := u.scratch.take(bytes.LastIndexByte(u.scratch.text, '\n') + 1)
	if u.skipsLine && text != "" {
		_, text, _ = strings.Cut(text, "\n")
		u.skipsLine = false
		u.dropped++
	}
	u.keep(text)
}

// keep appends text, and drops the oldest lines beyond the limits.
func (u *unread) keep(text string) {
	u.text = append(u.text, text...)
	u.lines += strings.Count(text, "\n")
	for u.lines > u.maxLines || len(u.text) > maxUnreadBytes && u.lines > 0 {
		u.text = u.text[bytes.IndexByte(u.text, '\n')+1:]
		u.lines--
		u.dropped++
	}
}

// takeUnread returns the finished lines, and with isAll the cursor's line too.
func (s *stream) takeUnread(isAll bool) (text string, dropped int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.unread
	if isAll {
		u.scratch.breakLine()
	}
	u.scratch.term.ScrollToCursor()
	u.collect()
	text, dropped = string(u.text), u.dropped
	u.text, u.lines, u.dropped = nil, 0, 0
	return text, dropped
}

// restartUnread is called as a command is about to be sent. It forgets the unread
// lines unless keepsLines is set, and reports whether any are kept.
func (s *stream) restartUnread(keepsLines bool) (hasLines bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.unread
	u.scratch.term.ScrollToCursor()
	u.collect()
	u.scratch.renew(s.size)
	if !keepsLines {
		*u = unread{scratch: u.scratch, maxLines: u.maxLines}
	}
	return u.lines > 0
}
