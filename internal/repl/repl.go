// Package repl makes a filter of a program with a prompt: commands go in, and each one's output comes out.
//
// It is ptyrepl's work. Start at Run, which takes each command through
// command.go: type it (typing.go), wait for the next prompt (prompt.go), and
// write the lines between the command's echo and that prompt (output.go).
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/vt/keys"
)

// environment comes before the caller's --env. Each variable keeps something that is not output out of the way.
var environment = slices.Concat(capture.NoPagers, []string{
	"PROMPT_EOL_MARK=", // zsh draws it after output that lacks its last newline
})

// Options describe a run.
type Options struct {
	child.Spec
	Rules []action.Rule
	// Prompt is nil to take the first that the program shows.
	Prompt *regexp.Regexp
	// Timeout is for each command, and for the first prompt; 0 is none.
	Timeout time.Duration
	// Trace names a file for a trace, in which each command is a step.
	Trace string

	// Input has the commands, one a line. Messages call it stdin.
	Input  io.Reader
	Output io.Writer
	// JSON writes a line of JSON for each command, with its input and its output.
	JSON bool
	// Records means that commands end with NUL, and unless JSON is set, so do their outputs.
	Records bool
	Notice  func(message string)
}

// A run is one call of Run.
type run struct {
	Options
	driver  *drive.Driver
	records *drive.Records
	session *session.Session // the driver's
	prompt  prompt
	output  *output
	pending string // what the run is waiting for, for a message
}

// Run returns 0 after the last command, or the program's status if that command
// has ended it. Otherwise it fails, and has written the output so far.
func Run(ctx context.Context, opts Options) (status int, err error) {
	records, err := drive.OpenRecords(drive.Paths{Trace: opts.Trace}, opts.Size)
	if err != nil {
		return 0, err
	}
	r := &run{
		Options: opts,
		records: records,
		prompt:  prompt{re: opts.Prompt},
		output:  newOutput(opts),
	}
	status, err = r.run(ctx)
	return status, records.End(status, trace.Why{}, err)
}

func (r *run) run(ctx context.Context) (status int, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	commands := startReading(r.Input, r.Records, fail)
	style := drive.Style{Notice: func(step, message string) { r.Notice(step + ": " + message) }}
	r.driver, err = drive.Start(ctx, drive.Options{Options: r.sessionOptions(), Rules: r.Rules, RuleStyle: style, Records: r.records})
	if err != nil {
		return 0, err
	}
	r.session = r.driver.Session
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()

	status, err = r.runCommands(ctx, commands)
	atUnknownPrompt := errors.Is(err, drive.ErrTimeout) && r.session.Listening()
	err = r.driver.Finish(err)
	stopErr := r.session.Stop(child.DefaultGrace)
	if writeErr := r.finishOutput(err, atUnknownPrompt); writeErr != nil {
		return 0, writeErr
	}
	return status, cmp.Or(r.driver.Explain(err, r.pending, r.Timeout), stopErr)
}

func (r *run) sessionOptions() session.Options {
	spec := r.Spec
	spec.Env = slices.Concat(environment, spec.Env)
	if strings.HasSuffix(spec.Args[0], "gdb") { // it has a pager of its own, which only this turns off
		spec.Env = slices.Insert(spec.Env, 0, "INSIDE_EMACS=1")
	}
	return session.Options{
		Spec:     spec,
		Output:   r.output,
		Finished: r.output.addLine,
		Verbatim: true,
	}
}

// finishOutput writes what there is of a command that has not reached its prompt,
// given the error that ended the run. A prompt is left out, even an unknown one.
func (r *run) finishOutput(cause error, atUnknownPrompt bool) error {
	written := make(chan error, 1)
	go func() { // ends with the process, if the reader never reads again
		<-r.session.Drained()
		var end *session.Cursor
		at := r.session.Cursor()
		start, atKnownPrompt := r.prompt.find(at.Before)
		atPrompt := atKnownPrompt || atUnknownPrompt
		if atPrompt && at.Before != "" {
			end = new(r.endOfOutput(at, start))
		}
		written <- cmp.Or(r.session.OutputErr(), r.output.finish(r.session, end, cause == nil))
	}()
	var limit <-chan time.Time
	if cause != nil {
		limit = time.After(capture.LastWrite)
	}
	select {
	case err := <-written:
		return err
	case <-limit:
		return nil
	}
}

// runCommands waits for the first prompt, and then runs each command. When the
// program ends it still waits for the next one, since that is a failure only if there is one.
func (r *run) runCommands(ctx context.Context, commands <-chan string) (status int, err error) {
	r.pending = "a prompt; if the screen shows one, give it with --prompt"
	err = r.withTimeout(ctx, r.awaitFirstPrompt)
	for number := 1; err == nil || errors.Is(err, session.ErrEnded); number++ {
		var command string
		var more bool
		select {
		case command, more = <-commands:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
		status, ended := r.session.ExitStatus()
		switch {
		case ended && more:
			return 0, drive.Failure(fmt.Errorf("the program ended with status %d, before command %d (%s) could be sent",
				status, number, r.records.Quote(command)))
		case ended || err != nil:
			return status, nil
		case !more:
			if err := r.checkLastPrompt(); err != nil {
				return 0, err
			}
			return 0, r.leave(ctx)
		}
		err = r.runCommand(ctx, number, command)
	}
	return 0, err
}

func (r *run) awaitFirstPrompt(ctx context.Context) error {
	at, err := r.session.AwaitPrompt(ctx, func(c session.Cursor) bool { return r.prompt.isFirst(c.Before) })
	r.prompt.learn(at.Before)
	r.prompt.linesAbove, _ = r.output.raw.promptAbove()
	return err
}

// anyPrompt is for a wait that ends wherever the program waits for input.
func anyPrompt(session.Cursor) bool { return true }

// checkLastPrompt fails if the input has ended in the middle of a command:
//
//	sh> if true; then
//	> █
func (r *run) checkLastPrompt() error {
	p := &r.prompt
	if !p.hasChanged() {
		return nil
	}
	if continuation.MatchString(p.last) {
		return drive.Failure(fmt.Errorf("stdin ended at the continuation prompt %q, so the last command has not run; "+
			"complete it, as with a blank line or a semicolon", p.last))
	}
	notice := fmt.Sprintf("stdin ended at the prompt %q, not %q; if that asks for more, the last command has not run",
		p.last, p.first)
	r.records.Notices(r.Notice)(notice)
	return nil
}

// leave ends the program as a person would, so that it can save its work.
func (r *run) leave(ctx context.Context) error {
	leaving, cancel := context.WithTimeout(ctx, maxLeaving)
	defer cancel()
	ctrlD, _ := keys.Parse("Ctrl+D")
	if r.session.Send(leaving, session.Sending{SkipPauses: true}, session.Key(ctrlD)) == nil {
		r.session.AwaitReaction(leaving)
		_, _ = r.session.AwaitPrompt(leaving, anyPrompt) // a program that prompts again is hung up on
	}
	return context.Cause(ctx)
}
