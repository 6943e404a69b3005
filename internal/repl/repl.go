// Package repl makes a filter of a program with a prompt: commands go in, and each one's output comes out.
//
// It is ptyrepl's work. Start at Run, which takes each command through command.go: type it
// (typing.go), wait for the next prompt (prompt.go), and ask for its status (status.go).
//
// Meanwhile stream.go cuts the program's bytes. The output is what comes between the end of the echo
// (package echo) and the start of the prompt (marks.go), drawn on a terminal of its own (scratch.go).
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
	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/pty/wait"
)

// environment comes before the caller's --env. Each variable keeps something that is not output out of the way.
var environment = slices.Concat(capture.NoPagers, []string{
	"PROMPT_EOL_MARK=", // zsh draws it after output that lacks its last newline
	// Commands may hold secrets, and are kept out of the user's history files.
	"HISTFILE=", "fish_history=", "NODE_REPL_HISTORY=", "GDBHISTFILE=", "PYTHON_HISTORY=/dev/null",
	"SQLITE_HISTORY=/dev/null", "PSQL_HISTORY=/dev/null", "MYSQL_HISTFILE=/dev/null", "REDISCLI_HISTFILE=/dev/null",
	"histchars=", // bash then takes ! as a script does
})

// Options describe a run.
type Options struct {
	child.Spec
	// Steps are taken before the first prompt.
	Steps []action.Action
	Rules []action.Rule
	Masks golden.Masks // for those steps
	// Prompt is nil to learn it from the program.
	Prompt *regexp.Regexp
	// Timeout is for each command, for the steps, for the first prompt and for the end; 0 is none.
	Timeout time.Duration
	// TypeDelay, if set, is a pause after each character.
	TypeDelay time.Duration
	// Status, if set, is a command that prints the exit status of the one before.
	Status string
	// KeepGoing means that a status other than 0 does not end the run.
	KeepGoing bool
	// Paths name a recording, and a trace in which each command is a step.
	Paths drive.Paths

	// Input has the commands, one a line. Messages call it stdin.
	Input  io.Reader
	Output io.Writer
	// JSON writes a line of JSON for each command, with its input and its output.
	JSON bool
	// Records means that commands end with NUL, and unless JSON is set, so do their outputs.
	Records bool
	drive.Messages
}

// A run is one call of Run.
type run struct {
	Options
	driver   *drive.Driver
	records  *drive.Records
	terminal *live.Terminal // the driver's
	prompts  *prompts
	stream   *stream
	output   *output
	pending  string // what the run is waiting for, for a message

	atPrompt  state.Snapshot // at the last prompt
	lacksEcho bool           // nothing has come back for the last line
	// isRunning means that commands are being sent, so that no rule may type at the prompt. The screen's lock guards it.
	isRunning bool
	// answersNothing means that a command's later lines go only to prompts, and never to what its earlier lines read.
	answersNothing bool
	showNotice     func(message string)
	keepsIndent    string // the shape of a continuation prompt at which Ctrl+U erases nothing
}

// Run returns 0 after the last command, or the program's status if that command
// has ended it. Otherwise it fails, and has written the output so far.
func Run(ctx context.Context, opts Options) (status int, err error) {
	records, err := drive.OpenRecords(opts.Paths, opts.Size, opts.Messages)
	if err != nil {
		return 0, err
	}
	r := &run{Options: opts, records: records, output: &output{out: opts.Output, json: opts.JSON, records: opts.Records}}
	r.prompts = newPrompts(opts.Prompt, records.Notice)
	r.showNotice = records.Notice
	r.stream = newStream(r.output, opts.Size, r.noteStray)
	status, err = r.run(ctx)
	return status, records.Close(status, trace.Why{}, err)
}

