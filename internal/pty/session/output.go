package session

import (
	"bytes"
	"time"
)

// A frame is whole when a synchronized update ends, when output has only added
// text, or when output that went back over the screen has paused.
const (
	// framePause is longer than the gaps within one write of a program.
	framePause = 5 * time.Millisecond
	// maxRepaint is how long frames are held back by a program that never pauses,
	// or that stops inside a sequence.
	maxRepaint = 100 * time.Millisecond
	// maxUpdate is how long a synchronized update may stay open.
	maxUpdate = 2 * time.Second
	// maxDrain is more than a terminal buffers. Output beyond it, after the
	// program has ended, is from a descendant that is still writing.
	maxDrain = 1 << 20

	endOfUpdate = "\x1b[?2026l"
)

type frames struct {
	lastOutput time.Time
	blocked    bool      // on Options.Output, so silence proves nothing
	version    int       // counts the writes to the terminal
	repaints   int       // the terminal's count at the last whole frame
	drawing    time.Time // since when the screen has been half-drawn, or zero
}

// readOutput feeds the terminal and Options.Output, until the output ends or is cut.
func (s *Session) readOutput() {
	buf := make([]byte, 32<<10)
	var deadline time.Time
	for afterExit := 0; afterExit < maxDrain && s.reading.Err() == nil; {
		n, err := s.child.Read(buf, deadline)
		if err != nil {
			s.awaitExit()
			break
		}
		if _, exited := s.Status(); exited {
			afterExit += n
		}
		n, deadline = s.takeIn(buf[:n])
		if s.outputErr = s.passOn(buf[:n]); s.outputErr != nil {
			break
		}
	}
	s.mu.Lock()
	s.cut()
	s.mu.Unlock()
	close(s.drained)
	s.discardOutput(buf)
}

// discardOutput keeps the program from blocking on what it writes after the cut. It ends with the terminal.
func (s *Session) discardOutput(buf []byte) {
	for {
		if _, err := s.child.Read(buf, time.Time{}); err != nil {
			return
		}
	}
}

func (s *Session) awaitExit() {
	select {
	case <-s.child.Exited():
	case <-s.reading.Done():
	}
}

func (s *Session) passOn(data []byte) error {
	if s.output == nil || len(data) == 0 {
		return nil
	}
	_, err := s.output.Write(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames.blocked, s.frames.lastOutput = false, time.Now()
	return err
}

// takeIn emulates data, which is empty after a pause. It returns how much came
// before the cut, and when to be called again if nothing more comes.
func (s *Session) takeIn(data []byte) (taken int, again time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, f := time.Now(), &s.frames
	for taken < len(data) && s.reading.Err() == nil {
		piece := data[taken:]
		end := bytes.Index(piece, []byte(endOfUpdate))
		if end >= 0 {
			piece = piece[:end+len(endOfUpdate)]
		}
		_, _ = s.term.Write(piece) // it never fails
		taken += len(piece)
		f.version++
		f.lastOutput, f.blocked = now, s.output != nil
		if f.drawing.IsZero() {
			f.drawing = now
		}
		if end >= 0 {
			s.showFrame(now)
		}
	}
	if f.drawing.IsZero() {
		return taken, time.Time{}
	}
	synchronized, age := s.term.Modes().Synchronized, now.Sub(f.drawing)
	switch {
	case s.transcript.backlog() > maxTranscript/2:
	case synchronized && age < maxUpdate:
		return taken, f.drawing.Add(maxUpdate)
	case age >= maxRepaint && len(data) > 0:
	case s.term.Pending() && age < maxRepaint:
		return taken, f.drawing.Add(maxRepaint)
	case s.term.Repaints() != f.repaints && len(data) > 0:
		return taken, now.Add(framePause)
	}
	s.showFrame(now)
	return taken, time.Time{}
}

// showFrame declares the screen whole, and shows it to every watcher. The caller holds mu.
func (s *Session) showFrame(now time.Time) {
	s.frames.drawing, s.frames.repaints = time.Time{}, s.term.Repaints()
	for w := range s.watchers {
		s.consult(w, now)
	}
	s.transcript.trim()
}

// writeReplies has a goroutine of its own, so that a program that does not read
// cannot stop its output from being read. It ends with the output.
func (s *Session) writeReplies() {
	for {
		select {
		case reply := <-s.replies:
			_ = s.transmit(s.reading, []byte(reply)) // a program that has gone needs no answer
		case <-s.reading.Done():
			return
		}
	}
}

// silence returns for how long there has been no output.
func (s *Session) silence() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.frames.blocked {
		return 0
	}
	return time.Since(s.frames.lastOutput)
}
