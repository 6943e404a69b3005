package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/transform"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// ErrEnded means that the program ended before an action could be done.
var ErrEnded = errors.New("the program has ended")

// ErrCrashed means that a wait would have been met, but only because the program has crashed. It is an ErrEnded too.
var ErrCrashed = fmt.Errorf("%w with a crash", ErrEnded)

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
	// Alerts are looked for from the first output on. With any, call NextAlert until the session ends.
	Alerts []Alert
	// Secrets, if set, is where the secrets that are typed are noted.
	Secrets *secret.Set
	// Trace, if set, is told of each input.
	Trace *trace.Log
	// RefusesSecret, if set, says where no rule may type a secret. It must not use the session.
	RefusesSecret func(state.Snapshot) bool
}

// A Session is one program and its screen.
//
// It has two goroutines. writeReplies ends at the cut, and readOutput when the terminal is closed.
// A third, awaitWriteEnd, runs while a match is held back.
type Session struct {
	program Program
	output  io.Writer
	watched bool
	isPiped bool
	secrets *secret.Set
	trace   *trace.Log

	// reading ends when no more output will be taken in; drained, when it has all been passed on.
	reading     context.Context
	stopReading context.CancelFunc
	drained     chan struct{}
	outputErr   error // set before drained is closed
	stopped     atomic.Bool

	keyboard      keyboard
	writer        writer
	replies       chan string  // the terminal's answers to queries
	queuedReplies atomic.Int32 // those in replies, and the one that is being written

	mu              sync.Mutex // guards the rest
	term            *term.Terminal
	decoder         io.Writer // in front of term, so that waits see what vtrender prints
	frames          frames
	log             match.Log
	reports         reports
	alerts          alerts
	echo            echo.Tracker
	lastInput       state.LastInput
	hasReacted      bool          // the program has been seen to finish reacting to lastInput
	releasesAtEnter *int          // the count of releases at the last input, if that was Enter
	beforeInput     *pastScreen   // nil until the first input
	pointer         *match.Place  // nil until the mouse has done something
	knownCursor     *state.Cursor // or nil, if the screen has changed since
	watchers        map[*watcher]struct{}
	wipes           int  // the terminal's count at the last syncLog
	releases        int  // likewise
	dropped         int  // lines that left the scrollback
	waitMet         bool // a wait for text, or AwaitStart, has been met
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
		isPiped:  opts.Piped,
		secrets:  opts.Secrets,
		trace:    opts.Trace,
		drained:  make(chan struct{}),
		keyboard: keyboard{turn: newLock()},
		writer:   writer{patience: opts.Patience, lock: newLock()},
		replies:  make(chan string, maxReplies),
		watchers: map[*watcher]struct{}{},
	}
	if s.secrets == nil {
		s.secrets = new(secret.Set)
	}
	s.reading, s.stopReading = context.WithCancel(context.Background())
	s.frames.lastOutput = time.Now()
	s.alerts.refusesSecret = opts.RefusesSecret
	for _, a := range opts.Alerts {
		s.alerts.all = append(s.alerts.all, alert{Alert: a, search: s.log.SearchNew(a.Pattern)})
	}
	s.term = s.newTerminal(opts)
	s.decoder = transform.NewWriter(s.term, new(textenc.Repair))
	go s.readOutput()
	go s.writeReplies()
	return s
}

// newTerminal returns a terminal that calls back into the session.
func (s *Session) newTerminal(opts Options) *term.Terminal {
	emulation := term.Options{
		Size:       opts.Size,
		Scrollback: opts.Scrollback,
		Reply:      s.reply,
		Reported:   s.noteReport,
		Titled:     s.noteTitle,
	}
	if opts.Scrollback > 0 {
		emulation.Evicted = func(screen.Line) { s.dropped++ }
	}
	if s.watched {
		emulation.Scrolled = s.noteScrolled
		emulation.Blanks = term.BlanksRecorded
	}
	if s.alerts.anyIsFatal() {
		emulation.Erasing = s.beforeErasing
		emulation.Wiping = s.beforeWiping
	}
	if opts.Piped {
		emulation.Newline = term.NewlineLF
	}
	return term.New(emulation)
}

// noteScrolled is called by the terminal, with mu held.
func (s *Session) noteScrolled(row screen.Line, unwritten int) {
	s.syncLog()
	s.log.Add(row, unwritten)
}

// syncLog tells the log if, since the last call, the program has handed the
// terminal over or erased the scrollback.
func (s *Session) syncLog() {
	if count := s.term.Releases(); count != s.releases {
		s.releases = count
		s.log.NoteRelease()
	}
	if wipes := s.term.Wipes(); wipes != s.wipes {
		s.wipes = wipes
		s.log.Wipe()
	}
}

// Tree identifies the program's processes.
func (s *Session) Tree() child.Tree { return s.program.Tree() }

// IsShell reports whether the foreground program is seen to be an interactive shell.
func (s *Session) IsShell() bool { return s.program.IsShell() }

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
	if _, exited := s.Status(); !exited {
		s.stopped.Store(true)
	}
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

// cut is Cut for a caller that holds mu.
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
	s.knownCursor = nil
	s.markScreen()
	s.noteInput()
	now := time.Now()
	err := s.program.Resize(size)
	if s.frames.whole() {
		s.showFrame(now, false)
	}
	return err
}

// markScreen makes all that has been drawn old. The caller holds mu.
func (s *Session) markScreen() {
	s.beforeInput = &pastScreen{screen: s.term.Screen(), version: s.frames.version, at: time.Now()}
	s.log.Mark(s.beforeInput.screen)
	s.term.Mark()
}

// noteInput records a key, a resize or a signal that the program has yet to react to. The caller holds mu.
func (s *Session) noteInput() {
	s.lastInput = state.LastInput{At: time.Now(), Version: s.frames.version}
	s.hasReacted = false
}

// view returns the terminal as searches need it. The caller holds mu.
func (s *Session) view() match.View {
	return match.View{Screen: s.term.Screen(), Unwritten: s.term.Unwritten(), MidWrite: s.isMidWrite}
}

// visible returns the page of the screen alone. The caller holds mu.
func (s *Session) visible() match.Page {
	return s.log.Page(s.log.Top(), match.View{Screen: s.term.Screen()})
}

// hasText reports whether the screen is not blank.
func (s *Session) hasText() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(screen.TrimBlank(s.term.Screen().Lines)) > 0
}
