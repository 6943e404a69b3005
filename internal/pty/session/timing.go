package session

import "time"

// Looking at the program. No event tells of its reads, its use of the CPU or
// its modes, so they are sampled: soon after anything has happened, and then less often.
const (
	firstLook = 500 * time.Microsecond
	lastLook  = 25 * time.Millisecond
	// maxGap is the longest time between two looks that counts. After a longer
	// one, we were stopped or starved, and cannot say what the program did.
	maxGap = 10 * lastLook
	// quickLooks is how many looks follow each other with no pause, when the program
	// has answered and is on its way back to sleep. A timer would take ten times as long.
	quickLooks = 8
)

// Frames. One is whole when a synchronized update ends, when output has only
// added text, or when output that went back over the screen has paused.
const (
	// framePause is longer than the gaps within one paint of a program that has the CPU.
	// If it is waiting for the CPU, the pause counts in the CPU time that it gets.
	framePause = 5 * time.Millisecond
	// maxRepaint is how long frames are held back by a program that never pauses,
	// or that stops inside a sequence.
	maxRepaint = 100 * time.Millisecond
	// maxUpdate is how long a synchronized update may stay open, or a program be starved in mid-paint.
	maxUpdate = 2 * time.Second
	// flicker is how long a screen must last to have been seen, and not to be a step in drawing the next.
	flicker = 40 * time.Millisecond
)

// How long a program must have been silent and off the CPU before input goes. One
// that is seen to wait for its terminal, with no timer of its own running, needs no time at all.
const (
	// nappingBetweenKeys and nappingBeforeInput are for one that waits with a timer
	// running, as an event loop does. It may draw a frame late, or ignore keys just after a dialog opens.
	nappingBetweenKeys = 10 * time.Millisecond
	nappingBeforeInput = 200 * time.Millisecond
	// unsureBetweenKeys and unsureBeforeInput are for one whose waiting cannot be seen, as on macOS.
	unsureBetweenKeys = 2 * time.Millisecond
	unsureBeforeInput = 60 * time.Millisecond

	// Before the first input, the less that it has shown of itself, the longer.
	startWaiting  = 10 * time.Millisecond
	startDrawnRaw = 100 * time.Millisecond
	startDrawn    = 300 * time.Millisecond
	startBlank    = 500 * time.Millisecond
	startUnseen   = 2 * time.Second // blank, and not even its use of the CPU can be seen
)

// What a program makes of a key can depend on when the next one comes.
const (
	// answerWindow is how long a key that has drawn nothing is given to, as through ssh, or at a fixed frame rate.
	answerWindow = 30 * time.Millisecond
	// burstWindow outlasts the time in which full-screen programs take Enter for a part of a paste.
	burstWindow = 300 * time.Millisecond
	// escapeWindow outlasts the time in which most programs take ESC for the start of a sequence.
	escapeWindow = 120 * time.Millisecond
	// longEscapeWindow outlasts Node's. It is used unless the program is seen to have no timer running.
	longEscapeWindow = 600 * time.Millisecond
	// echoWindow is how long a secret waits for the terminal's echo to go off.
	echoWindow = time.Second
)

// Input goes all the same when one of these is reached, because the program may
// take keys without ever waiting for them, and a person can type ahead too.
const (
	// maxAsleep is for a program that is not waiting for its terminal, and not using the CPU.
	maxAsleep = 3 * time.Second
	// maxComputing is for one that is using the CPU, and counts the CPU time that it gets.
	maxComputing = 5 * time.Second
	// maxRestless is for one that waits for its terminal, but goes on drawing or computing.
	maxRestless = time.Second
	// maxAnimation is for one that waits for its terminal while a spinner turns, and may be discarding keys.
	maxAnimation = 2 * time.Second
	// maxPace is the limit whatever it does.
	maxPace = 30 * time.Second
	// maxBeforeSignal is for Ctrl+C and its like, which are meant for a program that is not waiting.
	maxBeforeSignal = 500 * time.Millisecond
	// maxAgain takes the place of one of those that has been reached, until the program is seen at rest.
	maxAgain = 50 * time.Millisecond

	// maxTyping is how long one text is typed key by key, beyond its first minTyped keys. The rest of it goes at once.
	maxTyping = 5 * time.Second
)

// The screen that follows a status report is whole once the program has been calm for this long.
const (
	// afterDrawing applies when it has drawn since the report. It may draw in two writes.
	afterDrawing = 10 * time.Millisecond
	// beforeDrawing applies when it has not. A program that limits its frame rate reports first.
	beforeDrawing = 250 * time.Millisecond
	// afterBlocking outlasts a dialog that the program closes again by itself.
	afterBlocking = 200 * time.Millisecond
	// typingGuard outlasts the time after a key for which an event loop may hold a dialog back, so that no key lands in it.
	typingGuard = 1500 * time.Millisecond
	// maxAfterReport is for a program that goes on drawing, such as a spinner beside a dialog.
	maxAfterReport = 3 * time.Second
)

// oldTitle is how long a program gets to change a title that is from before the last input.
const oldTitle = 500 * time.Millisecond
