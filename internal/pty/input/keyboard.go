// Package input sends keys, text, pastes and clicks to a program, no faster than the program can accept them.
//
// [Keyboard.Send] divides each [Input] into chunks, which are single writes (send.go, chunk.go). For each chunk it
//
//  1. polls until the program has dealt with the previous chunk (delay.go gathers the facts, and pace.go decides),
//  2. takes as many keys as the program has shown that it accepts together (batch.go),
//  3. with the screen locked, checks the rules, sets the checkpoint and tells the echo tracker (send.go), and
//  4. writes the bytes (write.go).
//
// Enter also waits for the echo of its line, and is refused if the echo shows lost keys. A secret is typed only where
// the program asks for a secret (secret.go).
package input

import (
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"terminal-capture/internal/pty/trace"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/state"
)

// Options configure a keyboard.
type Options struct {
	// WriteTimeout, if set, is how long a program may refuse input before Send fails with ErrNotReading.
	WriteTimeout time.Duration
	// Secrets is where the secrets that are typed are recorded.
	Secrets *secret.Set
	// Trace, if set, receives each chunk.
	Trace *trace.Log
	// RefusesAnswer, if set, reports whether a rule is forbidden to send input in this state. It is called with the screen locked.
	RefusesAnswer func(at state.Snapshot, isSecret bool) bool
	// ChecksAnswers reports whether RefusesAnswer applies now. It is called with the screen locked.
	ChecksAnswers func() bool
	// BeforeSecret, if set, is called with the screen locked, just before a rule types a secret.
	BeforeSecret func()
}

// A Keyboard sends input to one program. Its methods may be called concurrently.
type Keyboard struct {
	Options
	terminal *live.Terminal
	program  live.Program
	writer   writer
	pointer  atomic.Pointer[match.Place] // nil until the first mouse event

	turn   lock // held for one Send
	typing      // guarded by turn
}

// New returns a keyboard. It also starts a goroutine that writes the emulator's replies until the
// capture ends, so that a program that does not read cannot stop its output from being read.
func New(terminal *live.Terminal, opts Options) *Keyboard {
	k := &Keyboard{Options: opts, terminal: terminal, program: terminal.Program(), writer: writer{lock: newLock()}, turn: newLock()}
	go terminal.SendReplies(func(reply string) {
		// A reply is dropped if the program has exited or does not read. Only the closing bracket of a paste is retried.
		err := k.transmit(terminal.Context(), reply)
		for reply == closePaste && errors.Is(err, ErrNotReading) {
			err = k.transmit(terminal.Context(), reply)
		}
	})
	return k
}

// typing is what the keyboard remembers about the chunks that have been sent.
type typing struct {
	last sentChunk
	// drewNothing means that the chunk before the last was text, and drew nothing, as at a password prompt.
	drewNothing bool
	// Each of these means that a limit has been reached, and that the program has not been seen idle since.
	typingAhead bool // the program does not wait for its terminal
	staysBusy   bool // the program waits for its terminal, but keeps computing or drawing
	// repaintsBefore is the terminal's count of repaints before the text that is being typed.
	repaintsBefore int
	// textCPU is the CPU time that the program has used while the keys of that text were delayed.
	textCPU time.Duration
}

// record notes a chunk that is about to be written as data. hasDrawn and repaints describe the screen before it.
func (k *Keyboard) record(sent chunk, data string, hasDrawn bool, repaints int) {
	k.drewNothing = k.last.isText() && !hasDrawn
	if sent.first {
		k.repaintsBefore = repaints
	}
	k.last = sentChunk{chunk: sent, isEscape: strings.HasSuffix(data, escape)}
}

// submitsText reports whether next is the Enter that follows a text.
func (t typing) submitsText(next chunk) bool { return t.last.isText() && next.submits() }
