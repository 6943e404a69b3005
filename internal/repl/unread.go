package repl

import (
	"bytes"
	"strings"
)

// maxUnreadBytes bounds the unread text, however long its lines are.
const maxUnreadBytes = 8 << 20

// unread holds the lines that a session's program has printed outside a command. The stream's mu guards it.
type unread struct {
	scratch *scratch
	most    int // lines
	text    []byte
	lines   int // in text
	dropped int
}

func (u *unread) add(data []byte) {
	u.scratch.draw(data)
	u.collect(bytes.LastIndexByte(u.scratch.text, '\n') + 1)
	if len(u.scratch.text) > maxUnreadBytes { // one endless line
		u.scratch.take(len(u.scratch.text))
		u.dropped++
	}
}

func (u *unread) addLine(line string) { u.keep(line + "\n") }

// collect moves the first bytes of the scratch terminal's text to the unread text.
func (u *unread) collect(length int) { u.keep(u.scratch.take(length)) }

// keep appends text, and drops the oldest lines beyond the limits.
func (u *unread) keep(text string) {
	u.text = append(u.text, text...)
	u.lines += strings.Count(text, "\n")
	for u.lines > u.most || len(u.text) > maxUnreadBytes && u.lines > 0 {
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
		u.keep(u.scratch.finish())
	} else if !u.scratch.isAlternate {
		u.scratch.rollUp()
		u.collect(bytes.LastIndexByte(u.scratch.text, '\n') + 1)
	}
	text, dropped = string(u.text), u.dropped
	u.text, u.lines, u.dropped = nil, 0, 0
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, dropped
}

// forgetUnread starts the unread text again, as a command is about to be sent.
func (s *stream) forgetUnread() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread.scratch.renew(s.size)
	*s.unread = unread{scratch: s.unread.scratch, most: s.unread.most}
}
