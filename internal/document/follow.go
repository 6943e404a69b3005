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
	// 100 ms between the frames of a progress block, and with two polls is under 200 ms.
	settleTime = 130 * time.Millisecond
	// longestString is how long a control string of several lines may take to arrive.
	longestString = 500 * time.Millisecond
	// longestFrame is the longest wait for the next frame of a block.
	longestFrame = 5 * time.Second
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

	lines     []followed // from the top of the screen; wrapped rows make one
	gone      int        // lines that have scrolled off
	cursor    int        // the line that it was on at the last poll, counting those
	lastPoll  time.Time
	heldSince time.Time // when a control string was seen to have taken in lines, or zero

	warnedOfRedraw, warnedOfClear bool
}

type followed struct {
	text     string
	since    time.Time // when it was finished, or last drawn
	finished bool

	frameTime time.Duration // between its last two drawings, or 0
	blockEnd  int           // where the cursor rested before the last of them
	passed    bool          // the cursor has been elsewhere since

	written     bool
	writtenText string
}

func (l *followed) isWritten() bool { return l.written && (l.text == l.writtenText || l.text == "") }

// patience is how long the line must stand still.
func (l *followed) patience() time.Duration {
	switch {
	case l.frameTime == 0:
		return settleTime
	case l.passed:
		return max(settleTime, min(2*l.frameTime, longestFrame))
	}
	return longestFrame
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
	switch {
	case !f.terminal.HoldsLines():
	case f.heldSince.IsZero():
		f.heldSince = now
		return true
	case now.Sub(f.heldSince) < longestString:
		return true
	default:
		f.terminal.ReleaseLines()
	}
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
		if now.Sub(l.since) < l.patience() {
			return true
		}
		f.writeShown(l, line)
	}
	return false
}

// writeShown writes a line that stays on the screen.
func (f *follower) writeShown(l *followed, line shownLine) {
	f.write(l, line.rows...)
	l.written, l.writtenText = true, l.text
}

func (f *follower) observe(lines []shownLine, cursor int, now time.Time) {
	for len(f.lines) < len(lines) {
		f.lines = append(f.lines, followed{})
	}
	for i, line := range lines {
		l := &f.lines[i]
		if i >= cursor && line.text == "" { // erased, so what comes here is a new line
			*l = followed{}
			continue
		}
		drawn := line.text != l.text || line.printed && line.text != ""
		if drawn && l.finished {
			l.frameTime, l.blockEnd, l.passed = now.Sub(l.since), f.cursor, false
		}
		if drawn || !l.finished {
			l.since = now
		}
		l.text = line.text
		l.finished = l.finished || i < cursor
		l.passed = l.passed || f.gone+cursor != l.blockEnd
	}
	f.cursor = f.gone + cursor
}

func (f *follower) write(l *followed, rows ...screen.Line) {
	if l.writtenText != "" && !f.warnedOfRedraw {
		f.warn("a line was redrawn after it had been written, so it comes twice; without --follow only its last state does")
		f.warnedOfRedraw = true
	}
	for _, row := range rows {
		f.encoder.Line(row)
	}
}

// scrolledOff writes the top row, unless that has been done.
func (f *follower) scrolledOff(row screen.Line) {
	if len(f.lines) == 0 {
		f.lines = append(f.lines, followed{})
	}
	l := &f.lines[0]
	rest, isStart := strings.CutPrefix(l.writtenText, row.Text)
	isSame := isStart && (row.Wrapped || rest == "" || row.Text == "")
	if l.written && isSame {
		l.writtenText = rest
	} else {
		f.write(l, row)
		l.written, l.writtenText = false, ""
	}
	l.text = strings.TrimPrefix(l.text, row.Text)
	if !row.Wrapped {
		f.lines = f.lines[1:]
		f.gone++
	}
}

// hiding writes the finished lines at once, as the alternate screen may stay for long.
func (f *follower) hiding() {
	lines, cursor := joinRows(f.terminal.Screen(), f.terminal.Unwritten())
	f.observe(lines, cursor, f.lastPoll)
	for i, line := range lines[:cursor] {
		if l := &f.lines[i]; !l.isWritten() {
			f.writeShown(l, line)
		}
	}
}

// clearing writes the lines that would be lost. What comes in their places is new.
func (f *follower) clearing() {
	if f.terminal == nil { // it is being set up
		return
	}
	rows := screen.TrimBlank(f.terminal.Primary())
	for _, row := range rows {
		f.scrolledOff(row)
	}
	f.lines = nil
	if len(rows) > 0 && !f.warnedOfClear {
		f.warn("the screen was cleared, and the lines that were on it are kept; without --follow they are left out")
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
			lines, line = append(lines, line), shownLine{}
		}
	}
	return lines, cursor
}
