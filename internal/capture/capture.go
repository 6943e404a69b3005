// Package capture runs a program through a plan of steps and rules, and writes
// what it draws. However a run ends, what was captured is written, and the
// program's whole tree is ended.
//
// It is ptycap's work. Start at Run: it starts the session, takes the steps and
// waits for the end (drive.go), while one goroutine writes the output (write.go)
// and another carries out the rules (rules.go). Explain and Exit turn the result
// into a message and an exit status. ptyrepl uses those and the rules too.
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
	// DefaultIdle ends a capture whose program is in raw mode, if nothing else is
	// asked for, because such a program may never end by itself:
	//
	//	vim draws its screen → it waits for keys → DefaultIdle → the capture ends
	DefaultIdle = 4 * time.Second

	// LastWrite is how long the reader gets to take the rest, once time is up:
	//
	//	the reader stops reading → the timeout → LastWrite → the run ends without that output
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
	// Ignore is what a wait for a stable screen overlooks.
	Ignore []*regexp.Regexp

	Warmup    time.Duration  // before the first step, instead of waiting for the program to settle
	StepDelay time.Duration  // between steps
	TypeDelay time.Duration  // after each character
	Timeout   time.Duration  // for the whole run, up to Interact
	Grace     time.Duration  // between the hang-up and the kill
	Idle      *time.Duration // the silence that ends the run; nil for the default

	// KeepDaemons leaves what outlives a program that has ended by itself.
	KeepDaemons bool

	Output io.Writer
	// Console is set, and is Output, if that is a person's terminal.
	Console    *console.Console
	Snapshots  bool          // write snapshots, not raw bytes
	Interval   time.Duration // the least time between snapshots
	Scrollback int           // the lines above the screen that a snapshot holds
	Record     string        // the name of an asciicast file to write
	Tee        io.Writer     // also gets the raw bytes

	// Notice receives what is worth knowing about a run that goes well.
	Notice func(message string)
	// Warn receives what must not be missed.
	Warn func(message string)
}

// A run is one call of Run.
type run struct {
	Options
	session  *session.Session
	secrets  secret.Set
	recorder *recording.Recorder
	rules    *Rules
	pending  string // what the run is waiting for, for a message
}

// Run returns the program's exit status, or 0 if the capture ended before the
// program did. If ctx ends the run, the error is its cause.
func Run(ctx context.Context, opts Options) (status int, err error) {
	r := &run{Options: opts}
	if err := r.start(); err != nil {
		return 0, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	written := r.startWriting(ctx, abort)

	timed, cancel := r.withTimeout(ctx)
	defer cancel()
	// A rule that fails ends the steps, which are timed, or the person's turn, which is not.
	driving, failDriving := context.WithCancelCause(timed)
	defer failDriving(nil)
	interacting, failInteracting := context.WithCancelCause(ctx)
	defer failInteracting(nil)
	r.rules = StartRules(ctx, r.runner(), r.Rules, func(err error) {
		failDriving(err)
		failInteracting(err)
	})

	status, err = r.drive(driving)
	if r.Interact && err == nil {
		status, err = r.interact(interacting)
		return status, r.finish(ctx, written, err)
	}
	return status, r.finish(timed, written, err)
}

// finish ends the program and the output, and returns the error to report, given the one that ended the run.
func (r *run) finish(ctx context.Context, written <-chan error, err error) error {
	r.session.Cut()
	err = cmp.Or(r.rules.Finish(), err)
	stopErr := r.stop()
	writeErr := r.awaitWritten(ctx, written)
	if r.Console != nil {
		writeErr = cmp.Or(writeErr, r.Console.Close())
	}
	// Report the write error, not the exit that it caused.
	endedByWrite := writeErr != nil && errors.Is(err, session.ErrEnded)
	if err == nil || endedByWrite {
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
	return cmp.Or(err, stopErr)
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

// start opens the recording, and starts the program.
func (r *run) start() (err error) {
	for _, a := range r.All() {
		r.secrets.Add(a.Secret())
	}
	r.recorder, err = recording.New(r.Record, r.Size, &r.secrets)
	if err != nil {
		return err
	}
	r.session, err = session.Start(r.sessionOptions())
	if err != nil {
		return errors.Join(err, r.recorder.Close())
	}
	return nil
}

func (r *run) sessionOptions() session.Options {
	opts := session.Options{
		Spec:      withDefaults(r.Spec),
		Unwatched: len(r.Steps) == 0 && len(r.Rules) == 0 && r.Until == nil,
		Secrets:   &r.secrets,
		Alerts:    Alerts(r.Rules),
	}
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
	return opts
}

func (r *run) runner() *action.Runner {
	return &action.Runner{
		Session:   r.session,
		Ignore:    r.Ignore,
		TypeDelay: r.TypeDelay,
		Resized:   r.recorder.Resize,
		Notice:    func(a action.Action, message string) { r.maskedNotice(fmt.Sprintf("%v: %s", a, message)) },
	}
}

// maskedNotice is Notice for a message that may quote a secret.
func (r *run) maskedNotice(message string) { r.Notice(r.secrets.Mask(message)) }
