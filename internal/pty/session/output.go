package session

import (
	"bytes"
	"time"
)

const (
	// maxDrain is more than a terminal buffers. Output beyond it, after the
	// program has ended, is from a descendant that is still writing.
	maxDrain = 1 << 20

	endOfUpdate = "\x1b[?2026l"
)

type frames struct {
	lastOutput time.Time
	version    int    // counts the writes to the terminal
	news       signal // of each
	shown      signal // of each whole frame
	repaints   int    // the terminal's count at the last whole frame
	declared   bool   // that frame was the end of a synchronized update

	drawing time.Time     // since when the screen has been half-drawn, or zero
	starved time.Duration // for how much of that the program has been waiting for the CPU
	// pausedCPU is the program's CPU time when its output was first seen to have paused.
	pausedCPU *time.Duration

	heldSince time.Time     // since when Options.Output has been blocking, or zero
	held      time.Duration // for how long it has before that, in all
}

func (f *frames) whole() bool { return f.drawing.IsZero() }

// heldUp returns for how long, in all, we have kept the program's output waiting.
func (f *frames) heldUp() time.Duration {
	if f.heldSince.IsZero() {
		return f.held
	}
	return f.held + time.Since(f.heldSince)
}

// readOutput feeds the terminal and Options.Output, until the output ends or is cut.
func (s *Session) readOutput() {
	buf := make([]byte, 32<<10)
	var deadline time.Time
	for afterExit := 0; afterExit < maxDrain && s.reading.Err() == nil; {
		n, err := s.program.Read(buf, deadline)
		if err != nil {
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
		if _, err := s.program.Read(buf, time.Time{}); err != nil {
			return
		}
	}
}

func (s *Session) awaitExit() {
	select {
	case <-s.program.Exited():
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
	f := &s.frames
	f.held, f.heldSince, f.lastOutput = f.heldUp(), time.Time{}, time.Now()
	f.news.raise()
	return err
}

// takeIn emulates data. It returns how much came before the cut, and when to
// call onPause if nothing more comes.
func (s *Session) takeIn(data []byte) (taken int, again time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, f := time.Now(), &s.frames
	if pause := now.Sub(f.lastOutput); s.watched && f.whole() && pause >= flicker {
		s.log.Pause(s.term.Screen(), pause)
	}
	for taken < len(data) && s.reading.Err() == nil {
		piece := data[taken:]
		alert, length, isFatal := s.alerts.fatalText(piece)
		if isFatal {
			piece = piece[:length]
		}
		end := bytes.Index(piece, []byte(endOfUpdate))
		if end >= 0 {
			piece = piece[:end+len(endOfUpdate)]
		}
		_, _ = s.decoder.Write(piece) // it never fails
		s.tellLog()
		taken += len(piece)
		f.version++
		f.lastOutput, f.pausedCPU = now, nil
		if f.whole() {
			f.drawing, f.starved = now, 0
		}
		if end >= 0 {
			s.showFrame(now, true)
		} else if isFatal {
			s.alerts.checkOne(s, s.view(), alert)
		}
	}
	if s.output != nil && taken > 0 {
		f.heldSince = now
	} else {
		f.news.raise()
	}
	if again = s.drawnUntil(now, false); again.IsZero() && !f.whole() {
		s.showFrame(now, false)
	}
	return taken, again
}

// onPause is called when no output has come by the time that takeIn, or itself, asked for.
func (s *Session) onPause() (again time.Time) {
	activity := s.program.Activity()
	hasMore := s.program.OutputPending()
	s.mu.Lock()
	defer s.mu.Unlock()
	now, f := time.Now(), &s.frames
	if again = s.drawnUntil(now, true); f.whole() || !again.IsZero() {
		return again
	}
	if f.pausedCPU == nil {
		f.pausedCPU = &activity.CPU
	}
	isStarved := activity.Busy && activity.CPU-*f.pausedCPU < framePause
	if (isStarved || hasMore) && now.Sub(f.drawing) < maxUpdate {
		f.starved += framePause
		return now.Add(framePause)
	}
	s.showFrame(now, false)
	return time.Time{}
}

// drawnUntil returns until when the program may still be drawing the frame, or zero if it is whole.
func (s *Session) drawnUntil(now time.Time, paused bool) time.Time {
	f := &s.frames
	age := now.Sub(f.drawing)
	switch {
	case f.whole(), s.log.Full():
	case s.term.Modes().Synchronized && age < maxUpdate:
		return f.drawing.Add(maxUpdate)
	case age-f.starved >= maxRepaint:
	case s.term.Pending():
		return f.drawing.Add(maxRepaint + f.starved)
	case s.term.Repaints() != f.repaints && !paused:
		return now.Add(framePause)
	}
	return time.Time{}
}

// showFrame declares the screen whole, and shows it to every watcher. The caller holds mu.
func (s *Session) showFrame(now time.Time, declared bool) {
	f := &s.frames
	f.drawing, f.repaints, f.declared = time.Time{}, s.term.Repaints(), declared
	f.shown.raise()
	s.alerts.check(s)
	for w := range s.watchers {
		s.consult(w, now)
	}
	s.log.Trim()
}
