package live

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
func (t *Terminal) readOutput() {
	buf := make([]byte, 32<<10)
	if t.snapshotRows > 0 { // a byte scrolls at most one row
		buf = buf[:min(len(buf), (t.snapshotRows+1)/2)]
	}
	var deadline time.Time
	afterExit := 0 // bytes read since the program ended
	for afterExit < maxDrain && t.reading.Err() == nil {
		n, err := t.program.Read(buf, deadline)
		if err != nil {
			t.endOutput()
			t.awaitExit()
			break
		}
		if _, exited := t.Status(); exited {
			afterExit += n
		}
		if n == 0 {
			deadline = t.onPause()
			continue
		}
		n, deadline = t.takeIn(buf[:n])
		t.outputErr = t.passOn(buf[:n])
		if t.outputErr != nil {
			break
		}
		t.awaitSnapshot()
	}
	t.EndCapture()
	close(t.drained)
	t.discardOutput(buf)
}

// discardOutput keeps the program from blocking on what it writes after the end of the capture. It ends with the terminal.
func (t *Terminal) discardOutput(buf []byte) {
	for {
		if _, err := t.program.Read(buf, time.Time{}); err != nil {
			return
		}
	}
}

// endOutput notes that the program can write no more.
func (t *Terminal) endOutput() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endWrite()
}

func (t *Terminal) awaitExit() {
	select {
	case <-t.program.Exited():
	case <-t.reading.Done():
	}
}

// passOn writes to Options.Output. The time that this takes is not silence.
func (t *Terminal) passOn(data []byte) error {
	if t.output == nil || len(data) == 0 {
		return nil
	}
	_, err := t.output.Write(data)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frames.heldUp.Stop()
	t.frames.lastOutput = time.Now()
	t.frames.onOutput.raise()
	return err
}

// takeIn emulates data. It returns how much came before the end of the capture, and when to
// call onPause if nothing more comes.
func (t *Terminal) takeIn(data []byte) (taken int, again time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	f := &t.frames
	if pause := now.Sub(f.lastOutput); t.watched && f.whole() && pause >= state.Flicker {
		t.log.Pause(t.term.Screen(), pause)
	}
	if f.write.holdsMatch && leavesLine.Match(data) {
		t.endWrite()
	}
	f.write.readSize = len(data)
	t.echo.NoteOutput(data)
	t.link.note(len(data), now.Sub(f.lastOutput), f.version != t.lastInput.Version)
	for taken < len(data) && t.reading.Err() == nil {
		taken += t.takePiece(data[taken:], now)
	}
	if t.output != nil && taken > 0 {
		f.heldUp.Start(now) // passOn stops it, and raises onOutput
	} else {
		f.onOutput.raise()
	}
	again = t.drawingUntil(now, false)
	if again.IsZero() && !f.whole() {
		t.showFrame(now, false)
	}
	return taken, again
}

// takePiece emulates data up to the end of the first synchronized update, where
// the screen must be checked. It returns how much that was. The caller holds mu.
func (t *Terminal) takePiece(data []byte, now time.Time) int {
	end := bytes.Index(data, []byte(endOfUpdate))
	endsUpdate := end >= 0
	if endsUpdate {
		data = data[:end+len(endOfUpdate)]
	}
	_, _ = t.decoder.Write(data) // it never fails
	t.knownCursor = nil
	t.syncLog()
	t.frames.noteWrite(now)
	if endsUpdate {
		t.frames.write.ended = true
		t.frames.updates++
		t.showFrame(now, true)
	}
	return len(data)
}

// A link measures the gaps in output that arrives a few bytes at a time, as over a serial line.
type link struct {
	smallReads int // that have closely followed other output
	longestGap time.Duration
}

// note takes the size of a read, and the time since the one before. followsOutput is false for the first read after an input.
func (l *link) note(size int, gap time.Duration, followsOutput bool) {
	const smallRead = 4
	if size <= smallRead && followsOutput && gap < state.DialogDelay {
		l.smallReads++
		l.longestGap = max(l.longestGap, gap)
	}
}

// quietTime returns how long the link must be silent to have passed on a whole write, or 0 if it keeps writes whole.
func (l *link) quietTime() time.Duration {
	const evidence = 3
	if l.smallReads < evidence {
		return 0
	}
	return max(3*l.longestGap, state.MaxRepaint)
}
