package live

import (
	"regexp"
	"time"

	"terminal-capture/internal/pty/state"
)

// A terminal may deliver one write in several reads, split anywhere. So a match that reaches the end of the output is
// withheld until there is evidence that the write has ended:
//
//	read "test_1"    `^test_\d+$` is withheld
//	read " ok\r\n"   it no longer matches
//
//	read "> "        `> $` is withheld
//	the program has stopped, and there is nothing to read: it matches
//
// The program is not polled until a search has such a match.

// lastWrite describes the program's write that the latest read belongs to. The terminal's mu guards it.
type lastWrite struct {
	ended          bool
	withholdsMatch bool // a search has been told that the write may continue
	isAwaited      bool // awaitWriteEnd is running
	readSize       int
}

// minFullRead is the size of the smallest terminal buffer, that of macOS. A read of this size may be only part of a write.
const minFullRead = 1024

// leavesLine matches output that moves the cursor back or away before it prints. Such output cannot extend the
// preceding text, so a counter can match even though its program is never idle.
var leavesLine = regexp.MustCompile(`^(?:\x1b\[[?\d;:]*[mKhl])*(?:[\r\n\x08]|\x1b8|\x1b\[[\d;]*[ADFHJfu]|\x1b\[[01]?G)`)

// isMidWrite implements match.View.MidWrite. If it returns true, the frame is shown again when the write ends. The caller holds mu.
func (t *Terminal) isMidWrite() bool {
	w := &t.frames.write
	switch {
	case w.ended:
		return false
	case t.reading.Err() != nil: // no evidence can arrive after the end of the capture
		return w.readSize >= minFullRead
	case !t.mayWriteMore():
		w.ended = !w.withholdsMatch // otherwise awaitWriteEnd must still notify the other searches
		return false
	}
	w.withholdsMatch = true
	if !w.isAwaited {
		w.isAwaited = true
		go t.awaitWriteEnd()
	}
	return true
}

// mayWriteMore polls the program once, and reports whether its write may continue. The caller holds mu.
func (t *Terminal) mayWriteMore() bool {
	if t.program.OutputPending() {
		return true
	}
	isRecent := t.frames.write.withholdsMatch || time.Since(t.frames.lastOutput) < state.MaxRepaint
	if !isRecent {
		return false
	}
	// Check for output again: the program may have written and stopped since the first check.
	return t.program.Activity().Busy || t.program.OutputPending()
}

// awaitWriteEnd polls until no match is withheld, or the capture ends.
func (t *Terminal) awaitWriteEnd() {
	var cpuAtOutput time.Duration
	t.mu.Lock()
	version := t.frames.version // read before each poll, because output may arrive during the poll
	t.mu.Unlock()
	_ = t.Observe(t.reading, WakeOnOutput, func(o state.Observation) bool {
		if o.Silent == 0 {
			cpuAtOutput = o.UsedCPU
		}
		// A program that has used this much CPU time since its output is no longer in the write call.
		hasMovedOn := o.UsedCPU-cpuAtOutput >= FramePause || o.Silent >= maxUpdate
		hasEnded := !o.Writing && (!o.Busy || hasMovedOn)

		t.mu.Lock()
		defer t.mu.Unlock()
		if hasEnded && version == t.frames.version {
			t.endWrite()
		}
		version = t.frames.version
		w := &t.frames.write
		w.isAwaited = w.withholdsMatch
		return !w.isAwaited
	})
}

// endWrite records that the last write has ended, and releases the withheld matches to the searches. The caller holds mu.
func (t *Terminal) endWrite() {
	f := &t.frames
	withheldMatch := f.write.withholdsMatch
	f.write.ended = true
	f.write.withholdsMatch = false
	if !withheldMatch || !f.whole() {
		return
	}
	for w := range t.watchers { // the frame's version is unchanged, but CatchUp must treat it as new
		w.version = -1
	}
	t.showFrame(time.Now(), false)
}
