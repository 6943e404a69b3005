package session

import "time"

// Looking at the program. No event tells of its reads, its use of the CPU or
// its modes, so they are sampled: soon after anything has happened, and then less often.
const (
	firstLook = 250 * time.Microsecond
	lastLook  = 25 * time.Millisecond
	// maxGap is the most that the time between two looks counts for. If it was
	// longer, we were stopped or starved, and cannot say that the program was calm.
	maxGap = 4 * lastLook
)

// The screen that follows a status report is whole once the program has been calm for this long.
const (
	// afterDrawing applies when it has drawn since the report. It may draw in two writes.
	afterDrawing = 10 * time.Millisecond
	// beforeDrawing applies when it has not. A program that limits its frame rate reports first.
	beforeDrawing = 250 * time.Millisecond
	// afterBlocking outlasts a dialog that the program closes again by itself.
	afterBlocking = 200 * time.Millisecond
	// maxAfterReport is for a program that goes on drawing, such as a spinner beside a dialog.
	maxAfterReport = 2 * time.Second
)

// oldTitle is how long a program gets to change a title that is from before the last input.
const oldTitle = 500 * time.Millisecond
