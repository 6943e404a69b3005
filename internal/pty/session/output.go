package session

import (
	"bytes"
	"time"

	"terminal-capture/internal/pty/state"
)

const (
	// maxDrain is more than a terminal buffers. Output beyond it, after the
	// program has ended, is from a descendant that is still writing.
	maxDrain = 1 << 20

	endOfUpdate = "\x1b[?2026l"
)

// readOutput feeds the terminal and Options.Output, until the output ends or is cut.
func (s *Session) readOutput() {
	buf := make([]byte, 32<<10)
	var deadline time.Time
	afterExit := 0 // bytes read since the program ended
	for afterExit < maxDrain && s.reading.Err() == nil {
		n, err := s.program.Read(buf, deadline)
		if err != nil {
			s.endOutput()
			s.awaitExit()
			break
		}
		if _, exited := s.Status(); exited {
			afterExit += n
		}
		if n == 0 {
			deadline = s.onPause()
			continue
		}
		n, deadline = s.takeIn(buf[:n])
		s.outputErr = s.passOn(buf[:n])
		if s.outputErr != nil {
			break
		}
	}
	s.Cut()
	close(s.drained)
	s.discardOutput(buf)
}

// discardOutput keeps the program from blocking on what it writes after the cut. It ends with the terminal.
func (s *Session) discardOutput(buf []byte) {
	for {
		if _, err := s.program.Read(buf, time.Time{}); err != nil {
			return
		}
	}
}

// endOutput notes that the program can write no more.
func (s *Session) endOutput() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endWrite()
}

func (s *Session) awaitExit() {
	select {
	case <-s.program.Exited():
	case <-s.reading.Done():
	}
}

// passOn writes to Options.Output. The time that this takes is not silence.
func (s *Session) passOn(data []byte) error {
	if s.output == nil || len(data) == 0 {
		return nil
	}
	_, err := s.output.Write(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames.heldUp.Stop()
	s.frames.lastOutput = time.Now()
	s.frames.onOutput.raise()
	return err
}

// takeIn emulates data. It returns how much came before the cut, and when to
// call onPause if nothing more comes.
func (s *Session) takeIn(data []byte) (taken int, again time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	f := &s.frames
	if pause := now.Sub(f.lastOutput); s.watched && f.whole() && pause >= state.Flicker {
		s.log.Pause(s.term.Screen(), pause)
	}
	if f.write.holdsMatch && leavesLine.Match(data) {
		s.endWrite()
	}
	f.write.readSize = len(data)
	for taken < len(data) && s.reading.Err() == nil {
		taken += s.takePiece(data[taken:], now)
	}
	if s.output != nil && taken > 0 {
		f.heldUp.Start(now) // passOn stops it, and raises onOutput
	} else {
		f.onOutput.raise()
	}
	again = s.drawingUntil(now, false)
	if again.IsZero() && !f.whole() {
		s.showFrame(now, false)
	}
	return taken, again
}

// takePiece emulates data up to the end of the first synchronized update, where
// the screen must be checked. It returns how much that was. The caller holds mu.
func (s *Session) takePiece(data []byte, now time.Time) int {
	end := bytes.Index(data, []byte(endOfUpdate))
	endsUpdate := end >= 0
	if endsUpdate {
		data = data[:end+len(endOfUpdate)]
	}
	_, _ = s.decoder.Write(data) // it never fails
	s.knownCursor = nil
	s.syncLog()
	s.frames.noteWrite(now)
	if endsUpdate {
		s.frames.write.ended = true
		s.frames.updates++
		s.showFrame(now, true)
	}
	return len(data)
}
