// Package capture runs a program through a plan of steps and rules, and writes
// what it draws. However a run ends, what was captured is written, and the
// program's whole tree is ended.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/console"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/recording"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/session"
)

const (
	// DefaultIdle ends a capture whose program is in raw mode, if nothing else is asked for.
	DefaultIdle = 4 * time.Second
	// LastWrite is how long the reader gets to take the rest, once time is up.
	LastWrite = 2 * time.Second
)

// ErrTimeout is the cause of a run that reached Options.Timeout.
var ErrTimeout = errors.New("timed out")

// Options describe a run. Zero durations mean none.
type Options struct {
	child.Spec
	action.Plan
	// OptionalSteps means that steps that are never met are no failure.
	OptionalSteps bool
	Ignore        []*regexp.Regexp

	Warmup, StepDelay, TypeDelay, Timeout, Grace time.Duration
	Idle                                         *time.Duration // nil for the default

	// KeepDaemons leaves what outlives a program that has ended by itself.
	KeepDaemons bool

	Output io.Writer
	// Console is set, and is Output, if that is a person's terminal.
	Console    *console.Console
	Snapshots  bool
	Interval   time.Duration
	Scrollback int
	Record     string    // a file name
	Tee        io.Writer // also gets the raw bytes

	// Notice receives what is worth knowing about a run that goes well, and Warn what must not be missed.
	Notice, Warn func(message string)
}

type run struct {
	Options
	session  *session.Session
	secrets  secret.Set
	recorder *recording.Recorder
	rules    *Rules
	pending  string // what the run is waiting for
}

// Run returns the program's exit status, or 0 if the capture ended before the
// program did. If ctx ends the run, the error is its cause.
func Run(ctx context.Context, opts Options) (status int, err error) {
	r := &run{Options: opts}
	interruptible := ctx
	for _, a := range r.All() {
		r.secrets.Add(a.Secret())
	}
	if r.recorder, err = recording.New(opts.Record, opts.Size, &r.secrets); err != nil {
		return 0, err
	}
	if err := r.start(); err != nil {
		return 0, errors.Join(err, r.recorder.Close())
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

	limited, cancel := r.withTimeout(ctx)
	defer cancel()
	ruled, fail := context.WithCancelCause(limited)
	defer fail(nil)
	// What follows the hand-over to a person has no time limit.
	handed, failHanded := context.WithCancelCause(ctx)
	defer failHanded(nil)
	r.rules = StartRules(ctx, r.runner(), r.Rules, func(err error) {
		fail(err)
		failHanded(err)
	})
	status, err = r.drive(ruled)
	if r.Interact && err == nil {
		limited = ctx
		status, err = r.interact(handed)
	}
	r.session.Cut()
	err = cmp.Or(r.rules.Finish(), err)
	stopErr := r.stop()
	writeErr := r.awaitWritten(limited, written)
	if r.Console != nil {
		writeErr = cmp.Or(writeErr, r.Console.Close())
	}
	// Report the write error, not the exit that it caused.
	if err == nil || writeErr != nil && errors.Is(err, session.ErrEnded) {
		err = writeErr
	}
	if notice := r.session.DroppedNotice(); notice != "" {
		r.Notice(notice)
	}
	if warning := r.recorder.Warning(); warning != "" {
		r.Warn(warning)
	}
	err = Explain(r.session, r.rules, err, r.pending, r.Timeout)
	if unfinished, ok := errors.AsType[*Unfinished](err); ok {
		unfinished.Message += r.stdinHint()
	}
	return status, cmp.Or(err, stopErr)
}

func (r *run) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.Timeout, ErrTimeout)
}

func (r *run) stop() error {
	if _, endedByItself := r.session.Status(); endedByItself && r.KeepDaemons {
		r.session.Release()
		return nil
	}
	return r.session.Stop(r.Grace)
}

// stdinHint is the end of a message, for a caller who may have meant stdin to reach the program.
func (r *run) stdinHint() string {
	if r.Piped || r.ReadsStdin || !cli.StdinHoldsData() {
		return ""
	}
	return "; stdin holds data that nothing has read: type it with --send -, or pass it on with --pipe"
}

func (r *run) start() (err error) {
	unwatched := len(r.Steps) == 0 && len(r.Rules) == 0 && r.Until == nil
	opts := session.Options{Spec: withDefaults(r.Spec), Unwatched: unwatched, Secrets: &r.secrets}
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

func (r *run) runner() *action.Runner {
	return &action.Runner{
		Session: r.session, Ignore: r.Ignore, TypeDelay: r.TypeDelay, Resized: r.recorder.Resize,
		Notice: func(a action.Action, message string) { r.notice(fmt.Sprintf("%v: %s", a, message)) },
	}
}

func (r *run) notice(message string) { r.Notice(r.secrets.Mask(message)) }
