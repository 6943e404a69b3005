// Package session joins a running program to an emulated terminal, so that
// callers can send input, wait for the screen, and take snapshots.
//
// It goes by what the program says of itself (status.go), then by what the
// system shows of it (observe.go), then by its screen, and only then by a timer
// (timing.go). Input is a closed loop: see pace.go. Waits and snapshots see whole
// frames only, and are woken by them: see output.go.
//
// Every method may be called concurrently, and every one that blocks ends with
// its context, returning the context's cause.
package session

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/transform"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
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
	// Secrets, if set, is where the secrets that are typed are noted.
	Secrets *secret.Set
	// Finished, if set, receives each line as it scrolls off, or each piece of a very long one. It must not block.
	Finished func(match.Line)
	// KeepBlanks draws tabs, and spaces at the end of a line, so that WithBlanks can give them back.
	KeepBlanks bool
}

// A Session is one program and its screen.
type Session struct {
	program Program
	output  io.Writer
	watched bool
	secrets *secret.Set

	// reading ends when no more output will be taken in; drained, when it has all been passed on.
	reading     context.Context
	stopReading context.CancelFunc
	drained     chan struct{}
	outputErr   error // set before drained is closed

	keyboard    keyboard
	wire        wire
	replies     chan string
	owedReplies atomic.Int32

	mu               sync.Mutex
	term             *term.Terminal
	decoder          io.Writer // in front of term, so that waits see what vtrender prints
	frames           frames
	log              match.Log
	said             reports
	alerts           alerts
	watchers         map[*watcher]struct{}
	wipes, handOvers int  // the terminal's counts, as the log knows them
	dropped          int  // lines that left the scrollback
	waited           bool // some text has been waited for and found
}

// Start runs the program. The caller must call Stop.
func Start(opts Options) (*Session, error) {
	program, err := child.Start(opts.Spec)
	if err != nil {
		return nil, err
	}
	return open(program, opts), nil
}

func open(program Program, opts Options) *Session {
	s := &Session{
		program:  program,
		output:   opts.Output,
		watched:  !opts.Unwatched,
		secrets:  opts.Secrets,
		drained:  make(chan struct{}),
		keyboard: keyboard{turn: make(chan struct{}, 1)},
		wire:     wire{patience: opts.Patience, lock: make(chan struct{}, 1)},
		replies:  make(chan string, maxReplies),
		watchers: map[*watcher]struct{}{},
	}
	if s.secrets == nil {
		s.secrets = new(secret.Set)
	}
	s.reading, s.stopReading = context.WithCancel(context.Background())
	s.frames.lastOutput = time.Now()
	emulation := term.Options{Size: opts.Size, Scrollback: opts.Scrollback, Reply: s.reply, Reported: s.noteReport, Titled: s.noteTitle}
	if opts.Scrollback > 0 {
		emulation.Evicted = func(screen.Line) { s.dropped++ }
	}
	if s.watched {
		emulation.Scrolled = s.noteScrolled
	}
	if opts.Piped {
		emulation.Newline = term.NewlineLF
	}
	s.log.Finished = opts.Finished
	s.term = term.New(emulation)
	s.decoder = transform.NewWriter(s.term, new(textenc.Repair))
	if opts.KeepBlanks {
		s.decoder = transform.NewWriter(&blankKeeper{out: s.term}, new(textenc.Repair))
	}
	go s.readOutput()
	go s.writeReplies()
	return s
}

// noteScrolled is called by the terminal, with mu held.
func (s *Session) noteScrolled(row screen.Line, unwritten int) {
	s.tellLog()
	s.log.Add(row, unwritten)
}

// tellLog passes on what the terminal has counted since the last call.
func (s *Session) tellLog() {
	if count := s.term.HandOvers(); count != s.handOvers {
		s.handOvers = count
		s.log.HandOver()
	}
	if wipes := s.term.Wipes(); wipes != s.wipes {
		s.wipes = wipes
		s.log.Wipe()
	}
}

// Tree identifies the program's processes.
func (s *Session) Tree() child.Tree { return s.program.Tree() }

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
	case <-s.program.Exited():
		return s.program.Status(), true
	default:
		return 0, false
	}
}

// ExitStatus is Status, but only once the program's last output is on the screen.
func (s *Session) ExitStatus() (status int, ended bool) {
	if s.reading.Err() == nil {
		return 0, false
	}
	return s.Status()
}

// Stop cuts the capture, and only then ends the program and all that it
// started, because a program wipes its screen as it leaves.
func (s *Session) Stop(grace time.Duration) error {
	s.Cut()
	return s.program.Stop(grace)
}

// Release is Stop for a program that has ended by itself. It leaves the processes that outlive the hang-up.
func (s *Session) Release() {
	s.Cut()
	s.program.Release()
}

// Dismiss is Stop for a program that has work to do as it leaves. It asks the
// program's process group to end, and leaves it alone for up to patience, so
// that what it starts meanwhile is not disturbed.
func (s *Session) Dismiss(ctx context.Context, patience, grace time.Duration) error {
	s.Cut()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.program.AskToEnd(ctx)
	return s.program.Stop(grace)
}

// Cut freezes the screen, and ends the output.
func (s *Session) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cut()
}

func (s *Session) cut() {
	if s.reading.Err() == nil {
		s.stopReading()
		s.showFrame(time.Now(), false)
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

// Resize changes the size, which must pass Check. For waits, it counts as input.
func (s *Session) Resize(size screen.Size) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reading.Err() != nil {
		return ErrEnded
	}
	s.term.Resize(size)
	s.frames.version++
	s.markScreen()
	if s.frames.whole() {
		defer s.showFrame(time.Now(), false)
	}
	return s.program.Resize(size)
}

// markScreen makes all that has been drawn old. The caller holds mu.
func (s *Session) markScreen() {
	s.log.Mark(s.term.Screen())
	s.term.Mark()
}

// view returns the terminal as searches need it. The caller holds mu.
func (s *Session) view() match.View {
	return match.View{Screen: s.term.Screen(), Unwritten: s.term.Unwritten()}
}

// visible returns the page of the screen alone. The caller holds mu.
func (s *Session) visible() match.Page {
	return s.log.Page(s.log.Top(), match.View{Screen: s.term.Screen()})
}

func (s *Session) hasText() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(screen.TrimBlank(s.term.Screen().Lines)) > 0
}
