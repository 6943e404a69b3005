package term

import (
	"bytes"
	"unicode/utf8"

	"terminal-capture/internal/vt/escape"
)

// The backlog is the fast path for a terminal that keeps no lines above its
// screen. Lines without sequences wait there until something else comes or the
// screen is read, and those that would have scrolled off by then are dropped unparsed.

// maxBacklog is the size at which the backlog is pruned, or else played.
const maxBacklog = 64 << 10

// postpone reports whether it has taken data into the backlog.
func (t *Terminal) postpone(data []byte) bool {
	if !t.canSkipLines() || !isPlainLines(data) {
		return false
	}
	t.backlog = append(t.backlog, data...)
	if len(t.backlog) < maxBacklog {
		return true
	}
	t.backlog = append(t.backlog[:0], t.pruned()...)
	if len(t.backlog) >= maxBacklog/2 {
		t.playBacklog()
	}
	return true
}

// canSkipLines reports whether plain lines that scroll off would leave no trace.
func (t *Terminal) canSkipLines() bool {
	if t.history.wanted() || t.opts.Scrolled != nil || t.watchesLineEnds() {
		return false
	}
	hasMargins := t.top > 0 || t.bottom < t.size.Rows-1 || t.hasSideMargins()
	return !hasMargins && !t.Pending() && t.charsets.plain()
}

// isPlainLines reports whether data has no sequences, and does not end inside a character.
func isPlainLines(data []byte) bool {
	return len(data) > 0 && data[len(data)-1] < utf8.RuneSelf && escape.LinesLength(data) == len(data)
}

// pruned returns the end of the backlog that decides the screen. From any row,
// a screenful of line ends reaches the bottom, and another replaces every row.
func (t *Terminal) pruned() []byte {
	start := len(t.backlog)
	for range 2 * t.size.Rows {
		start = bytes.LastIndex(t.backlog[:start], []byte("\r\n"))
		if start < 0 {
			return t.backlog
		}
	}
	return t.backlog[start:]
}

// playBacklog brings the screen up to date. Whatever depends on the screen must call it first.
func (t *Terminal) playBacklog() {
	if len(t.backlog) > 0 {
		lines := t.pruned()
		t.backlog = t.backlog[:0]
		t.parser.Parse(lines, handler{t})
	}
}
