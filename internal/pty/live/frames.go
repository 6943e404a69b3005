package live

import (
	"time"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/stopwatch"
)

// frames tracks whether the screen is a complete (whole) frame or is half-drawn. The terminal's mu guards it.
type frames struct {
	lastOutput time.Time
	version    int // counts the writes to the terminal
	updates    int // counts the synchronized updates
	onOutput   signal
	onWhole    signal

	// These two fields describe the last complete frame.
	repaints     int  // the emulator's count of repaints
	synchronized bool // the frame ended a synchronized update, so the program itself declared it complete

	drawingSince time.Time     // when the screen became half-drawn, or zero
	starved      time.Duration // how long the program has since waited for the CPU
	// pausedCPU is the program's CPU time when its output was first seen to have paused.
	pausedCPU *time.Duration

	write lastWrite

	// blocked runs from when output is read until Options.Output has accepted that output.
	blocked stopwatch.Stopwatch
}

func (f *frames) whole() bool { return f.drawingSince.IsZero() }

// noteWrite marks the screen as half-drawn, until showFrame.
func (f *frames) noteWrite(now time.Time) {
	f.version++
	f.lastOutput = now
	f.pausedCPU = nil
	f.write.ended = false
	f.write.withholdsMatch = false
	if f.whole() {
		f.drawingSince = now
		f.starved = 0
	}
}

// onPause is called when no output has arrived by the deadline from emulate or onPause. It returns the next deadline, or zero.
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

// drawingUntil returns the time until which the program may still be drawing, or zero if the frame is complete. The caller holds mu.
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
	case t.term.Pending(): // the output has stopped inside an escape sequence
		return f.drawingSince.Add(state.MaxRepaint + f.starved)
	case t.term.Repaints() != f.repaints && !paused:
		return now.Add(FramePause)
	}
	return time.Time{}
}

// showFrame declares the frame complete, and shows it to the triggers and to every watcher. The caller holds mu.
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
