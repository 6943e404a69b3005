package live

import (
	"time"

	"terminal-capture/internal/pty/state"
)

// A frame is complete when a synchronized update ends, when output has only added text, or when a repaint has paused.
// In the examples, → means "and then".
const (
	// FramePause is longer than the gaps within one repaint by a running program. If the program is waiting for the CPU,
	// the pause is measured in its CPU time.
	//
	//	clear, "new" → 3 ms → " frame" → FramePause → the frame "new frame" is complete
	FramePause = 5 * time.Millisecond

	// MaxFrameWait is long enough for a frame to be shown even if the program never pauses. A wait may overrun by this much:
	//
	//	a wait with a timeout of 0 starts during a repaint → the frame is shown → the wait matches
	MaxFrameWait = 2 * state.MaxRepaint

	// maxUpdate is how long a synchronized update may stay open, or a program may wait for the CPU during a repaint:
	//
	//	begin update, clear, "new" → the update never ends → maxUpdate → a wait sees "new"
	maxUpdate = 2 * time.Second
)

// spinPolls is how many polls run with no pause while the program is only computing, as it is between answering a key
// and blocking again. A timer would take ten times as long.
const spinPolls = 8
