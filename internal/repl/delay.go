package repl

import (
	"bytes"
	"time"

	"terminal-capture/internal/pty/echo"
)

// This file passes on the lines of a command that takes its time, before its prompt is back.

// setTimer has the bytes that are now held passed on after a while. Half a line of JSON would be of no use to a reader.
func (s *stream) setTimer() {
	isStreamed := s.phase == waiting || s.phase >= entered && !s.output.json
	if s.timer == nil && isStreamed {
		s.aged = len(s.held)
		s.timer = time.AfterFunc(streamDelay, s.onDelay)
	}
}

// onDelay passes on the whole lines of a command that takes its time.
func (s *stream) onDelay() {
	s.mu.Lock()
	s.timer = nil
	if isRedrawing := echo.GoesUp(s.held); s.phase == entered && !isRedrawing {
		if _, isKnown := s.echo.End(s.held, true); isKnown {
			s.endEcho(true)
		}
	}
	if s.phase == running || s.phase == waiting {
		s.passOnAged()
	}
	s.mu.Unlock()
	_ = s.output.flush() // which fails again at its next call
}

// passOnAged passes on the whole lines that have been held since the timer was set.
func (s *stream) passOnAged() {
	sure := s.held[:min(s.aged, len(s.held))]
	hasNewer := len(sure) < len(s.held)
	if m := markIn(s.held); m.hasStart {
		sure = sure[:min(m.start, len(sure))]
	}
	sure = sure[:min(s.outputEnd(len(s.held)), len(sure))]
	s.release(bytes.LastIndexByte(sure, '\n') + 1)
	if !s.scratch.repaints && !echo.GoesUp(s.held) {
		s.scratch.term.ScrollToCursor()
		s.wasStreamed = s.wasStreamed || len(s.scratch.text) > 0
	}
	s.passOn()
	if hasNewer {
		s.setTimer()
	}
}

// hasRewritten reports whether the last command has gone back to a line that had been passed on.
func (s *stream) hasRewritten() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scratch.wentPastTop && s.wasStreamed
}
