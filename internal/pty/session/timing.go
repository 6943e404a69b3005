package session

import "time"

// This file has all of the package's durations. In the examples, → means "and
// then". A program is calm while it is not reading, computing or writing.

// Polling. No event tells of a program's reads, its use of the CPU or its
// terminal modes, so they are sampled: often at first, and then less often.
const (
	// minPoll is the first interval. It is short because typing waits for a poll after each key:
	//
	//	we send "a" → the program echoes it → a poll finds it waiting → we send "b"
	minPoll = 500 * time.Microsecond

	// maxPoll is the longest interval. It keeps a long wait cheap, and bounds how late a change is seen:
	//
	//	the program computes for 4 s → it reads its terminal → the next poll sees that
	maxPoll = 25 * time.Millisecond

	// maxPollGap is the longest time between two polls that counts. After a longer
	// one, we were stopped or starved, and cannot say what the program did:
	//
	//	Ctrl+Z stops us for longer than --idle → fg → the program has not been silent
	maxPollGap = 10 * maxPoll

	// spinPolls is how many polls follow each other with no pause, when the program has
	// answered and is on its way back to sleep. A timer would take ten times as long.
	spinPolls = 8
)

// Frames. One is whole when a synchronized update ends, when output has only
// added text, or when output that went back over the screen has paused.
const (
	// framePause is longer than the gaps within one paint of a program that has the CPU.
	// If it is waiting for the CPU, the pause counts in the CPU time that it gets.
	//
	//	clear, "new" → 3 ms → " frame" → framePause → the frame "new frame" is whole
	framePause = 5 * time.Millisecond

	// maxRepaint is how long frames are held back by a program that never pauses,
	// or that stops inside an escape sequence:
	//
	//	clear, "count 0" → 1 ms → clear, "count 1" → … → maxRepaint → a wait sees "count"
	maxRepaint = 100 * time.Millisecond

	// maxFrameWait is enough for such a program to show a frame. A wait may overrun by that much:
	//
	//	a wait with a timeout of 0 starts in mid-paint → the frame is shown → the wait is met
	maxFrameWait = 2 * maxRepaint

	// maxUpdate is how long a synchronized update may stay open, or a program be starved in mid-paint:
	//
	//	begin update, clear, "new" → the update never ends → maxUpdate → a wait sees "new"
	maxUpdate = 2 * time.Second

	// flicker is how long a screen must last to have been seen, and not to be a step in drawing the next:
	//
	//	"Loading" → clear → 20 ms → "Loading": the text was never gone
	flicker = 40 * time.Millisecond
)

// How long a program must have been calm or silent before input goes. One that is
// seen to wait for its terminal, with no timer of its own running, needs no time at all.
const (
	// eventLoopBetweenKeys is for a program that waits with a timer running, between
	// the keys of one text. It may draw a key on its next tick:
	//
	//	it reads "h" → it waits again, with a timeout → it wakes, and draws "h"
	eventLoopBetweenKeys = 10 * time.Millisecond

	// eventLoopBeforeInput is for the same program, before a new input. It may
	// ignore keys just after a dialog opens:
	//
	//	it draws "Trust this folder?" → 30 ms → it discards what has been typed
	eventLoopBeforeInput = 200 * time.Millisecond

	// unsureBetweenKeys is for a program whose waiting cannot be seen, as on macOS.
	// Being calm for a moment is the only sign of it:
	//
	//	it echoes "h" → it is off the CPU for unsureBetweenKeys → we send "i"
	unsureBetweenKeys = 2 * time.Millisecond

	// unsureBeforeInput is for the same program, before a new input. It may only be
	// asleep, and not yet reading:
	//
	//	it draws "Password: " → it sleeps for 20 ms → it turns echo off, and reads
	unsureBeforeInput = 60 * time.Millisecond
)

// How long a program must have been calm before the first input. The less that it
// has shown of itself, the more likely it is to be still starting.
const (
	// startWaiting is for a program that is seen to wait for its terminal, with no timer running:
	//
	//	it draws "> " → it blocks in read
	startWaiting = 10 * time.Millisecond

	// startDrawnRaw is for one that has drawn and is in raw mode, and so has set up its terminal:
	//
	//	it turns raw mode on → it draws "> " → it waits in an event loop
	startDrawnRaw = 100 * time.Millisecond

	// startDrawn is for one that has drawn in canonical mode. That may be only a banner:
	//
	//	it prints "Welcome" → it sleeps → it turns echo off, and discards what has been typed
	startDrawn = 300 * time.Millisecond

	// startBlank is for one that has drawn nothing. It may be about to, or it may never:
	//
	//	it turns raw mode on → it reads, with a blank screen
	startBlank = 500 * time.Millisecond

	// startUnseen is for a blank screen where not even the use of the CPU can be
	// seen, so that a program that is loading looks calm. It is also for a blank
	// program that is seen not to be waiting for its terminal:
	//
	//	there is no /proc → the program loads in silence → it draws its prompt
	startUnseen = 2 * time.Second

	// maxStartAnimation ends AwaitStart for one that has drawn and is never calm:
	//
	//	it draws "count 0" → it repaints the counter for ever
	maxStartAnimation = 2 * maxRestless
)

