package session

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

// lastWrite is what is known of the write that the latest read belongs to. The session's mu guards it.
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
func (s *Session) isMidWrite() bool {
	w := &s.frames.write
	switch {
	case w.ended:
		return false
	case s.reading.Err() != nil: // no sign will come after the cut
		return w.readSize >= minFullRead
	case !s.mayWriteMore():
		w.ended = !w.holdsMatch // or else awaitWriteEnd has yet to tell the other searches
		return false
	}
	w.holdsMatch = true
	if !w.isAwaited {
		w.isAwaited = true
		go s.awaitWriteEnd()
	}
	return true
}

// mayWriteMore takes one look at the program. The caller holds mu.
func (s *Session) mayWriteMore() bool {
	if s.program.OutputPending() {
		return true
	}
	isRecent := s.frames.write.holdsMatch || time.Since(s.frames.lastOutput) < state.MaxRepaint
	if !isRecent {
		return false
	}
	// Ask about the output again: the program may have written and stopped since the first question.
	return s.program.Activity().Busy || s.program.OutputPending()
}

// awaitWriteEnd runs until no match is held back, or the cut.
func (s *Session) awaitWriteEnd() {
	var cpuAtOutput time.Duration
	s.mu.Lock()
	version := s.frames.version // from before each poll, since output may be read in the course of one
	s.mu.Unlock()
	_ = s.observe(s.reading, wakeOnOutput, func(o state.Observation) bool {
		if o.Silent == 0 {
			cpuAtOutput = o.UsedCPU
		}
		// One that has had the CPU for a while is no longer in the call that writes.
		hasMovedOn := o.UsedCPU-cpuAtOutput >= framePause || o.Silent >= maxUpdate
		hasEnded := !o.Writing && (!o.Busy || hasMovedOn)

		s.mu.Lock()
		defer s.mu.Unlock()
		if hasEnded && version == s.frames.version {
			s.endWrite()
		}
		version = s.frames.version
		w := &s.frames.write
		w.isAwaited = w.holdsMatch
		return !w.isAwaited
	})
}

// endWrite notes that the last write has ended, and lets the searches have what was held back. The caller holds mu.
func (s *Session) endWrite() {
	f := &s.frames
	heldMatch := f.write.holdsMatch
	f.write.ended = true
	f.write.holdsMatch = false
	if !heldMatch || !f.whole() {
		return
	}
	for w := range s.watchers { // the frame has its old number, but is new to catchUp
		w.version = -1
	}
	s.showFrame(time.Now(), false)
}
