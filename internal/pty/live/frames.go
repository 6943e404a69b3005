package live

import (
	"time"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/stopwatch"
)

// frames tracks whether the screen is whole or half-drawn. The terminal's mu guards it.
type frames struct {
	lastOutput time.Time
	version    int // counts the writes to the terminal
	updates    int // counts the synchronized updates
	onOutput   signal
	onWhole    signal

	// Of the last whole frame:
	repaints     int  // the terminal's count
	synchronized bool // it was the end of a synchronized update, so the program itself has called it whole

	drawingSince time.Time     // since when the screen has been half-drawn, or zero
	starved      time.Duration // for how much of that the program has been waiting for the CPU
	// pausedCPU is the program's CPU time when its output was first seen to have paused.
	pausedCPU *time.Duration

	write lastWrite

	// heldUp runs from the reading of output until Options.Output has taken it.
	heldUp stopwatch.Stopwatch
}

func (f *frames) whole() bool { return f.drawingSince.IsZero() }

// noteWrite makes the screen half-drawn, until showFrame.
func (f *frames) noteWrite(now time.Time) {
	f.version++
	f.lastOutput = now
	f.pausedCPU = nil
	f.write.ended = false
	f.write.holdsMatch = false
	if f.whole() {
		f.drawingSince = now
		f.starved = 0
	}
}

// onPause is called when no output has come by the time that takeIn, or itself,
// asked for. It returns when to call it again, or zero.
func (t *Terminal) onPause() (again time.Time) {
	activity := t.program.Activity()
	hasMore := t.program.OutputPending()
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	f := &t.frames
	again = t.drawingUntil(now, true)
	if f.whole() || !again.IsZero() {
		return again
	}
	if f.pausedCPU == nil {
		f.pausedCPU = &activity.CPU
	}
	isStarved := activity.Busy && activity.CPU-*f.pausedCPU < FramePause
	mayDrawMore := isStarved || hasMore
	if mayDrawMore && now.Sub(f.drawingSince) < maxUpdate {
		f.starved += FramePause
		return now.Add(FramePause)
	}
	f.write.ended = !mayDrawMore
	t.showFrame(now, false)
	return time.Time{}
}

// drawingUntil returns until when the program may still be drawing the frame, or
// zero if it is to be taken as whole. The caller holds mu.
func (t *Terminal) drawingUntil(now time.Time, paused bool) time.Time {
	f := &t.frames
	age := now.Sub(f.drawingSince)
	switch {
	case f.whole(), t.log.Full():
		return time.Time{}
	case t.term.Modes().Synchronized && age < maxUpdate:
		return f.drawingSince.Add(maxUpdate)
	case age-f.starved >= state.MaxRepaint:
		return time.Time{}
	case t.term.Pending(): // it has stopped inside an escape sequence
		return f.drawingSince.Add(state.MaxRepaint + f.starved)
	case t.term.Repaints() != f.repaints && !paused:
		return now.Add(FramePause)
	}
	return time.Time{}
}

// showFrame declares the screen whole, and shows it to the triggers and to every watcher. The caller holds mu.
func (t *Terminal) showFrame(now time.Time, synchronized bool) {
	f := &t.frames
	f.drawingSince = time.Time{}
	f.repaints = t.term.Repaints()
	f.synchronized = synchronized
	f.onWhole.raise()
	t.triggers.check(t)
	for w := range t.watchers {
		t.runCheck(w, now)
	}
	t.log.Trim()
}
