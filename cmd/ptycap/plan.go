package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/console"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/vt/screen"
)

// The default time limits. The second holds once the program has reported that it is working, as an agent does for a whole turn.
const (
	defaultTimeout     = time.Minute
	defaultWorkTimeout = 10 * time.Minute
)

// plan turns the flags into a run, and checks everything that can be checked before the program starts.
func (o *options) plan(env *cli.Env) (opts capture.Options, err error) {
	opts = o.captureOptions(env)
	if err := opts.Spec.Check(); err != nil {
		return opts, err
	}
	if opts.Scrollback < 0 {
		return opts, errors.New("--scrollback cannot be negative")
	}
	opts.Plan, err = action.FromFlags(env.Parsed)
	if err != nil {
		return opts, err
	}
	opts.Masks, err = action.ParseMasks(slices.Concat(o.Ignore, opts.Ignore), slices.Concat(o.IgnoreWhere, opts.IgnoreWhere))
	if err != nil {
		return opts, cli.Usagef("%v", err)
	}
	if size, known := console.Size(os.Stdout); known && opts.Interact {
		opts.Size = size
	}
	configureErr := opts.Configure(&opts.Spec, opts.Masks)
	outputs := map[string]string{"--record": o.Record, "--trace": o.Trace, "--tee": o.Tee, "--save-script": o.SaveScript}
	return opts, cmp.Or(o.checkTogether(opts.Plan), opts.CheckOutputs(opts.Args, outputs), configureErr)
}

// captureOptions applies the flags that need no parsing, and their defaults.
func (o *options) captureOptions(env *cli.Env) capture.Options {
	opts := capture.Options{
		Spec: child.Spec{
			Args:        cli.Program(o.Program),
			Dir:         o.Cwd,
			Env:         o.Env,
			Size:        screen.Size{Rows: o.Rows, Cols: o.Cols},
			Piped:       o.Pipe,
			DevTTY:      o.DevTTY,
			KeepDaemons: o.KeepDaemons,
		},
		OptionalSteps: o.OptionalSteps,
		Update:        o.Update,
		SaveScript:    o.SaveScript,
		Warmup:        o.Warmup,
		StepDelay:     o.StepDelay,
		TypeDelay:     o.TypeDelay,
		Timeout:       defaultTimeout,
		WorkTimeout:   defaultWorkTimeout,
		Grace:         o.Grace,
		Idle:          o.Idle,
		Output:        env.Stdout,
		Snapshots:     o.Snapshots,
		Interval:      o.Interval,
		Scrollback:    o.Scrollback,
		Records:       drive.Paths{Recording: o.Record, Trace: o.Trace},
		Messages:      drive.Messages{Notice: env.Warn, Warn: env.Warn},
	}
	if opts.SharesStdin() { // by default, only the program's own end ends a pipe
		opts.Timeout, opts.WorkTimeout = 0, 0
		if o.Idle == nil {
			opts.Idle = new(time.Duration(0))
		}
	}
	if o.Timeout != nil {
		opts.Timeout, opts.WorkTimeout = *o.Timeout, 0
	}
	callers := []*os.File{os.Stdout, os.Stderr}
	switch {
	case o.DevTTY:
		opts.Output = nil
		// A program such as sudo relays to /dev/tty what its command prints to a terminal.
		if at := slices.IndexFunc(callers, cli.IsTerminal); at >= 0 {
			opts.Console = console.New(callers[at])
		}
	case cli.IsTerminal(os.Stdout):
		opts.Console = console.New(env.Stdout)
		opts.Output = opts.Console
	}
	if o.Quiet {
		opts.Notice = nil
	}
	return opts
}

// checkTogether refuses flags that contradict each other.
func (o *options) checkTogether(plan action.Plan) error {
	if o.Tee != "" && (cli.IsSameFile(o.Tee, o.Record) || cli.IsSameFile(o.Tee, o.Trace)) {
		return errors.New("--tee names the same file as --record or --trace")
	}
	if o.DevTTY && (o.Pipe || o.Snapshots || plan.Interact || plan.ReadsStdin) {
		return errors.New("--dev-tty leaves stdin and stdout to the program, so it cannot be used with " +
			"--pipe, --snapshots, --interact or a step that reads stdin")
	}
	steps := plan.All()
	if typing := slices.IndexFunc(steps, action.Action.IsInput); typing >= 0 && o.Pipe {
		return fmt.Errorf("%v cannot be used with --pipe, because the program reads stdin, and not the terminal; "+
			"use --dev-tty to answer a password question", steps[typing])
	}
	if o.SaveScript != "" && !plan.Interact {
		return errors.New("--save-script records what you type, so it needs --interact")
	}
	if !plan.Interact {
		return nil
	}
	needsStdio := o.Pipe || o.Snapshots || plan.ReadsStdin
	setsEnd := o.Idle != nil || plan.Until != nil
	if needsStdio || setsEnd {
		return errors.New("--interact cannot be used with --pipe, --snapshots, --idle, --until or a step that reads stdin")
	}
	if !cli.IsTerminal(os.Stdin) || !cli.IsTerminal(os.Stdout) {
		return errors.New("--interact needs a terminal as stdin and stdout; a script can use ptyctl")
	}
	return nil
}
