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
	"terminal-capture/internal/pty/live"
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

// hint returns advice on the option that helps with a failure, or "".
func (r *run) hint(err error) string {
	need, isQuestion := errors.AsType[*state.NeedsInput](err)
	step, isInStep := errors.AsType[*drive.StepError](err)
	_, isStepTimeout := errors.AsType[*drive.StepTimeout](err)
	_, isMismatch := errors.AsType[*action.Mismatch](err)
	const forMismatch = "check that the screen size is the same, or run with --update if the change is intended"
	switch {
	case isMismatch && errors.Is(err, drive.ErrTimeout) && !isStepTimeout:
		return forMismatch + "; --step-timeout makes a check fail sooner"
	case isMismatch:
		return forMismatch
	case isQuestion && r.Piped: // with --pipe, no input can reach the terminal on which the program asks
		return "to answer it, use --dev-tty in place of --pipe"
	case isQuestion && len(r.Steps)+len(r.Rules) == 0 && slices.ContainsFunc(r.Args, action.IsFlag):
		return "options after the program's name are passed to the program, so put steps and rules before it"
	case isQuestion && r.SharesStdin():
		return "answer it with --once TEXT --do 'line-env NAME', or with the step --line-env NAME if the question is not written to /dev/tty"
	case errors.Is(err, live.ErrEnded) && r.DevTTY:
		return "with --dev-tty, steps see only /dev/tty, so remove that option if the program uses stdin and stdout"
	case errors.Is(err, live.ErrEnded) && isInStep && !step.Step.IsWait():
		return "--optional-steps allows the program to exit early"
	case isQuestion && r.isAwaitingEnd:
		return "send input with a step or a rule, or end the capture at this screen with --until or --idle"
	case isQuestion && need.Question != "":
		return "answer it with a step or with a rule such as --on TEXT --do 'line y', or add --idle 0 if the question times out by itself"
	case isQuestion:
		return "compare the step with the screen below, send the missing input, or add --idle 0 if the program will continue without input"
	case errors.Is(err, drive.ErrTimeout) && r.Until != nil && r.Idle != nil && *r.Idle > 0:
		return "a longer --idle or --timeout allows more time"
	case errors.Is(err, drive.ErrTimeout) && r.isAwaitingEnd && r.Until == nil && r.Has(action.WholeScreen):
		return "all steps were done; to end the run after them, add --exit 0"
	case errors.Is(err, drive.ErrTimeout) && r.isAwaitingEnd && r.driver.Terminal.Listening():
		return "--until or --idle ends the capture of a program that does not exit, and --timeout allows more time"
	case errors.Is(err, drive.ErrTimeout) && isInStep && step.Step.Has(action.LooksForText) && !isStepTimeout:
		return "compare the step with the screen below (matching is case-sensitive), or allow more time with --timeout"
	case errors.Is(err, drive.ErrTimeout) && !isStepTimeout:
		return "--timeout allows more time"
	}
	return ""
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
