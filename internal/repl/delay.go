package repl

import (
	"bytes"
	"time"

	"terminal-capture/internal/pty/echo"
)

// This file streams the output of a slow command before the prompt returns.

// setTimer schedules the buffered bytes to be emitted after streamDelay. JSON is not streamed: half a JSON line is of no use.
func (s *stream) setTimer() {
	isStreamed := s.phase == waiting || s.phase >= entered && !s.output.json
	if s.timer == nil && isStreamed {
		s.aged = len(s.buffered)
		s.timer = time.AfterFunc(streamDelay, s.onDelay)
	}
}

// onDelay emits the complete lines of a slow command.
func (s *stream) onDelay() {
	s.mu.Lock()
	s.timer = nil
	if isRedrawing := echo.GoesUp(s.buffered); s.phase == entered && !isRedrawing {
		if _, isKnown := s.echo.End(s.buffered, true); isKnown {
			s.endEcho(true)
		}
	}
	if s.phase == running || s.phase == waiting {
		s.emitAged()
	}
	s.mu.Unlock()
	_ = s.output.flush() // the next flush returns the same error
}

// emitAged emits the complete lines that were already buffered when the timer was set.
func (s *stream) emitAged() {
	sure := s.buffered[:min(s.aged, len(s.buffered))]
	hasNewer := len(sure) < len(s.buffered)
	if m := markIn(s.buffered); m.hasStart {
		sure = sure[:min(m.start, len(sure))]
	}
	sure = sure[:min(s.outputEnd(len(s.buffered)), len(sure))]
	s.release(bytes.LastIndexByte(sure, '\n') + 1)
	if !s.scratch.repaints && !echo.GoesUp(s.buffered) {
		s.scratch.term.ScrollToCursor()
		s.wasStreamed = s.wasStreamed || len(s.scratch.text) > 0
	}
	s.emitScrolled()
	if hasNewer {
		s.setTimer()
	}
}

// hasRewritten reports whether the last command moved the cursor back to a line that had already been emitted.
func (s *stream) hasRewritten() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scratch.wentPastTop && s.wasStreamed
}
