package live

import (
	"regexp"
	"time"

	"terminal-capture/internal/pty/state"
)

// A terminal hands over one write in several reads, which may end anywhere. So a match that
// reaches the end of the output is held back until there is a sign that the write has ended:
//
//	read "test_1"    `^test_\d+$` is held back
//	read " ok\r\n"   it no longer matches
//
//	read "> "        `> $` is held back
//	the program has stopped, and there is nothing to read: it matches
//
// Nothing is asked of the system until a search has such a match.

// lastWrite is what is known of the write that the latest read belongs to. The terminal's mu guards it.
type lastWrite struct {
	ended      bool
	holdsMatch bool // a search has been told that it may go on
	isAwaited  bool // awaitWriteEnd is running
	readSize   int
}

// minFullRead is the size of the smallest buffer that a terminal has, which is that of macOS.
const minFullRead = 1024

// leavesLine matches output that moves the cursor back or away before it prints. It adds
// nothing to the text before it, so a counter is seen although its program never rests.
var leavesLine = regexp.MustCompile(`^(?:\x1b\[[?\d;:]*[mKhl])*(?:[\r\n\x08]|\x1b8|\x1b\[[\d;]*[ADFHJfu]|\x1b\[[01]?G)`)

// isMidWrite is the view's MidWrite. If it says yes, the frame is shown again when the write ends. The caller holds mu.
func (t *Terminal) isMidWrite() bool {
	w := &t.frames.write
	switch {
	case w.ended:
		return false
	case t.reading.Err() != nil: // no sign will come after the end of the capture
		return w.readSize >= minFullRead
	case !t.mayWriteMore():
		w.ended = !w.holdsMatch // or else awaitWriteEnd has yet to tell the other searches
		return false
	}
	w.holdsMatch = true
	if !w.isAwaited {
		w.isAwaited = true
		go t.awaitWriteEnd()
	}
	return true
}

// mayWriteMore takes one look at the program. The caller holds mu.
func (t *Terminal) mayWriteMore() bool {
	if t.program.OutputPending() {
		return true
	}
	isRecent := t.frames.write.holdsMatch || time.Since(t.frames.lastOutput) < state.MaxRepaint
	if !isRecent {
		return false
	}
	// Ask about the output again: the program may have written and stopped since the first question.
	return t.program.Activity().Busy || t.program.OutputPending()
}

// awaitWriteEnd runs until no match is held back, or the end of the capture.
func (t *Terminal) awaitWriteEnd() {
	var cpuAtOutput time.Duration
	t.mu.Lock()
	version := t.frames.version // from before each poll, since output may be read in the course of one
	t.mu.Unlock()
	_ = t.Observe(t.reading, WakeOnOutput, func(o state.Observation) bool {
		if o.Silent == 0 {
			cpuAtOutput = o.UsedCPU
		}
		// One that has had the CPU for a while is no longer in the call that writes.
		hasMovedOn := o.UsedCPU-cpuAtOutput >= FramePause || o.Silent >= maxUpdate
		hasEnded := !o.Writing && (!o.Busy || hasMovedOn)

		t.mu.Lock()
		defer t.mu.Unlock()
		if hasEnded && version == t.frames.version {
			t.endWrite()
		}
		version = t.frames.version
		w := &t.frames.write
		w.isAwaited = w.holdsMatch
		return !w.isAwaited
	})
}

// endWrite notes that the last write has ended, and lets the searches have what was held back. The caller holds mu.
func (t *Terminal) endWrite() {
	f := &t.frames
	heldMatch := f.write.holdsMatch
	f.write.ended = true
	f.write.holdsMatch = false
	if !heldMatch || !f.whole() {
		return
	}
	for w := range t.watchers { // the frame has its old number, but is new to CatchUp
		w.version = -1
	}
	t.showFrame(time.Now(), false)
}