func (r *run) run(ctx context.Context) (status int, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	commands := startReading(r.Input, r.Records, fail)
	r.driver, err = drive.Start(ctx, drive.Options{Options: r.sessionOptions(), Steps: r.Steps, Rules: r.Rules, RuleStyle: r.style(), Records: r.records})
	if err != nil {
		return 0, err
	}
	r.terminal = r.driver.Terminal
	ctx, cancel := r.driver.UntilRuleFails(ctx)
	defer cancel()

	status, cause := r.runCommands(ctx, commands)
	isListening := r.terminal.Listening()
	if cause != nil {
		fail(cause) // which limits the wait for the reader of the output
	}
	flush := func() error { return r.finishOutput(cmp.Or(r.driver.RuleFailure(), cause), isListening) }
	err = r.driver.End(ctx, cause, drive.Ending{Flush: flush, WarnsOfDaemons: true, Pending: r.pending, Timeout: r.Timeout})
	if _, atQuestion := errors.AsType[*state.NeedsInput](cause); atQuestion {
		drive.AddAdvice(err, "to answer a question, add a rule such as --on TEXT --do 'line yes'")
	}
	return status, err
}

func (r *run) notice(message string) { r.showNotice(message) }

func (r *run) noteStray(line string) {
	r.records.Notice("printed between commands: " + r.records.QuoteAll(line))
}

func (r *run) style() drive.Style {
	return drive.Style{Masks: r.Masks, TypeDelay: r.TypeDelay, Stuck: state.Snapshot.Stuck}
}

func (r *run) sessionOptions() session.Options {
	spec := r.Spec
	spec.Env = slices.Concat(environment, spec.Env)
	if strings.HasSuffix(spec.Args[0], "gdb") { // it has a pager of its own, which only this turns off
		spec.Env = slices.Insert(spec.Env, 0, "INSIDE_EMACS=1")
	}
	opts := session.Options{Spec: spec}
	r.configure(&opts)
	return opts
}

// configure connects a session's output and its rules to the run.
func (r *run) configure(opts *session.Options) {
	opts.Output = r.stream
	opts.Input.BeforeSecret = r.stream.dropQuestion
	opts.Input.ChecksAnswers = func() bool { return r.isRunning }
	opts.Input.RefusesAnswer = func(at state.Snapshot, isSecret bool) bool { return r.prompts.refusesAnswer(at, isSecret) }
}

// finishOutput writes the output of a command that has not reached its prompt. It leaves out a prompt, even an unknown one.
func (r *run) finishOutput(cause error, isListening bool) error {
	_, atQuestion := errors.AsType[*state.NeedsInput](cause)
	atUnknownPrompt := atQuestion || errors.Is(cause, drive.ErrTimeout) && isListening
	at := state.Snapshot{Cursor: live.Get(r.terminal, live.Screen.Cursor)}
	prompt, atPrompt := r.prompts.textAt(at)
	r.stream.stop(shownPrompt{text: prompt, isMissing: prompt == "" || !atPrompt && !atUnknownPrompt})
	return r.output.finish(ending{isUnfinished: cause != nil})
}

// runCommands takes the steps, waits for the first prompt, and then runs each command. When
// the program ends it still waits for the next one, since that is a failure only if there is one.
func (r *run) runCommands(ctx context.Context, commands <-chan string) (status int, err error) {
	err = r.withTimeout(ctx, func(ctx context.Context) error { return r.driver.Sequence(r.style()).Take(ctx, r.Steps) })
	if err != nil {
		return 0, err
	}
	r.pending = "a prompt; " + r.prompts.advice()
	err = r.withTimeout(ctx, r.awaitFirstPrompt)
	r.terminal.With(func(live.Screen) { r.isRunning = true })
	for number := 1; err == nil || errors.Is(err, live.ErrEnded); number++ {
		var command string
		var more bool
		select {
		case command, more = <-commands:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
		status, ended := r.terminal.ExitStatus()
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
	if failure, ok := errors.AsType[*commandFailure](err); ok {
		_ = r.leave(ctx) // the command's failure comes first
		return 0, failure.exit()
	}
	return 0, err
}

func (r *run) awaitFirstPrompt(ctx context.Context) (err error) {
	r.atPrompt, err = wait.Prompt(ctx, r.terminal, func(at state.Snapshot) string {
		return r.stream.look(func(now progress) (shownPrompt, bool) { return r.prompts.findFirst(at, now) })
	})
	return err
}
