package live

import (
	"bytes"
	"time"

	"terminal-capture/internal/pty/state"
)

const (
	// maxDrain is more than a terminal buffers. Any further output after the program has exited is from a descendant.
	maxDrain = 1 << 20

	endOfUpdate = "\x1b[?2026l"
)

// readOutput feeds the emulator and Options.Output, until the output or the capture ends.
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
		n, deadline = t.emulate(buf[:n])
		t.outputErr = t.writeOutput(buf[:n])
		if t.outputErr != nil {
			break
		}
		t.awaitSnapshot()
	}
	t.EndCapture()
	close(t.drained)
	t.discardOutput(buf)
}

// discardOutput keeps the program from blocking on writes after the end of the capture. It returns when the terminal is closed.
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

// writeOutput writes to Options.Output. The time that this takes does not count as silence.
func (t *Terminal) writeOutput(data []byte) error {
	if t.output == nil || len(data) == 0 {
		return nil
	}
	_, err := t.output.Write(data)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frames.blocked.Stop()
	t.frames.lastOutput = time.Now()
	t.frames.onOutput.raise()
	return err
}

// emulate feeds data to the emulator. It returns how many bytes came before the end of the capture, and when to call
// onPause if no more output arrives.
func (t *Terminal) emulate(data []byte) (taken int, again time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	f := &t.frames
	if pause := now.Sub(f.lastOutput); t.watched && f.whole() && pause >= state.Flicker {
		t.log.Pause(t.term.Screen(), pause)
	}
	if f.write.withholdsMatch && leavesLine.Match(data) {
		t.endWrite()
	}
	f.write.readSize = len(data)
	t.echo.NoteOutput(data)
	t.link.note(len(data), now.Sub(f.lastOutput), f.version != t.lastInput.Version)
	for taken < len(data) && t.reading.Err() == nil {
		taken += t.emulatePiece(data[taken:], now)
	}
	if t.output != nil && taken > 0 {
		f.blocked.Start(now) // writeOutput stops the stopwatch, and raises onOutput
	} else {
		f.onOutput.raise()
	}
	again = t.drawingUntil(now, false)
	if again.IsZero() && !f.whole() {
		t.showFrame(now, false)
	}
	return taken, again
}

// emulatePiece emulates data up to the end of the first synchronized update, where the screen must be checked. It
// returns the number of bytes consumed. The caller holds mu.
func (t *Terminal) emulatePiece(data []byte, now time.Time) int {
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
	smallReads int // how many small reads have closely followed other output
	longestGap time.Duration
}

// note records a read's size and the gap since the previous read. followsOutput is false for the first read after an input.
func (l *link) note(size int, gap time.Duration, followsOutput bool) {
	const smallRead = 4
	if size <= smallRead && followsOutput && gap < state.DialogDelay {
		l.smallReads++
		l.longestGap = max(l.longestGap, gap)
	}
}

// quietTime returns how long the link must be silent for a write to count as complete, or 0 if the link does not split writes.
func (l *link) quietTime() time.Duration {
	const evidence = 3
	if l.smallReads < evidence {
		return 0
	}
	return max(3*l.longestGap, state.MaxRepaint)
}
