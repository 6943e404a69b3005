package server

import "time"

const (
	// inputTimeout is how long a program may refuse input. A long paste into
	// "sleep 100" fills the terminal's queue, and fails after this.
	inputTimeout = 3 * time.Second
	// firstPaint is how long after the start a look waits for a blank screen to be
	// drawn on, so that "run vim; screenshot" shows vim.
	firstPaint = 500 * time.Millisecond
	// wholeFrame is how long a look waits for a frame to be finished, as when it
	// comes between the program's clearing of the screen and its redrawing.
	wholeFrame = 500 * time.Millisecond
	// reaction is twice as long as a look waits for the program to draw what it
	// makes of the last input, so that "press Down; screenshot" shows the next item.
	reaction = 2 * time.Second
	// lastReplies is how long the requests in progress get to answer when the
	// session has ended. A wait in one shell then learns of a kill in another.
	lastReplies = time.Second
	// acceptPause is how long a host that has run out of descriptors waits for a request to free one.
	acceptPause = 100 * time.Millisecond
)
