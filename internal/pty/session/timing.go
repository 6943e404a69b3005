package session

import (
	"time"

	"terminal-capture/internal/pty/state"
)

// This file has all of the package's durations. In the examples, → means "and
// then". A program is calm while it is not reading, computing or writing.

// Polling. No event tells of a program's reads, its use of the CPU or its
// terminal modes, so they are sampled: often at first, and then less often.
const (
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

	// maxFrameWait is enough for such a program to show a frame. A wait may overrun by that much:
	//
	//	a wait with a timeout of 0 starts in mid-paint → the frame is shown → the wait is met
	maxFrameWait = 2 * state.MaxRepaint

	// maxUpdate is how long a synchronized update may stay open, or a program be starved in mid-paint:
	//
	//	begin update, clear, "new" → the update never ends → maxUpdate → a wait sees "new"
	maxUpdate = 2 * time.Second
)

// How long a program must have been calm or silent before input goes. One that is
// seen to wait for its terminal, with no timer of its own running, needs no time at all.
const (
	// unsureBetweenKeys is for a program whose waiting cannot be seen, as on macOS.
	// Being calm for a moment is the only sign of it:
	//
	//	it echoes "h" → it is off the CPU for unsureBetweenKeys → we send "i"
	unsureBetweenKeys = 2 * time.Millisecond
)

// What a program makes of a key can depend on when the next one comes.
const (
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
)

// Input goes all the same when one of these is reached, because the program may
// take keys without ever waiting for them, and a person can type ahead too.
const (
	// maxComputing is for one that is using the CPU, and counts the CPU time that it gets:
	//
	//	it draws "working" → it computes for minutes → maxComputing → we type ahead
	maxComputing = 5 * time.Second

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

// slowPiece is how long a program may take over one piece of a long input before the pieces get small again:
//
//	we write 64 KiB → it reads that in 1 s → we write 4 KiB at a time
const slowPiece = state.MaxPoll

// stillToKeep is how long a screen must stand still to become a golden one:
//
//	it draws a frame → 200 ms → it fills the list in → stillToKeep → that is stored
const stillToKeep = 300 * time.Millisecond
