package live

import (
	"time"

	"terminal-capture/internal/pty/state"
)

// A frame is whole when a synchronized update ends, when output has only added text, or when output
// that went back over the screen has paused. In the examples, → means "and then".
const (
	// FramePause is longer than the gaps within one paint of a program that has the CPU.
	// If it is waiting for the CPU, the pause counts in the CPU time that it gets.
	//
	//	clear, "new" → 3 ms → " frame" → FramePause → the frame "new frame" is whole
	FramePause = 5 * time.Millisecond

	// MaxFrameWait is enough for such a program to show a frame. A wait may overrun by that much:
	//
	//	a wait with a timeout of 0 starts in mid-paint → the frame is shown → the wait is met
	MaxFrameWait = 2 * state.MaxRepaint

	// maxUpdate is how long a synchronized update may stay open, or a program be starved in mid-paint:
	//
	//	begin update, clear, "new" → the update never ends → maxUpdate → a wait sees "new"
	maxUpdate = 2 * time.Second
)

// spinPolls is how many polls follow each other with no pause, when the program has
// answered and is on its way back to sleep. A timer would take ten times as long.
const spinPolls = 8
