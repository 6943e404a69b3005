package state

import "time"

// In the examples, → means "and then". A program is idle while it is not reading, computing or writing.

// No event reports a program's reads, its use of the CPU or its terminal modes, so they are polled: often at first, and then less often.
const (
	// MinPoll is the first interval. It is short because typing waits for a poll after each key.
	MinPoll = 500 * time.Microsecond
	// MaxPoll is the longest interval. It keeps a long wait cheap, and bounds how late a change is seen.
	MaxPoll = 25 * time.Millisecond
)

// These delays allow for a program that has not finished reacting or drawing.
const (
	// Tick is how long an event loop may take to continue a piece of work:
	//
	//	it reads "h" → it waits again, with a timeout → it wakes, and draws "h"
	Tick = 10 * time.Millisecond

	// AnswerDelay is how long to wait for output after a key. The output may come from a remote program, or at a fixed frame rate:
	//
	//	ssh reads "a", and waits again → the remote program's echo arrives
	AnswerDelay = 30 * time.Millisecond

	// Flicker is how long a screen must last to count as shown, and not as a step in drawing the next screen:
	//
	//	"Loading" → clear → 20 ms → "Loading": the text was never gone
	Flicker = 40 * time.Millisecond

	// UnsureDelay is how long a program whose reads cannot be observed must be idle to count as reading:
	//
	//	it draws "Password: " → it sleeps for 20 ms → it turns the echo off, and reads
	UnsureDelay = 60 * time.Millisecond

	// MaxRepaint is how long a frame is withheld if the program never pauses, or stops inside an escape sequence:
	//
	//	clear, "count 0" → 1 ms → clear, "count 1" → … → MaxRepaint → a wait sees "count"
	MaxRepaint = 100 * time.Millisecond

	// DialogDelay is how long a new dialog may ignore keys, or close again by itself:
	//
	//	it draws "Trust this folder?" → 30 ms → it discards what has been typed
	DialogDelay = 200 * time.Millisecond

	// beforeDrawing is how long to wait for output after a report. A program that limits its frame rate reports before it draws:
	//
	//	"done" → 100 ms, until its next frame → it draws the answer
	beforeDrawing = 250 * time.Millisecond

	// Reaction is how long to wait for an event loop to change a screen or a title that is from before the last input:
	//
	//	Down → it starts a timer → 200 ms → it moves its selection
	Reaction = 500 * time.Millisecond

	// SlowReaction replaces Reaction behind a relay. It is also longer than a program may delay a dialog after a key:
	//
	//	Enter → "blocked" → the old screen stays, and the program is idle → it draws the dialog
	SlowReaction = 1500 * time.Millisecond
)

// These delays say how long a program must be idle before the first input. The weaker the evidence of start-up, the longer the delay.
const (
	// startDrawnRaw is for a program that has drawn and is in raw mode, and so has set up its terminal.
	startDrawnRaw = 100 * time.Millisecond

	// startDrawn is for a program that has drawn in canonical mode. That may be only a banner:
	//
	//	it prints "Welcome" → it sleeps → it turns the echo off, and discards what has been typed
	startDrawn = 300 * time.Millisecond

	// startBlank is for a program that has drawn nothing. It may be about to draw, or it may never draw.
	startBlank = 500 * time.Millisecond

	// startUnseen is for a blank screen when not even CPU use can be observed, so that a program that is loading looks
	// idle. It also applies to a program that has drawn nothing and is not waiting for its terminal.
	startUnseen = 2 * time.Second
)

// These limits end a wait for a program that never becomes idle.
const (
	// MaxBusy is for a program that waits for its terminal in one thread, and computes or draws in another.
	MaxBusy = time.Second
	// MaxAnimation is for a program that waits for its terminal while a spinner turns, and may be discarding keys.
	MaxAnimation = 2 * MaxBusy
	// MaxReaction is for a program that keeps drawing after an input or a report, or sleeps without reading its terminal.
	MaxReaction = 3 * time.Second
	// MaxStart is the limit whatever the program does, as when it is runnable and never gets a core.
	MaxStart = 30 * time.Second
)

// A program that has been silent for this long will not continue by itself, provided that its state suggests the same.
const (
	// BlockedDelay is for a program that is blocked, or that has turned the echo off at a password question.
	BlockedDelay = time.Second
	// likelyQuestion applies when the wording is the only evidence, as when ssh relays "Continue? [y/N] ".
	likelyQuestion = 3 * time.Second
	// DefaultIdle is for any other program, at the end of a run:
	//
	//	an event loop draws its screen → it waits for keys → DefaultIdle → the capture ends
	DefaultIdle = 4 * time.Second
)
