package match

import (
	"slices"
	"time"

	"terminal-capture/internal/vt/screen"
)

// maxPauses is the most pauses that are kept since the checkpoint.
const maxPauses = 32

// events is what has happened since the checkpoint. The log keeps it so that a
// NewTextSearch that starts late agrees with one that has seen every frame.
type events struct {
	pauses     []pause // since the last wipe; beyond maxPauses, only the earliest and the latest are kept
	pauseCount int     // how many pauses there have been, kept or not
	wipes      int
	wipedAt    int // the number of the top line at the last wipe
	released   bool
}

// A pause is a screen that stayed unchanged for some time.
type pause struct {
	Page
	length time.Duration
}

// pausesAfter returns the kept pauses that followed the first count pauses.
func (e *events) pausesAfter(count int) []pause {
	later := min(e.pauseCount-count, len(e.pauses))
	return e.pauses[len(e.pauses)-later:]
}

// Mark sets the input checkpoint. s is the screen just before the input.
func (l *Log) Mark(s screen.Screen) {
	l.open.writtenFrom = untouched
	l.checkpoints++
	l.checkpoint = l.Page(l.Top(), View{Screen: s})
	l.sinceCheckpoint = events{}
}

// Marked returns the screen at the checkpoint.
func (l *Log) Marked() Page { return l.checkpoint }

// checkpointWithHistory returns the screen at the checkpoint, preceded by the scrolled-off lines that are still kept.
func (l *Log) checkpointWithHistory() Page {
	if l.first > l.checkpoint.first {
		return l.checkpoint
	}
	history := l.lines[:l.checkpoint.first-l.first]
	return Page{first: l.first, lines: slices.Concat(history, l.checkpoint.lines), top: len(history), cursorGap: notAtEnd}
}

// ForgetPreview removes, from the screen at the checkpoint, the lines that have appeared under a prompt since the earlier screen before.
// They are a preview or a suggestion. Otherwise the real 42, which Enter prints in the same place, would be mistaken for a repaint:
//
//	> 6*7█
//	42
func (l *Log) ForgetPreview(before Page) {
	if _, atEnd := l.checkpoint.Cursor(); !atEnd {
		return
	}
	for i := l.checkpoint.cursorLine + 1; i < len(l.checkpoint.lines); i++ {
		if !before.hasLine(l.checkpoint.lines[i].text) {
			l.checkpoint.lines[i] = line{}
		}
	}
}

// NoteRelease records that the program has restored the terminal's modes, as it does when it exits or runs a command.
// Later output is from another program, and so is not a repaint.
func (l *Log) NoteRelease() { l.sinceCheckpoint.released = true }

// Pause records a screen that stayed unchanged for length, and is about to change.
func (l *Log) Pause(s screen.Screen, length time.Duration) {
	since := &l.sinceCheckpoint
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
	since := &l.sinceCheckpoint
	since.wipes++
	since.wipedAt = l.Top()
	since.pauses = nil
	since.pauseCount = 0
}
