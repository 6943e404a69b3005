package state

import (
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A Verdict says whether a wait is over, and why or why not.
type Verdict struct {
	IsOver bool
	Reason string
}

// Over returns the verdict that ends a wait.
func Over(reason string) Verdict { return Verdict{IsOver: true, Reason: reason} }

// NotYet returns the verdict that continues a wait.
func NotYet(reason string) Verdict { return Verdict{Reason: reason} }

// StartDelay returns how long the program must be idle for its start-up to be over.
func (o Observation) StartDelay(hasDrawn bool) time.Duration {
	mayBeAsking := hasDrawn || !o.Raw || o.ReadsAlone // a program may read with no prompt, as cat does
	switch {
	case o.WaitsWithoutTimer() && mayBeAsking:
		return Tick
	case hasDrawn && o.Raw:
		return startDrawnRaw
	case hasDrawn:
		return startDrawn
	case o.Known && o.MayWait():
		return startBlank
	}
	return startUnseen
}

// Started decides whether start-up is over. drawnFor is how long the screen has had text.
func (o Observation) Started(hasDrawn bool, drawnFor time.Duration) Verdict {
	switch {
	case o.Idle >= o.StartDelay(hasDrawn):
		return Over("the program has started, and is idle")
	case drawnFor >= MaxAnimation:
		return Over("limit: the program has started, and does not stop drawing")
	case o.Elapsed >= MaxStart:
		return Over("limit: the program has not finished starting")
	}
	return NotYet("the program may still be starting")
}

// AwaitsInput reports whether the program has stopped to wait for input.
func (o Observation) AwaitsInput() bool {
	switch {
	case o.WaitsWithoutTimer() && o.IsIdle:
		return true
	case o.Waiting == child.Yes && !o.Unread && o.Silent >= MaxBusy: // whatever its other threads are doing
		return true
	}
	return o.MayWait() && o.Idle >= UnsureDelay
}

// Reacted decides whether the program has reacted to the last input. Every wait that needs to know calls it.
//
// With no delay, it is enough that the program has read the input and has stopped drawing. A caller passes a delay if
// it would otherwise accept something from before the input, such as an unchanged screen or title. The program must
// then wait for its terminal again, and has that long to react on a timer.
func (o Observation) Reacted(delay time.Duration) Verdict {
	onlyAnimates := o.HasDrawnSinceInput() && !o.Unread && o.MayWait() && o.SinceInput() >= MaxReaction
	mayDrawLate := o.Waiting == child.Unsure || o.WaitsInEventLoop()
	switch {
	case o.Input.At.IsZero():
		return Over("there has been no input")
	case onlyAnimates && o.Elapsed >= Flicker:
		return Over("limit: the program has read the last input, and does not stop drawing")
	case !o.IsIdle || delay > 0 && !o.MayWait():
		return NotYet(o.WhyNotWaiting())
	case !o.HasDrawnSinceInput() && o.SinceInput() < AnswerDelay:
		return NotYet("the program has drawn nothing for the last input yet")
	case mayDrawLate && o.Idle < Flicker, o.SinceInput() < delay:
		return NotYet("the program may draw on a timer")
	}
	return Over("the program has reacted to the last input")
}

// FinishedDrawing decides whether the program has finished the drawing in which a text has just appeared or
// disappeared. After maxCPU of CPU time, the wait is over regardless.
func (o Observation) FinishedDrawing(maxCPU time.Duration) Verdict {
	switch {
	case !o.Busy && !o.Writing:
		return Over("the program has stopped drawing")
	case o.UsedCPU >= maxCPU || o.Elapsed >= MaxRepaint+maxCPU:
		return Over("limit: the program is still working")
	}
	return NotYet(o.WhyNotIdle())
}

// SilentFor decides whether there has been no output for d.
func (o Observation) SilentFor(d time.Duration) Verdict {
	switch {
	case o.HasOpenTrigger:
		return NotYet("a rule is still running")
	case o.Silent < d:
		return NotYet("the program has not been silent for long enough")
	}
	return Over("the program has been silent")
}

// ReportDrawn decides whether the program has finished drawing the screen for a report that is reportedFor old.
func (o Observation) ReportDrawn(reportedFor time.Duration) Verdict {
	mayHaveTimer := o.WakesItself || o.Waiting == child.Unsure
	isBlocked := o.Report.State == screen.Blocked
	switch {
	case reportedFor >= MaxReaction:
		return Over("limit: the program has reported its status, and does not stop drawing")
	case !o.IsWhole || o.Writing:
		return NotYet("the program is drawing")
	case !o.Report.IsDrawn && o.Idle < beforeDrawing:
		return NotYet("the program has drawn nothing since its report")
	case isBlocked && mayHaveTimer && o.SinceInput() < SlowReaction:
		return NotYet("the program may be about to open a dialog")
	case isBlocked && o.Idle < DialogDelay:
		return NotYet("the program's dialog may close by itself")
	case o.IsSynchronized && o.WaitsInEventLoop(): // the program has ended an update, and is waiting again
	case o.Idle < Tick:
		return NotYet(o.WhyNotIdle())
	}
	return Over("the program has reported its status, and has drawn that")
}

// HasFinishedTurn reports whether the program has reported the end of its turn. In canonical mode it is expected to exit instead.
func (o Observation) HasFinishedTurn() bool { return o.Report.TurnEnded && o.Raw }

// Quiet decides whether the program may have nothing more to do. waitedFor is how long it has waited for its
// terminal, and reportedFor is the age of its last report.
func (o Observation) Quiet(waitedFor, reportedFor time.Duration) Verdict {
	switch {
	case !o.MayWait():
		return NotYet("the program is not waiting for its terminal")
	case o.HasOpenTrigger:
		return NotYet("a rule is still running")
	case o.HasFinishedTurn() && o.Busy:
		return o.ReportDrawn(0) // computing is not just animation, so the time limit does not apply
	case o.HasFinishedTurn():
		return o.ReportDrawn(reportedFor)
	case o.Busy || waitedFor < beforeDrawing:
		return NotYet(o.WhyNotIdle())
	}
	return o.SilentFor(BlockedDelay)
}
