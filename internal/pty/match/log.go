package match

import (
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/vt/screen"
)

const (
	// maxLog is how many bytes of scrolled-off text are kept for a wait that has not begun.
	maxLog = 2 << 20
	// maxLine is where a line that wraps on and on is kept in pieces.
	maxLine = 64 << 10
	// lineOverhead is what a line costs beside its text.
	lineOverhead = 32
	// maxPauses is how many of the screens that have stood still since the mark are kept.
	maxPauses = 32
)

// A Log numbers the lines that a program has drawn, with wrapped rows joined,
// and keeps the latest of those that have scrolled off. The zero value is empty.
type Log struct {
	// Finished, if set, receives each line as it scrolls off, or each piece of a very long one.
	Finished func(Line)

	lines []line
	first int         // the number of lines[0]
	open  lineBuilder // rows that have scrolled off, of a line that is still on the screen
	bytes int
	seen  int // bytes at the last Trim

	marks      int
	mark       Page    // the screen at the last input
	pauses     []pause // the latest since then
	paused     int     // how many there have been
	wipes      int     // of the scrollback, since then
	handedOver bool    // since then
	wiped      int     // the number of the top line at the last of those
}

// A pause is a screen that has stood still for some time.
type pause struct {
	Page
	length time.Duration
}

// Add takes a row that has scrolled off.
func (l *Log) Add(row screen.Line, unwritten int) {
	if row.Wrapped && len(l.open.text) < maxLine {
		l.open.add(row, unwritten)
		return
	}
	finished := l.open.finish(row, unwritten)
	if l.Finished != nil {
		l.Finished(finished.numbered(l.Top()))
	}
	l.lines = append(l.lines, finished)
	l.bytes += len(finished.text) + lineOverhead
}

// Top returns the number of the first line on the screen.
func (l *Log) Top() int { return l.first + len(l.lines) }

// Full reports whether so much has come since the last Trim that it should be looked at now.
func (l *Log) Full() bool { return l.bytes-l.seen > maxLog/2 }

// Trim drops the oldest lines. Call it when every search has seen them.
func (l *Log) Trim() {
	for l.bytes > maxLog {
		l.bytes -= len(l.lines[0].text) + lineOverhead
		l.lines[0] = line{}
		l.lines = l.lines[1:]
		l.first++
	}
	l.seen = l.bytes
}

// Mark notes the screen just before an input.
func (l *Log) Mark(s screen.Screen) {
	l.open.writtenFrom = untouched
	l.marks++
	l.mark = l.Page(l.Top(), View{Screen: s})
	l.pauses, l.paused, l.wipes, l.handedOver = nil, 0, 0, false
}

// ForgetPreview drops from the marked screen what has appeared under a prompt since an earlier
// mark. That is a preview or a suggestion, and must not pass for the source of the real output:
//
//	> 6*7█
//	42
func (l *Log) ForgetPreview(before Page) {
	if _, _, atEnd := l.mark.Cursor(); !atEnd {
		return
	}
	for i := l.mark.cursorLine + 1; i < len(l.mark.lines); i++ {
		if !slices.ContainsFunc(before.lines, func(old line) bool { return old.text == l.mark.lines[i].text }) {
			l.mark.lines[i].text = ""
		}
	}
}

// HandOver notes that the program has put the terminal back as it found it, as one
// does when it ends, or runs a command. What is drawn afterwards is another's, and no repaint.
func (l *Log) HandOver() { l.handedOver = true }

// Marked returns the screen at the last mark.
func (l *Log) Marked() Page { return l.mark }

// Pause notes a screen that has stood still, as it is about to change.
func (l *Log) Pause(s screen.Screen, length time.Duration) {
	if len(l.pauses) == maxPauses {
		l.pauses = slices.Delete(l.pauses, maxPauses/2, maxPauses/2+1)
	}
	l.pauses = append(l.pauses, pause{l.Page(l.Top(), View{Screen: s}), length})
	l.paused++
}

// Wipe notes that the program has erased the scrollback, as it does before it prints everything again.
func (l *Log) Wipe() {
	l.wipes++
	l.wiped = l.Top()
	l.pauses, l.paused = nil, 0
}

// Page returns the lines from a number on, as far as they are kept.
func (l *Log) Page(from int, v View) Page {
	from = max(l.first, min(from, l.Top()))
	p := Page{first: from, cursorGap: -1}
	p.lines = slices.Grow(slices.Clone(l.lines[from-l.first:]), len(v.Lines))
	joined := lineBuilder{text: slices.Clone(l.open.text), writtenFrom: l.open.writtenFrom}
	for y, row := range v.Lines {
		if y == v.Cursor.Row {
			p.cursorLine = len(p.lines)
			if v.Cursor.Visible && !row.Wrapped {
				p.cursorGap = max(v.Cursor.Col-screen.Width(row.Trimmed()), -1)
			}
		}
		if row.Wrapped && y+1 < len(v.Lines) {
			joined.add(row, v.unwritten(y))
		} else {
			p.lines = append(p.lines, joined.finish(row, v.unwritten(y)))
		}
	}
	for len(p.lines) > p.cursorLine+1 && p.lines[len(p.lines)-1].text == "" {
		p.lines = p.lines[:len(p.lines)-1]
	}
	return p
}

// BeforeCursor returns the number of the cursor's line, and its text up to the cursor, blanks included.
func (l *Log) BeforeCursor(s screen.Screen) (number int, before string) {
	number = l.Top()
	text := slices.Clone(l.open.text)
	for _, row := range s.Lines[:s.Cursor.Row] {
		if text = append(text, row.Text...); !row.Wrapped {
			number, text = number+1, text[:0]
		}
	}
	row := s.Lines[s.Cursor.Row]
	start := row.Text[:min(offsetOf(row, s.Cursor.Col), len(row.Text))]
	return number, string(text) + start + strings.Repeat(" ", max(s.Cursor.Col-screen.Width(start), 0))
}

// A Search looks for a pattern in one frame after another. It reads each line that has scrolled off once.
type Search struct {
	log     *Log
	pattern Pattern
	from    int
}

// Search starts at a line, or at the top of the marked screen if that is later.
func (l *Log) Search(pattern Pattern, from int) *Search {
	return &Search{log: l, pattern: pattern, from: max(from, l.mark.first)}
}

// Next returns the first match that is on the screen, or has scrolled off it.
func (s *Search) Next(v View) (m Match, found bool) {
	matches := s.pattern.Find(s.log.Page(s.from, v), 1)
	if len(matches) > 0 {
		return matches[0], true
	}
	s.from = max(s.from, s.log.Top()-s.pattern.reach())
	return Match{}, false
}
