// Package capture runs a program through a plan of steps and rules, and writes what the program draws. However a
// run ends, the captured output is written, and the program's whole process tree is killed.
//
// The package implements ptycap, on top of package drive. Start at Run: it starts the program, runs the steps
// and waits for the end (plan.go), while a goroutine writes the output (write.go).
package capture

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/console"
	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/scriptrec"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
)

// Options describe a run. Zero durations mean none.
type Options struct {
	child.Spec
	action.Plan
	// OptionalSteps means that if the program exits early, the remaining steps are skipped without an error.
	OptionalSteps bool
	// Masks select the parts of a screen that comparisons ignore.
	Masks golden.Masks
	// Update means that each check writes its golden file.
	Update bool
	// SaveScript, if set, names the file in which the user's input under Interact is saved as a script.
	SaveScript string

	Warmup    time.Duration // before the first step, instead of waiting for the program to settle
	StepDelay time.Duration // between steps
	TypeDelay time.Duration // after each character
	Timeout   time.Duration // for the whole run, up to Interact
	// WorkTimeout, if set, replaces Timeout once the program has reported that it is working.
	WorkTimeout time.Duration
	Grace       *time.Duration // between the hang-up and the kill; nil for the default
	Idle        *time.Duration // the silence that ends the run; nil for the default

	Output io.Writer
	// Console is set if the output is shown on the user's terminal. Console is then also Output, except with DevTTY.
	Console    *console.Console
	Snapshots  bool          // write snapshots, not raw bytes
	Interval   time.Duration // the minimum time between snapshots
	Scrollback int           // how many lines above the screen a snapshot includes
	Records    drive.Paths
	Tee        io.Writer // also gets the raw bytes

	drive.Messages
}

// A run is one call of Run.
type run struct {
	Options
	driver        *drive.Driver
	records       *drive.Records
	script        *scriptrec.Recorder // nil without SaveScript
	pending       string              // what the run waits for after its steps, for error messages
	isAwaitingEnd bool                // the steps are done, and there is no Until
	why           trace.Why           // why the run ended, for the trace
}

// Run returns the program's exit status, or 0 if the capture ended before the program did. If ctx ends the run, Run returns its cause.
func Run(ctx context.Context, opts Options) (status int, err error) {
	records, err := drive.OpenRecords(opts.Records, opts.Size, opts.Messages)
	if err != nil {
		return 0, err
	}
	r := &run{Options: opts, records: records}
	status, err = r.run(ctx)
	err = records.Close(status, r.why, err)
	if r.Console != nil {
		err = cmp.Or(err, r.Console.Close())
	}
	return status, err
}

func (r *run) run(ctx context.Context) (status int, err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r.driver, err = drive.Start(ctx, r.driveOptions())
	if err != nil {
		return 0, err
	}
	flush := r.startWriting(ctx, abort)

	timed, cancel := r.withTimeout(ctx)
	defer cancel()
	status, err = r.followPlan(timed)
	if r.Interact && err == nil { // the interactive part has no time limit
		status, err = r.interact(ctx)
		return status, r.finish(ctx, flush, err)
	}
	err = r.finish(timed, flush, err)
	if r.driver.RuleHasCheckedExit() {
		status = 0
	}
	return status, err
}

// finish stops the program, flushes the output, and returns the error to report. cause is the error that ended the run.
func (r *run) finish(ctx context.Context, flush func() error, cause error) error {
	how := drive.Ending{Grace: r.Grace, WarnsOfDaemons: true, Flush: flush, Pending: r.pending, Timeout: r.timeLimit()}
	hint := r.hint(cause)
	err := r.driver.End(ctx, cause, how)
	drive.AddAdvice(err, hint)
	if step, ok := errors.AsType[*drive.StepError](cause); ok && errors.Is(err, cli.ErrReaderGone) && !r.OptionalSteps {
		if slices.ContainsFunc(r.Steps[step.Number-1:], func(a action.Action) bool { return a.Has(action.ForTests) }) {
			err = &drive.Unfinished{Status: drive.StatusUnmet, Message: "stdout was closed during " + step.Label() + ", so not every check was made"}
		}
	}
	if notice := r.driver.Terminal.DroppedNotice(); notice != "" {
		r.records.Notice(notice)
	}
	if !r.SharesStdin() && !r.ReadsStdin && cli.StdinHoldsData() {
		r.records.Notice("the data on stdin was not used: type it with --send - (add --key Enter to submit it), or pass it on with --pipe")
	}
	return err
}

func (r *run) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	if r.WorkTimeout == 0 {
		return context.WithTimeoutCause(ctx, r.Timeout, drive.ErrTimeout)
	}
	ctx, release := context.WithTimeoutCause(ctx, r.WorkTimeout, drive.ErrTimeout)
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(r.Timeout, func() {
		if !r.driver.Terminal.Report().HasWorked {
			cancel(drive.ErrTimeout)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
		release()
	}
}

// timeLimit returns the timeout that currently applies.
func (r *run) timeLimit() time.Duration {
	if r.WorkTimeout > 0 && r.driver.Terminal.Report().HasWorked {
		return r.WorkTimeout
	}
	return r.Timeout
}

func (r *run) driveOptions() drive.Options {
	opts := session.Options{
		Spec:      withDefaults(r.Spec),
		Unwatched: len(r.Steps) == 0 && len(r.Rules) == 0 && r.Until == nil && r.SaveScript == "",
		Output:    drive.AllOf(r.Output, r.Tee),
	}
	opts.MayStop = r.Has(action.MayStop)
	if r.Snapshots {
		opts.Scrollback = r.Scrollback
		opts.Output = r.Tee
		opts.KeepsEveryLine = true
	}
	all := drive.Options{Options: opts, Steps: r.Steps, Rules: r.Rules, RuleStyle: r.style(), Records: r.records}
	if r.DevTTY && r.Console != nil {
		all.MaskedOutput = r.Console
	}
	return all
}

func (r *run) style() drive.Style {
	style := drive.Style{Masks: r.Masks, Update: r.Update, TypeDelay: r.TypeDelay}
	switch {
	case r.SharesStdin(): // nobody can see the terminal
		style.Stuck = state.Snapshot.Unanswered
	case !r.Interact && (r.Idle == nil || *r.Idle > 0):
		style.Stuck = state.Snapshot.Stuck
	}
	return style
}
