package match

import (
	"slices"
	"time"

	"terminal-capture/internal/vt/screen"
)

// maxPauses is how many of the screens that have stood still since the checkpoint are kept.
const maxPauses = 32

// events is what has happened since the checkpoint. The log keeps it so that a
// NewTextSearch that starts late agrees with one that has seen every frame.
type events struct {
	pauses     []pause // since the last wipe; past maxPauses, the earliest and the latest
	pauseCount int     // how many there have been, kept or not
	wipes      int
	wipedAt    int // the number of the top line at the last wipe
	released   bool
}

// A pause is a screen that has stood still for some time.
type pause struct {
	Page
	length time.Duration
}

// pausesAfter returns the pauses that have followed the first count, as far as they are kept.
func (e *events) pausesAfter(count int) []pause {
	later := min(e.pauseCount-count, len(e.pauses))
	return e.pauses[len(e.pauses)-later:]
}

// Mark notes the screen just before an input.
func (l *Log) Mark(s screen.Screen) {
	l.open.writtenFrom = untouched
	l.marks++
	l.mark = l.Page(l.Top(), View{Screen: s})
	l.sinceMark = events{}
}

// Marked returns the screen at the last mark.
func (l *Log) Marked() Page { return l.mark }

// markWithHistory returns the marked screen, after the lines that had scrolled off it and are still kept.
func (l *Log) markWithHistory() Page {
	if l.first > l.mark.first {
		return l.mark
	}
	history := l.lines[:l.mark.first-l.first]
	return Page{first: l.first, lines: slices.Concat(history, l.mark.lines), top: len(history), cursorGap: notAtEnd}
}

// ForgetPreview drops from the marked screen what has appeared under a prompt since
// an earlier mark. That is a preview or a suggestion. If it stayed, the real 42,
// which Enter prints in the same place, would be taken for a repaint:
//
//	> 6*7█
//	42
func (l *Log) ForgetPreview(before Page) {
	if _, _, atEnd := l.mark.Cursor(); !atEnd {
		return
	}
	for i := l.mark.cursorLine + 1; i < len(l.mark.lines); i++ {
		if !before.hasLine(l.mark.lines[i].text) {
			l.mark.lines[i] = line{}
		}
	}
}

// NoteRelease notes that the program has put the terminal back as it found it, as one does when it
// ends, or runs a command. What is drawn afterwards is another program's, and so not a repaint.
func (l *Log) NoteRelease() { l.sinceMark.released = true }

// Pause notes a screen that has stood still, as it is about to change.
func (l *Log) Pause(s screen.Screen, length time.Duration) {
	since := &l.sinceMark
	if len(since.pauses) == maxPauses {
		const middle = maxPauses / 2
		since.pauses = slices.Delete(since.pauses, middle, middle+1)
	}
	page := l.Page(l.Top(), View{Screen: s})
	since.pauses = append(since.pauses, pause{Page: page, length: length})
	since.pauseCount++
}

// Wipe notes that the program has erased the scrollback, as it does before it prints everything again.
func (l *Log) Wipe() {
	since := &l.sinceMark
	since.wipes++
	since.wipedAt = l.Top()
	since.pauses = nil
	since.pauseCount = 0
}
