// Package capture runs a program through a fixed list of steps, and writes what
// it draws. However a run ends, what was captured is written, and the program's
// whole tree is ended.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

const (
	// DefaultIdle ends a capture whose program is in raw mode, if nothing else is asked for.
	DefaultIdle = 4 * time.Second
	// lastWrite is how long the reader gets to take the rest, once time is up.
	lastWrite = 2 * time.Second
	// How much of the screen explains a failure.
	shownLines, shownWidth = 10, 200
)

// ErrTimeout is the cause of a run that reached Options.Timeout.
var ErrTimeout = errors.New("timed out")

// Options describe a run. Zero durations mean none.
type Options struct {
	child.Spec
	Steps []action.Step
	// OptionalSteps means that steps that are never met are no failure.
	OptionalSteps bool
	Until         *action.Step
	Masks         []session.Pattern

	Warmup, StepDelay, Timeout, Grace time.Duration
	Idle                              *time.Duration // nil for the default

	Output     io.Writer
	Snapshots  bool
	Interval   time.Duration
	Scrollback int
	Record     string    // a file name
	Tee        io.Writer // also gets the raw bytes

	// Notice receives what is worth knowing about a run that goes well.
	Notice func(message string)
}

// An Unfinished error says what a run was waiting for when time ran out or the program ended.
type Unfinished struct {
	Message  string
	TimedOut bool
	Screen   []string // its last lines
}

func (u *Unfinished) Error() string { return u.Message }

type run struct {
	Options
	session  *session.Session
	recorder *recorder
	pending  string // what the run is waiting for
}

// Run returns the program's exit status, or 0 if the capture ended before the
// program did. If ctx ends the run, the error is its cause.
func Run(ctx context.Context, opts Options) (status int, err error) {
	r := &run{Options: opts}
	interruptible := ctx
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, opts.Timeout, ErrTimeout)
		defer cancel()
	}
	if r.recorder, err = newRecorder(opts.Record, opts.Size, opts.Steps); err != nil {
		return 0, err
	}
	if err := r.start(); err != nil {
		return 0, errors.Join(err, r.recorder.close())
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	written := make(chan error, 1)
	go func() { // ends with the session, unless the reader never reads again
		err := r.write(interruptible)
		if err != nil {
			abort(err)
		}
		written <- err
	}()

	status, err = r.drive(ctx)
	stopErr := r.session.Stop(opts.Grace)
	writeErr := r.awaitWritten(ctx, written)
	// Output that failed also ends the program, which is then no news.
	if err == nil || writeErr != nil && errors.Is(err, session.ErrEnded) {
		err = writeErr
	}
	if dropped := r.session.Dropped(); dropped > 0 {
		r.Notice(fmt.Sprintf("the last snapshot lacks the first %d lines; raise --scrollback to keep them", dropped))
	}
	for _, failure := range []error{r.explain(err), stopErr} {
		if failure != nil {
			return status, failure
		}
	}
	return status, nil
}

func (r *run) start() (err error) {
	opts := session.Options{Spec: withDefaults(r.Spec), Unwatched: len(r.Steps) == 0 && r.Until == nil}
	var outputs fanOut
	if r.Snapshots {
		opts.Scrollback = r.Scrollback
	} else {
		outputs = append(outputs, r.Output)
	}
	if r.recorder != nil {
		outputs = append(outputs, r.recorder)
	}
	if r.Tee != nil {
		outputs = append(outputs, r.Tee)
	}
	if outputs != nil {
		opts.Output = outputs
	}
	r.session, err = session.Start(opts)
	return err
}

// A fanOut writes to all even if one fails, so that none loses what another has.
type fanOut []io.Writer

func (f fanOut) Write(data []byte) (n int, err error) {
	for _, w := range f {
		if _, failure := w.Write(data); err == nil {
			err = failure
		}
	}
	return len(data), err
}

// write returns when all output has been written.
func (r *run) write(ctx context.Context) error {
	if r.Snapshots {
		err := r.session.Follow(context.WithoutCancel(ctx), r.Interval, true, func(_ session.Frame, snapshot []byte) error {
			_, err := r.Output.Write(append(snapshot, 0))
			return err
		})
		if err != nil {
			return err
		}
	}
	<-r.session.Drained()
	if err := r.session.OutputErr(); err != nil {
		return err
	}
	return r.recorder.close()
}

func (r *run) awaitWritten(ctx context.Context, written <-chan error) error {
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-written:
		return err
	case <-time.After(lastWrite):
		r.pending += "; the reader of the output had stopped reading"
		return context.Cause(ctx)
	}
}

// explain turns a timeout or an early end into an Unfinished.
func (r *run) explain(err error) error {
	unfinished := &Unfinished{TimedOut: errors.Is(err, ErrTimeout)}
	switch status, _ := r.session.Status(); {
	case unfinished.TimedOut:
		unfinished.Message = fmt.Sprintf("timed out after %v, waiting for %s", r.Timeout, r.pending)
	case errors.Is(err, session.ErrEnded):
		unfinished.Message = fmt.Sprintf("the program ended with status %d before %s was met", status, r.pending)
	default:
		return err
	}
	lines := screen.TrimBlank(r.session.Frame(context.Background(), false).Lines)
	text, masker := "", newMasker(r.Steps)
	for _, line := range lines {
		if text += line.Text; !line.Wrapped {
			text += "\n"
		}
	}
	unfinished.Screen = LastLines(string(append(masker.mask([]byte(text)), masker.held...)))
	return unfinished
}
