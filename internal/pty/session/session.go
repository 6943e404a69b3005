// Package session joins a running program to an emulated terminal, so that
// callers can send input, wait for the screen, and take snapshots.
//
// Waits and snapshots see whole frames only, and are woken by them; see
// output.go. Every method may be called concurrently, and every one that blocks
// ends with its context, returning the context's cause.
package session

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// ErrEnded means that the program ended before an action could be done.
var ErrEnded = errors.New("the program has ended")

// Options configure a session.
type Options struct {
	child.Spec
	Scrollback int
	// Output, if set, receives every byte up to the cut. While it blocks, so does the program.
	Output io.Writer
	// Unwatched promises that nothing will wait for text, which saves keeping what scrolls off.
	Unwatched bool
	// Patience, if set, is how long a program may refuse input before Send fails with ErrNotReading.
	Patience time.Duration
}

// A Session is one program and its screen.
type Session struct {
	child   *child.Child
	output  io.Writer
	started time.Time

	// reading ends when no more output will be taken in; drained, when it has all been passed on.
	reading     context.Context
	stopReading context.CancelFunc
	drained     chan struct{}
	outputErr   error // set before drained is closed

	keyboard keyboard
	replies  chan string

	mu         sync.Mutex
	term       *term.Terminal
	frames     frames
	transcript transcript
	said       reports
	watchers   map[*watcher]struct{}
	dropped    int  // lines that left the scrollback
	waited     bool // some text has been waited for and found
}

// maxReplies bounds the answers that wait for a program that does not read them.
const maxReplies = 1024

// Start runs the program. The caller must call Stop.
func Start(opts Options) (*Session, error) {
	program, err := child.Start(opts.Spec)
	if err != nil {
		return nil, err
	}
	s := &Session{
		child: program, output: opts.Output, started: time.Now(), drained: make(chan struct{}),
		replies: make(chan string, maxReplies), watchers: map[*watcher]struct{}{},
		keyboard: keyboard{patience: opts.Patience, turn: make(chan struct{}, 1), wire: make(chan struct{}, 1)},
	}
	s.reading, s.stopReading = context.WithCancel(context.Background())
	s.frames.lastOutput = s.started
	s.said.news = make(chan struct{})
	emulation := term.Options{Size: opts.Size, Scrollback: opts.Scrollback, Reply: func(answer string) {
		select {
		case s.replies <- answer:
		default:
		}
	}}
	emulation.Reported, emulation.Titled = s.noteReport, s.noteTitle
	if opts.Scrollback > 0 {
		emulation.Evicted = func(screen.Line) { s.dropped++ }
	}
	if !opts.Unwatched {
		emulation.Scrolled = s.transcript.add
	}
	s.term = term.New(emulation)
	go s.readOutput()
	go s.writeReplies()
	return s, nil
}

// Tree identifies the program's processes.
func (s *Session) Tree() child.Tree { return s.child.Tree() }

// Drained is closed when the output has ended or been cut, and has all been written.
func (s *Session) Drained() <-chan struct{} { return s.drained }

// Ended is closed when the screen will change no more.
func (s *Session) Ended() <-chan struct{} { return s.reading.Done() }

// OutputErr returns the failure of Options.Output, if that has ended the session.
func (s *Session) OutputErr() error {
	select {
	case <-s.drained:
		return s.outputErr
	default:
		return nil
	}
}

// Status returns the program's exit status, if it has ended.
func (s *Session) Status() (status int, exited bool) {
	select {
	case <-s.child.Exited():
		return s.child.Status(), true
	default:
		return 0, false
	}
}

// Stop cuts the capture, and only then ends the program and all that it
// started, because a program wipes its screen as it leaves.
func (s *Session) Stop(grace time.Duration) error {
	s.mu.Lock()
	s.cut()
	s.mu.Unlock()
	return s.child.Stop(grace)
}

// Dismiss is Stop for a program that has work to do as it leaves. It asks the
// program's process group to end, and leaves it alone for up to patience, so
// that what it starts meanwhile is not disturbed.
func (s *Session) Dismiss(ctx context.Context, patience, grace time.Duration) error {
	s.mu.Lock()
	s.cut()
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.child.AskToEnd(ctx)
	return s.child.Stop(grace)
}

// cut freezes the screen. The caller holds mu.
func (s *Session) cut() {
	if s.reading.Err() == nil {
		s.stopReading()
		s.showFrame(time.Now())
	}
}

// Sleep pauses, but no longer than the program runs.
func (s *Session) Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-s.reading.Done():
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
