// Package live is the emulated terminal of a running program. It owns the only lock on the screen.
//
// One goroutine feeds the program's output to the emulator (output.go), and decides when the screen is a complete
// frame (frames.go, midwrite.go). Each complete frame is shown to the triggers of the rules (triggers.go) and to the
// watchers (watch.go). No event reports what the program is doing, so [Terminal.Await] polls for that (observe.go).
//
// Other packages see the screen as a [Screen], which is valid only inside the function that receives it.
//
// Each input sets a checkpoint: whatever was drawn or reported before it is old.
// [Terminal.EndCapture] ends the capture: the screen is frozen, and later output is discarded.
//
// Every method of Terminal may be called concurrently. A method that takes a context returns when the context ends.
package live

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
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// ErrEnded means that the program ended before an action could be done.
var ErrEnded = errors.New("the program has ended")

// ErrCrashed means that a wait would have succeeded, but only because the program has crashed. It wraps ErrEnded.
var ErrCrashed = fmt.Errorf("%w: it crashed", ErrEnded)

// Options configure a terminal.
type Options struct {
	Size       screen.Size
	Scrollback int
	// IsPiped means that only the program's stdout is the terminal.
	IsPiped bool
	// Output, if set, receives every byte until the capture ends. While it blocks, so does the program.
	Output io.Writer
	// Unwatched promises that nothing will wait for text, which saves keeping the lines that scroll off.
	Unwatched bool
	// KeepsEveryLine blocks the program when necessary, so that each line is in some snapshot. The caller must call Follow.
	KeepsEveryLine bool
	// Triggers are searched for in all output. If there are any, call NextTrigger until the program ends.
	Triggers []Trigger
	// Secrets are masked in excerpts of the screen.
	Secrets *secret.Set
}

// maxReplies is the most replies that are queued for a program that does not read them.
const maxReplies = 1024

// A Terminal is one program's screen. Its goroutine, readOutput, ends when the pseudo-terminal is closed.
type Terminal struct {
	program Program
	output  io.Writer
	watched bool
	isPiped bool
	secrets *secret.Set
	// snapshotRows is the most scrollback rows in a snapshot, or 0 without Options.KeepsEveryLine.
	snapshotRows int

	// reading ends when the capture does. drained is closed when all captured output has been written to Options.Output.
	reading     context.Context
	stopReading context.CancelFunc
	drained     chan struct{}
	outputErr   error // set before drained is closed
	stopped     atomic.Bool
	skipsStart  atomic.Bool // see SkipStart

	replies       chan string  // the emulator's answers to queries
	queuedReplies atomic.Int32 // counts the queued replies, and the reply that is being written

	mu          sync.Mutex // guards the rest
	term        *term.Terminal
	decoder     io.Writer // in front of term, so that waits see what vtrender prints
	frames      frames
	link        link
	log         match.Log
	reports     reports
	triggers    triggers
	echo        echo.Tracker
	watchers    map[*Watcher]struct{}
	knownCursor *state.Cursor // nil if the screen has changed since it was computed
	wipes       int           // the emulator's count at the last syncLog
	releases    int           // likewise
	dropped     int           // lines that have left the scrollback
	waitMatched bool          // a wait has matched, which shows that start-up is over

	scrolledAtSnapshot int // the rows that had scrolled off when Follow last took a frame
	onSnapshot         signal

	// These fields describe the last input.
	writes          int
	lastInput       state.LastInput
	beforeInput     *screen.Screen // nil until the first input
	hasReacted      bool           // the program has been seen to finish reacting to the input
	releasesAtEnter *int           // the count of releases at that moment, if the input was Enter
}

// Open starts to read a program's output.
func Open(program Program, opts Options) *Terminal {
	t := &Terminal{
		program:  program,
		output:   opts.Output,
		watched:  !opts.Unwatched,
		isPiped:  opts.IsPiped,
		secrets:  opts.Secrets,
		drained:  make(chan struct{}),
		replies:  make(chan string, maxReplies),
		watchers: map[*Watcher]struct{}{},
	}
	t.reading, t.stopReading = context.WithCancel(context.Background())
	t.frames.lastOutput = time.Now()
	if opts.KeepsEveryLine {
		t.snapshotRows = opts.Scrollback
	}
	for _, one := range opts.Triggers {
		t.triggers.list = append(t.triggers.list, trigger{Trigger: one, search: t.log.SearchNew(one.Pattern)})
	}
	t.term = t.newEmulator(opts)
	t.decoder = transform.NewWriter(t.term, new(textenc.Repair))
	go t.readOutput()
	return t
}

