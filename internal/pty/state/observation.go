package state

import (
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// An Observation is what one poll shows of the program, and how long that state has lasted.
type Observation struct {
	child.Activity
	child.Discipline
	At time.Time // of the poll

	// Unread means that the program has input that it has not read, or waits for the answer to a query.
	Unread bool
	// Writing means that the program has output that the terminal has not processed yet.
	Writing bool
	// IsIdle means that the program is not reading, computing or writing.
	IsIdle bool
	// Version counts the program's writes, and LastOutput is the time of the latest.
	Version    int
	LastOutput time.Time

	IsWhole        bool // the screen is a complete frame
	IsSynchronized bool // the last complete frame was the end of a synchronized update
	InUpdate       bool // a synchronized update is open
	Repaints       int  // how many sequences have moved back to redraw the screen
	HasOpenTrigger bool // a rule has fired, and has not finished

	Report Report
	Input  LastInput

	// These durations start at the first poll of a wait, and leave out time in which this process was stopped.
	Elapsed time.Duration
	Step    time.Duration // since the previous poll
	Silent  time.Duration // since the last output; time in which we block the program's output is not silence
	Idle    time.Duration // since the program was last seen to read, compute or write
	UsedCPU time.Duration
}

// LastInput describes the last key, resize or signal. The zero value means that there has been none.
type LastInput struct {
	// At is when the input was sent or, if the program was slow to read it, when it was last seen unread.
	At time.Time
	// Version is the screen's version before the input.
	Version int
}

// A Report is what the program has reported about itself, by OSC 7501.
type Report struct {
	screen.Status
	// TurnEnded means that since the last input the program has reported done, blocked or error, or idle after working,
	// and has not reported working again.
	TurnEnded bool
	// GaveUp means that the status changed directly from working to idle, and is still idle. Input does not reset GaveUp.
	GaveUp bool
	// HasWorked means that the program has ever reported working. WorkedSinceInput means that it has been working since the last input.
	HasWorked, WorkedSinceInput bool
	// IsDrawn means that the program has printed something since its last report.
	IsDrawn bool
	// Tasks is the number of the program's tasks that have not ended.
	Tasks int
	// Reports counts the program's reports.
	Reports int
}

// maxPollGap is the longest time between two polls that counts. After a longer gap, this process was stopped or starved:
//
//	Ctrl+Z stops us for longer than --idle → fg → the program has not been silent
const maxPollGap = 10 * MaxPoll

// Follow accumulates the durations from the previous poll.
func (o *Observation) Follow(last Observation) {
	o.Step = o.At.Sub(last.At)
	if o.Step > maxPollGap {
		o.Step = MinPoll
	}
	o.Elapsed = last.Elapsed + o.Step
	o.UsedCPU = last.UsedCPU
	if o.Known && last.Known {
		o.UsedCPU += max(o.CPU-last.CPU, 0)
	}
	if o.Writing || last.Writing || o.Version != last.Version {
		return
	}
	o.Silent = last.Silent + o.Step
	if o.IsIdle && last.IsIdle {
		o.Idle = last.Idle + o.Step
	}
}

// MayWait reports whether the program waits for its terminal, or cannot be shown not to.
func (o Observation) MayWait() bool { return o.Waiting != child.No }

// WaitsWithoutTimer reports whether the program waits for its terminal and will not soon wake by itself, as in a plain read.
func (o Observation) WaitsWithoutTimer() bool { return o.Waiting == child.Yes && !o.WakesItself }

// WaitsInEventLoop reports whether the program waits for its terminal with a timer running.
func (o Observation) WaitsInEventLoop() bool { return o.Waiting == child.Yes && o.WakesItself }

// OnlyComputes reports whether the program is on the CPU, with no input or output under way.
func (o Observation) OnlyComputes() bool { return o.Busy && !o.Writing && !o.Unread }

// HasDrawnSinceInput reports whether the program has written anything since the last input.
func (o Observation) HasDrawnSinceInput() bool { return o.Version != o.Input.Version }

// SinceInput returns the time since the program read the last input.
func (o Observation) SinceInput() time.Duration { return o.At.Sub(o.Input.At) }

// WhyNotIdle returns the reason why the program is not idle, or has not been idle for long enough.
func (o Observation) WhyNotIdle() string {
	switch {
	case o.Unread:
		return "the program has not read its input"
	case o.Writing || o.InUpdate:
		return "the program is drawing"
	case o.Busy:
		return "the program is computing"
	}
	return "the program has only just become idle"
}

// WhyNotWaiting is WhyNotIdle for a program that must also wait for its terminal.
func (o Observation) WhyNotWaiting() string {
	if o.IsIdle && !o.MayWait() {
		return "the program is waiting for something other than its terminal"
	}
	return o.WhyNotIdle()
}
