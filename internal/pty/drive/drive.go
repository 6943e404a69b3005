// Package drive starts a program with its rules, runs steps, and explains why a run failed. ptycap,
// ptyrepl, the host of a session and claude-pipe are all built on it.
//
// A run has these parts, in this order. claude-pipe writes no records, and so leaves out the first and the last.
//
//  1. [OpenRecords] creates the recording and the trace.
//  2. [Start] runs the program. From then on a goroutine carries out the rules (rules.go).
//  3. The caller gives steps to a [Sequence], and waits for whatever ends its run.
//  4. [Driver.End] stops the rules and the program, drains the output, and explains a failure (explain.go).
//  5. [Records.Close] completes the files and masks the error, and [Exit] turns that into an exit status.
package drive

import (
	"context"
	"io"
	"time"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/state"
)

// Options describe a program, and the rules for it.
type Options struct {
	// Start fills in Triggers, Input.Secrets and Input.Trace.
	session.Options
	// Steps are the steps that the caller will run. Their secrets are masked from the start.
	Steps []action.Action
	Rules []action.Rule
	// RuleStyle applies to the rules' steps.
	RuleStyle Style
	Records   *Records
	// MaskedOutput, if set, also receives the output, with the secrets masked.
	MaskedOutput io.Writer
}

// A Style holds the options for running a series of steps. The zero value is the default.
type Style struct {
	// These are as in action.Runner.
	Masks      golden.Masks
	Update     bool
	TypeDelay  time.Duration
	SkipPauses bool
	// Stuck, if set, decides when a wait fails because the program needs input, as state.Snapshot.Stuck does.
	Stuck func(state.Snapshot) error
	// Notice, if set, also receives each notice about a step, with the step's name. The caller must mask the message.
	Notice func(step, message string)
}

// A Driver is a session with its rules. The caller must call End.
type Driver struct {
	Session *session.Session
	// Terminal and Keyboard are those of the session.
	Terminal *live.Terminal
	Keyboard *input.Keyboard

	records      *Records
	rules        *rules
	keepsDaemons bool // see child.Spec
	// atEnd is the program's state when End was called after a failure, or nil.
	atEnd *state.Condition
}

// Start runs the program. The rules see all of its output, and apply until ctx ends.
func Start(ctx context.Context, opts Options) (*Driver, error) {
	records := opts.Records
	if records == nil {
		records = new(Records)
	}
	if err := records.AddSecrets(opts.Steps); err != nil {
		return nil, err
	}
	for _, rule := range opts.Rules {
		trigger, err := rule.Trigger()
		if err != nil {
			return nil, err
		}
		opts.Triggers = append(opts.Triggers, trigger)
		if err := records.AddSecrets(rule.Steps); err != nil {
			return nil, err
		}
	}
	opts.Input.Secrets = &records.secrets
	opts.Input.Trace = records.trace
	if opts.MaskedOutput != nil {
		records.echo = records.MaskedWriter(opts.MaskedOutput)
		opts.Output = AllOf(opts.Output, records.echo)
	}
	if records.recorder != nil {
		opts.Output = AllOf(opts.Output, records.recorder)
	}
	program, err := session.Start(opts.Options)
	if err != nil {
		return nil, err
	}
	d := &Driver{Session: program, Terminal: program.Terminal, Keyboard: program.Keyboard, records: records, keepsDaemons: opts.KeepDaemons}
	d.rules = startRules(ctx, d, opts.Rules, opts.RuleStyle)
	return d, nil
}

// AllOf returns a writer that writes to every non-nil writer, even if one fails, so that all get the same data. With none, it returns nil.
func AllOf(writers ...io.Writer) io.Writer {
	var all fanOut
	for _, w := range writers {
		if w != nil {
			all = append(all, w)
		}
	}
	if all == nil {
		return nil
	}
	return all
}

type fanOut []io.Writer

func (f fanOut) Write(data []byte) (n int, first error) {
	for _, w := range f {
		if _, err := w.Write(data); first == nil {
			first = err
		}
	}
	return len(data), first
}
