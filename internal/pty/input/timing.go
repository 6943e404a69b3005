package input

import (
	"time"

	"terminal-capture/internal/pty/state"
)

// In the examples, → means "and then". Package state has the delays that waits share with pacing.
const (
	// unsureBetweenKeys is for a program whose reads cannot be observed, as on macOS. A moment of idleness is the only evidence:
	//
	//	it echoes "h" → it is off the CPU for unsureBetweenKeys → we send "i"
	unsureBetweenKeys = 2 * time.Millisecond

	// burstWindow is longer than the time in which full-screen programs, such as Codex, treat Enter as part of a paste:
	//
	//	"hi" → Enter at once: a newline in the text, which is not submitted
	burstWindow = 300 * time.Millisecond

	// maxEchoCPU is more CPU time than a program needs just to add a key to a command line. More than that suggests a search:
	//
	//	"2" → fzf searches 300,000 lines → "9" → Enter at once: fzf selects the first line of the unfiltered list
	maxEchoCPU = 5 * time.Millisecond

	// escapeWindow is longer than the time in which most programs treat ESC as the start of a sequence:
	//
	//	Escape → "x" at once: Alt+x
	escapeWindow = 120 * time.Millisecond

	// longEscapeWindow is longer than the 500 ms of Node's readline. It applies unless the program is seen to have no timer running.
	//
	//	Escape → 120 ms → "j": Alt+j to Node
	longEscapeWindow = 600 * time.Millisecond
)

// Input is sent regardless at these limits, because a program may read keys without ever blocking for them.
const (
	// maxComputing is for a program that is computing, and is measured in the program's CPU time:
	//
	//	it draws "working" → it computes for minutes → maxComputing → we type ahead
	maxComputing = 5 * time.Second

	// maxBeforeSignal is for Ctrl+C and the other signal keys, which are meant for a program that is not waiting:
	//
	//	it computes for minutes → maxBeforeSignal → we send Ctrl+C
	maxBeforeSignal = 500 * time.Millisecond

	// maxAfterLimit replaces a limit that has been reached, until the program is seen idle, so that later keys are not as slow:
	//
	//	it sleeps → state.MaxReaction → we send "a" → maxAfterLimit → we send "b"
	maxAfterLimit = 50 * time.Millisecond

	// maxTyping is how long one text is typed key by key, provided that its first minTyped bytes have been sent. It keeps
	// a long text from using up the caller's time:
	//
	//	each key takes 50 ms → 100 keys are sent in maxTyping → the rest is sent in one write
	maxTyping = 5 * time.Second
)

// slowPiece is how long a program may take to read one piece of a long input before the piece size is reset:
//
//	we write 64 KiB → it reads that in 1 s → we write 4 KiB at a time
const slowPiece = state.MaxPoll
