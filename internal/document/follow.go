package document

import (
	"strings"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

const (
	// pollInterval is how often the screen is looked at while a line waits.
	pollInterval = 20 * time.Millisecond

	// settleTime is how long a finished line must stand still. It outlasts the usual
	// 100 ms between the frames of a progress block, and with two polls is under 200 ms:
	//
	//	  0 ms  a 1 LF            finished, but not written
	//	100 ms  CSI A, a 2 LF     drawn again
	settleTime = 130 * time.Millisecond

	// maxRedrawWait is the longest wait for the next frame of a block. A line that
	// has been redrawn once is likely to be again, even after a pause:
	//
	//	 100 ms  CSI A, a 2 LF
	//	1000 ms  CSI A, a 3 LF    "a 2" has not been written
	maxRedrawWait = 5 * time.Second

	// maxControlStringWait is how long a control string of several lines may take to
	// arrive. A title that is never ended would otherwise hide the rest of a log:
	//
	//	a OSC 0;title LF b LF     "a" and "b" are written after this wait
	maxControlStringWait = 500 * time.Millisecond
)

// A follower writes the lines of the primary screen while they are still on it.
//
// A line is finished once the cursor is below it. But a program may go back up,
// so a line that it has redrawn waits for the next frame, and for less time if
// the output has gone on below it.
type follower struct {
	terminal *term.Terminal // nil until the input has been recognised
	encoder  render.Encoder
	warn     func(string)

	lines     []lineState // from the top of the screen; wrapped rows make one
	gone      int         // how many lines have scrolled off
	cursor    int         // the line that it was on at the last poll, counting those
	lastPoll  time.Time
	heldSince time.Time // when a control string was seen to have taken in lines, or zero

	warnedOfRedraw, warnedOfClear bool
}

// A lineState is what a follower knows of a line on the screen.
type lineState struct {
	text     string
	since    time.Time // when it was finished, or last drawn
	finished bool

	redrawInterval time.Duration // between its last two drawings, or 0
	blockEnd       int           // the line on which the cursor rested before the last of them
	outputMovedOn  bool          // the cursor has rested on another since

	written     bool
	writtenText string // what was written, less the rows that have scrolled off
}

// isWritten reports whether the output has the line as it is, or as it was before it was erased.
func (l *lineState) isWritten() bool {
	if !l.written {
		return false
	}
	return l.text == l.writtenText || l.text == ""
}

// delay returns how long the line must stand still before it is written.
func (l *lineState) delay() time.Duration {
	switch {
	case l.redrawInterval == 0:
		return settleTime
	case l.outputMovedOn:
		return max(settleTime, min(2*l.redrawInterval, maxRedrawWait))
	default:
		return maxRedrawWait
	}
}

// wasWrittenWith reports whether row is the next part of what has been written of the line.
// A row that has been erased since counts too.
func (l *lineState) wasWrittenWith(row screen.Line) bool {
	switch {
	case !l.written:
		return false
	case row.Wrapped:
		return strings.HasPrefix(l.writtenText, row.Text)
	default:
		return row.Text == l.writtenText || row.Text == ""
	}
}

// poll writes the lines that are due, and returns when to poll again, or 0 if that can wait for input.
func (f *follower) poll(now time.Time) time.Duration {
	if f.terminal == nil {
		return 0
	}
	if early := pollInterval - now.Sub(f.lastPoll); early > 0 {
		return early
	}
	f.lastPoll = now
	isHeld := f.releaseLines(now)
	if f.writeDue(now) || isHeld {
		return pollInterval
	}
	return 0
}

// releaseLines gives up on a control string that stays open, and reports whether it is still waiting for one.
func (f *follower) releaseLines(now time.Time) (waiting bool) {
	if !f.terminal.HoldsLines() {
		f.heldSince = time.Time{}
		return false
	}
	if f.heldSince.IsZero() {
		f.heldSince = now
	}
	if now.Sub(f.heldSince) < maxControlStringWait {
		return true
	}
	f.terminal.ReleaseLines()
	f.heldSince = time.Time{}
	return false
}

// writeDue writes the lines that have stood still, and reports whether others are waiting.
func (f *follower) writeDue(now time.Time) (waiting bool) {
	shown := f.terminal.Screen()
	if shown.Alternate {
		return false
	}
	lines, cursor := joinRows(shown, f.terminal.Unwritten())
	f.terminal.Mark()
	f.observe(lines, cursor, now)
	for i, line := range lines[:cursor] {
		l := &f.lines[i]
		if l.isWritten() {
			continue
		}
		if now.Sub(l.since) < l.delay() {
			return true
		}
		f.writeShown(l, line)
	}
	return false
}

// writeShown writes a line that stays on the screen.
func (f *follower) writeShown(l *lineState, line shownLine) {
	f.write(l, line.rows...)
	l.written = true
	l.writtenText = l.text
}

// observe brings the state of each line up to date with the screen.
func (f *follower) observe(lines []shownLine, cursor int, now time.Time) {
	for len(f.lines) < len(lines) {
		f.lines = append(f.lines, lineState{})
	}
	for i, line := range lines {
		l := &f.lines[i]
		if i >= cursor && line.text == "" { // erased, so what comes here is a new line
			*l = lineState{}
			continue
		}
		reprinted := line.printed && line.text != ""
		drawn := line.text != l.text || reprinted
		if drawn && l.finished {
			l.redrawInterval = now.Sub(l.since)
			l.blockEnd = f.cursor
			l.outputMovedOn = false
		}
		if drawn || !l.finished {
			l.since = now
		}
		l.text = line.text
		if i < cursor {
			l.finished = true
		}
		if f.gone+cursor != l.blockEnd {
			l.outputMovedOn = true
		}
	}
	f.cursor = f.gone + cursor
}

func (f *follower) write(l *lineState, rows ...screen.Line) {
	if l.writtenText != "" && !f.warnedOfRedraw {
		f.warn("a line was redrawn after it had been written, so it appears twice; without --follow only its last state appears")
		f.warnedOfRedraw = true
	}
	for _, row := range rows {
		f.encoder.Line(row)
	}
}

// scrolledOff writes the top row, unless that has been done.
func (f *follower) scrolledOff(row screen.Line) {
	if len(f.lines) == 0 {
		f.lines = append(f.lines, lineState{})
	}
	l := &f.lines[0]
	if l.wasWrittenWith(row) {
		l.writtenText = strings.TrimPrefix(l.writtenText, row.Text)
	} else {
		f.write(l, row)
		l.written = false
		l.writtenText = ""
	}
	l.text = strings.TrimPrefix(l.text, row.Text)
	if !row.Wrapped {
		f.lines = f.lines[1:]
		f.gone++
	}
}

// beforeAlternateScreen writes the finished lines at once, as the alternate screen may stay for long.
func (f *follower) beforeAlternateScreen() {
	lines, cursor := joinRows(f.terminal.Screen(), f.terminal.Unwritten())
	f.observe(lines, cursor, f.lastPoll)
	for i, line := range lines[:cursor] {
		if l := &f.lines[i]; !l.isWritten() {
			f.writeShown(l, line)
		}
	}
}

// beforeClear writes the lines that would be lost. What comes in their places is new.
func (f *follower) beforeClear() {
	if f.terminal == nil { // it is being set up
		return
	}
	rows := screen.TrimBlank(f.terminal.Primary())
	for _, row := range rows {
		f.scrolledOff(row)
	}
	f.lines = nil
	if len(rows) > 0 && !f.warnedOfClear {
		f.warn("the screen was cleared, but its earlier lines are kept; remove --follow to leave them out")
		f.warnedOfClear = true
	}
}

// finish writes the rest of the primary screen, and returns the screen without those rows.
func (f *follower) finish() screen.Screen {
	for _, row := range screen.TrimBlank(f.terminal.Primary()) {
		f.scrolledOff(row)
	}
	shown := f.terminal.Screen()
	if !shown.Alternate {
		shown.Lines = nil
	}
	return shown
}

// A shownLine is a row, with those that it wraps into.
type shownLine struct {
	rows    []screen.Line
	text    string
	printed bool // since the last poll
}

// joinRows returns the lines of a screen, and the index of the one with the cursor.
func joinRows(shown screen.Screen, unwritten []int) (lines []shownLine, cursor int) {
	var line shownLine
	for y, row := range shown.Lines {
		if y == shown.Cursor.Row {
			cursor = len(lines)
		}
		line.rows = append(line.rows, row)
		line.text += row.Text
		line.printed = line.printed || unwritten[y] < row.Width()
		if !row.Wrapped || y == len(shown.Lines)-1 {
			lines = append(lines, line)
			line = shownLine{}
		}
	}
	return lines, cursor
}
