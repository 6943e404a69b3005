// Package drive starts a program with its rules, takes steps, and says why a run has failed.
// ptycap, ptyrepl, the host of a session and claude-pipe are all built on it.
//
// Open the [Records], [Start] a [Driver], and give steps to a [Sequence]. Meanwhile a goroutine carries out
// the rules (rules.go), by the same loop. At the end, [Driver.Finish] stops them, [Driver.Explain]
// turns the error into a message with the screen, and [Exit] turns that into an exit status.
package drive

import (
	"context"
	"io"
	"regexp"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/state"
)

// Options describe a program, and the rules for it.
type Options struct {
	// Start fills in the session's Triggers, Secrets and Trace.
	session.Options
	Rules []action.Rule
	// RuleStyle is how the rules' steps are taken.
	RuleStyle Style
	Records   *Records
}

// A Style is how a series of steps is taken. The zero value is the usual way.
type Style struct {
	// These are as in action.Runner.
	Ignore     []*regexp.Regexp
	Update     bool
	TypeDelay  time.Duration
	SkipPauses bool
	// Notice, if set, is told what is worth knowing about a step, which is given as its text.
	Notice func(step, message string)
}

// A Driver is a session with its rules. The caller must call Finish, and then one of the session's ways to stop.
type Driver struct {
	Session *session.Session
	// Terminal and Keyboard are those of the session.
	Terminal *live.Terminal
	Keyboard *input.Keyboard

	records *Records
	rules   *rules
	// condition is how the program stood at Finish.
	condition state.Condition
}

// Start runs the program. The rules see all of its output, and apply until ctx ends.
func Start(ctx context.Context, opts Options) (*Driver, error) {
	records := opts.Records
	if records == nil {
		records = new(Records)
	}
	for _, rule := range opts.Rules {
		trigger, err := rule.Trigger()
		if err != nil {
			return nil, err
		}
		opts.Triggers = append(opts.Triggers, trigger)
		records.AddSecrets(rule.Steps)
	}
	opts.Input.Secrets = &records.secrets
	opts.Input.Trace = records.trace
	if records.recorder != nil {
		opts.Output = AllOf(opts.Output, records.recorder)
	}
	program, err := session.Start(opts.Options)
	if err != nil {
		return nil, err
	}
	d := &Driver{Session: program, Terminal: program.Terminal, Keyboard: program.Keyboard, records: records}
	d.rules = startRules(ctx, d, opts.Rules, opts.RuleStyle)
	return d, nil
}

// Finish ends the capture and the rules, and leaves the program as it is. It returns
// the failure of a rule, if any, and else err, which is what has ended the run.
func (d *Driver) Finish(err error) error {
	d.Terminal.Cut()
	d.rules.finish()
	if err != nil || d.RuleFailure() != nil {
		d.condition = d.Terminal.Condition()
	}
	if failure := d.RuleFailure(); failure != nil {
		return failure
	}
	return err
}

// AllOf returns a writer to each of those that are not nil. It writes to all even if one fails, so that none loses what another has.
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