// newEmulator returns an emulator that calls back into the terminal.
func (t *Terminal) newEmulator(opts Options) *term.Terminal {
	emulation := term.Options{
		Size:       opts.Size,
		Scrollback: opts.Scrollback,
		Reply:      t.QueueReply,
		Reported:   t.noteReport,
		Titled:     t.noteTitle,
	}
	if opts.Scrollback > 0 {
		emulation.Evicted = func(screen.Line) { t.dropped++ }
	}
	if t.watched {
		emulation.Scrolled = t.noteScrolled
		emulation.Blanks = term.BlanksRecorded
	}
	if t.triggers.anyIsFatal() {
		emulation.Erasing = t.beforeErasing
		emulation.Wiping = t.beforeWiping
	}
	if opts.IsPiped {
		emulation.Newline = term.NewlineLF
	}
	return term.New(emulation)
}

// noteScrolled is called by the emulator, with mu held.
func (t *Terminal) noteScrolled(row screen.Line, unwritten int) {
	t.syncLog()
	t.log.Add(row, unwritten)
}

// syncLog tells the log if the program has released the terminal or erased the scrollback since the last call.
func (t *Terminal) syncLog() {
	if count := t.term.Releases(); count != t.releases {
		t.releases = count
		t.log.NoteRelease()
	}
	if wipes := t.term.Wipes(); wipes != t.wipes {
		t.wipes = wipes
		t.log.Wipe()
	}
}

// Drained is closed when the capture has ended, and all captured output has been written to Options.Output.
func (t *Terminal) Drained() <-chan struct{} { return t.drained }

// Ended is closed when the screen will change no more.
func (t *Terminal) Ended() <-chan struct{} { return t.reading.Done() }

// OutputErr returns the error of Options.Output, if that error has ended the capture.
func (t *Terminal) OutputErr() error {
	select {
	case <-t.drained:
		return t.outputErr
	default:
		return nil
	}
}

// Status returns the program's exit status, if it has ended.
func (t *Terminal) Status() (status int, exited bool) {
	select {
	case <-t.program.Exited():
		return t.program.Status(), true
	default:
		return 0, false
	}
}

// ExitStatus is Status, but only once the program's last output is on the screen.
func (t *Terminal) ExitStatus() (status int, ended bool) {
	if t.reading.Err() == nil {
		return 0, false
	}
	return t.Status()
}

// EndCapture freezes the screen, and ends the output.
func (t *Terminal) EndCapture() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reading.Err() == nil {
		t.stopReading()
		t.showFrame(time.Now(), false)
	}
}

// Sleep pauses, but no longer than the program runs.
func (t *Terminal) Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-t.reading.Done():
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Resize changes the size, which must pass screen.Size.Check. For waits, a resize counts as input.
func (t *Terminal) Resize(size screen.Size) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reading.Err() != nil {
		return ErrEnded
	}
	t.term.Resize(size)
	t.frames.version++
	t.knownCursor = nil
	t.checkpointScreen()
	Screen{t}.NoteEvent()
	now := time.Now()
	err := t.program.Resize(size)
	if t.frames.whole() {
		t.showFrame(now, false)
	}
	return err
}

// Program returns the program that the terminal shows.
func (t *Terminal) Program() Program { return t.program }

// Context returns a context that ends when Ended is closed.
func (t *Terminal) Context() context.Context { return t.reading }

// NoteStop records that the program is about to be killed, so that Condition does not report that it exited by itself.
func (t *Terminal) NoteStop() {
	if _, exited := t.Status(); !exited {
		t.stopped.Store(true)
	}
}

// Condition polls the program's current condition.
func (t *Terminal) Condition() state.Condition {
	if status, exited := t.Status(); exited {
		return state.Condition{Status: status, HasEnded: !t.stopped.Load()}
	}
	return state.Condition{IsStopped: t.program.Tree().HasStopped(), Activity: t.program.Activity()}
}

// SkipStart declares the program's start-up over, because input has been sent or the caller has its own way to know.
func (t *Terminal) SkipStart() { t.skipsStart.Store(true) }

// IsStartSkipped reports whether SkipStart has been called.
func (t *Terminal) IsStartSkipped() bool { return t.skipsStart.Load() }

// QueueReply queues bytes for the program that must not wait for other input, or drops them if the queue is full.
func (t *Terminal) QueueReply(answer string) {
	t.queuedReplies.Add(1)
	select {
	case t.replies <- answer:
	default:
		t.queuedReplies.Add(-1)
	}
}

// SendReplies passes each queued reply to send, until the capture ends.
func (t *Terminal) SendReplies(send func(reply string)) {
	for {
		select {
		case reply := <-t.replies:
			send(reply)
			t.queuedReplies.Add(-1)
		case <-t.reading.Done():
			return
		}
	}
}