// What a program makes of a key can depend on when the next one comes.
const (
	// answerWindow is how long a key that has drawn nothing is given to draw. The
	// answer may come from elsewhere, or at a fixed frame rate:
	//
	//	ssh reads "a", and waits again → the remote program's echo arrives
	answerWindow = 30 * time.Millisecond

	// burstWindow outlasts the time in which full-screen programs, such as Codex,
	// take Enter for a part of a paste:
	//
	//	"hi" → Enter at once: a newline in the text, which is not submitted
	burstWindow = 300 * time.Millisecond

	// maxEchoCPU is more than a program uses for a key that it only adds to a command line:
	//
	//	"2" → fzf searches 300,000 lines → "9" → Enter at once: it takes the first of them all
	maxEchoCPU = 5 * time.Millisecond

	// escapeWindow outlasts the time in which most programs take ESC for the start of a sequence:
	//
	//	Escape → "x" at once: Alt+x
	escapeWindow = 120 * time.Millisecond

	// longEscapeWindow outlasts that of Node's readline, which is 500 ms. It is
	// used unless the program is seen to have no timer running.
	//
	//	Escape → 120 ms → "j": Alt+j to Node
	longEscapeWindow = 600 * time.Millisecond

	// maxEchoDelay is how long a program that was echoing gets to show keys that went on the strength of that:
	//
	//	we send "lo world" → the link stalls, or the program has dropped them → maxEchoDelay → Enter is refused
	maxEchoDelay = 5 * time.Second

	// echoWindow is how long keys get to show as they were typed, if the screen does not tell, and how long
	// a secret waits for it to go off:
	//
	//	it draws "Password: " → 400 ms → it turns echo off → we send the secret
	echoWindow = time.Second
)

// Input goes all the same when one of these is reached, because the program may
// take keys without ever waiting for them, and a person can type ahead too.
const (
	// maxAsleep is for a program that is not waiting for its terminal, and not using the CPU:
	//
	//	it draws "working" → it sleeps for minutes → maxAsleep → we type ahead
	//
	// A look waits as long for it to react to the last input.
	maxAsleep = 3 * time.Second

	// maxComputing is for one that is using the CPU, and counts the CPU time that it gets:
	//
	//	it draws "working" → it computes for minutes → maxComputing → we type ahead
	maxComputing = 5 * time.Second

	// maxRestless is for one that waits for its terminal, but computes, or still draws
	// between the keys of one text:
	//
	//	one thread waits for keys, and another computes → maxRestless → we send the key
	maxRestless = time.Second

	// maxAnimation is for one that waits for its terminal while a spinner turns, and may be discarding keys:
	//
	//	it draws "\r*" every 80 ms → maxAnimation → we send the key
	maxAnimation = 2 * time.Second

	// maxPace is the limit whatever the program does:
	//
	//	it is runnable, and never gets a core → maxPace → we type ahead
	maxPace = 30 * time.Second

	// maxBeforeSignal is for Ctrl+C and its like, which are meant for a program that is not waiting:
	//
	//	it computes for minutes → maxBeforeSignal → we send Ctrl+C
	maxBeforeSignal = 500 * time.Millisecond

	// maxAfterLimit takes the place of a limit that has been reached, until the
	// program is seen at rest, so that not every key waits for it:
	//
	//	it sleeps → maxAsleep → we send "a" → maxAfterLimit → we send "b"
	maxAfterLimit = 50 * time.Millisecond

	// maxTyping is how long one text is typed key by key, if its first minTyped bytes
	// have gone. It keeps a long text from using up the caller's time:
	//
	//	each key takes 50 ms → 100 keys have gone in maxTyping → the rest goes at once
	maxTyping = 5 * time.Second
)

// A program that has been calm for so long at a question is not going to go on by itself.
const (
	// sureQuestion is for one that is seen to do nothing but read, or that has turned the echo off at a password question:
	//
	//	it draws "Delete all? " → it blocks in read → sureQuestion → the run ends
	sureQuestion = time.Second

	// likelyQuestion is for one of which only the wording tells:
	//
	//	ssh passes on "Continue? [y/N] " → likelyQuestion → the run ends
	likelyQuestion = 3 * time.Second
)

// A status report and the screen that goes with it do not arrive together.
const (
	// afterDrawing is how long a program that has drawn since its report must be
	// calm. It may draw in two writes:
	//
	//	"done" → it draws the answer → afterDrawing → the screen is whole
	afterDrawing = 10 * time.Millisecond

	// beforeDrawing applies when it has not drawn since. A program that limits its frame rate reports first:
	//
	//	"done" → 100 ms, until its next frame → it draws the answer
	beforeDrawing = 250 * time.Millisecond

	// afterBlocking outlasts a dialog that the program closes again by itself:
	//
	//	"blocked", and a dialog → "working", with no input from us
	afterBlocking = 200 * time.Millisecond

	// typingGuard outlasts the time after a key for which an event loop may hold a
	// dialog back, so that no key lands in it:
	//
	//	Enter → "blocked" → the old screen stands, and the program is calm → it draws the dialog
	typingGuard = 1500 * time.Millisecond

	// maxAfterReport is for a program that is never calm after its report:
	//
	//	"blocked" → a spinner turns beside the dialog → maxAfterReport → we take the screen
	maxAfterReport = 3 * time.Second
)

// slowPiece is how long a program may take over one piece of a long input before the pieces get small again:
//
//	we write 64 KiB → it reads that in 1 s → we write 4 KiB at a time
const slowPiece = maxPoll

// oldTitle is how long a program gets to change a title that is from before the last input:
//
//	the title is "Ready" → Enter → "Working" → "Ready": only this one meets a wait
const oldTitle = 500 * time.Millisecond

// How long a program that is not seen to do nothing but read gets to change a screen that is from before the last input.
const (
	// oldScreen is for an event loop:
	//
	//	Down → it starts a timer → 200 ms → it moves its selection
	oldScreen = 500 * time.Millisecond

	// oldFarScreen is for one behind a relay:
	//
	//	Down → a round trip → the far program moves its selection
	oldFarScreen = 1500 * time.Millisecond
)

// stillToKeep is how long a screen must stand still to become a golden one:
//
//	it draws a frame → 200 ms → it fills the list in → stillToKeep → that is stored
const stillToKeep = 300 * time.Millisecond
