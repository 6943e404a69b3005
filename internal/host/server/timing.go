package server

import "time"

const (
	// inputTimeout is how long a program may refuse input. A long paste into
	// "sleep 100" fills the terminal's queue, and fails after this.
	inputTimeout = 3 * time.Second
	// firstPaint is how long after the start a screenshot waits for text on a blank screen, so that "run vim; screenshot" shows vim.
	firstPaint = 500 * time.Millisecond
	// wholeFrame is how long a screenshot waits for a complete frame, as when the program has cleared the screen but not redrawn it.
	wholeFrame = 500 * time.Millisecond
	// reaction is the timeout for wait.Reaction, which waits up to half of that time for the program to draw the
	// result of the last input, so that "press Down; screenshot" shows the next item.
	reaction = 2 * time.Second
	// lastReplies is how long the requests in progress get to respond after the session has ended, so that a wait in
	// one shell reports a kill from another shell.
	lastReplies = time.Second
	// acceptPause is how long a host that has run out of descriptors waits for a request to free one.
	acceptPause = 100 * time.Millisecond
)
