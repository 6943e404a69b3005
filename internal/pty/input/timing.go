package input

import (
	"time"

	"terminal-capture/internal/pty/state"
)

// In the examples, → means "and then". Package state has the delays that waits share with pacing.
const (
	// unsureBetweenKeys is for a program whose waiting cannot be seen, as on macOS.
	// Being idle for a moment is the only sign of it:
	//
	//	it echoes "h" → it is off the CPU for unsureBetweenKeys → we send "i"
	unsureBetweenKeys = 2 * time.Millisecond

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

// Input is sent regardless at these limits, because a program may take keys without ever waiting for them.
const (
	// maxComputing is for a program that is using the CPU, and counts the CPU time that it gets:
	//
	//	it draws "working" → it computes for minutes → maxComputing → we type ahead
	maxComputing = 5 * time.Second

	// maxBeforeSignal is for Ctrl+C and its like, which are meant for a program that is not waiting:
	//
	//	it computes for minutes → maxBeforeSignal → we send Ctrl+C
	maxBeforeSignal = 500 * time.Millisecond

	// maxAfterLimit takes the place of a limit that has been reached, until the
	// program is seen idle, so that not every key waits for it:
	//
	//	it sleeps → state.MaxReaction → we send "a" → maxAfterLimit → we send "b"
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
