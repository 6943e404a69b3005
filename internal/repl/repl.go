// Package repl turns a program with a prompt into a filter: it sends commands, and writes the output of each.
//
// It implements ptyrepl. Start at Run, which takes each command through command.go: type it (typing.go),
// wait for the next prompt (prompt.go), and ask for its exit status (status.go).
//
// Meanwhile stream.go splits the program's bytes. A command's output lies between the end of the echo
// (package echo) and the start of the prompt (marks.go), and is rendered on a scratch terminal (scratch.go).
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

// environment is applied before the caller's --env. It turns off features that would interfere with commands or their output.
var environment = slices.Concat(capture.NoPagers, []string{
	"PROMPT_EOL_MARK=", // zsh draws it after output that lacks its last newline
	// Commands may hold secrets, and are kept out of the user's history files.
	"HISTFILE=", "fish_history=", "NODE_REPL_HISTORY=", "GDBHISTFILE=", "PYTHON_HISTORY=/dev/null",
	"SQLITE_HISTORY=/dev/null", "PSQL_HISTORY=/dev/null", "MYSQL_HISTFILE=/dev/null", "REDISCLI_HISTFILE=/dev/null",
	"histchars=", // disables history expansion in bash, as in a script
})

// Options describe a run.
type Options struct {
	child.Spec
	// Steps run before the first prompt.
	Steps []action.Action
	Rules []action.Rule
	Masks golden.Masks // for those steps
	// Prompt matches the prompt. If it is nil, the prompt is learned from the program.
	Prompt *regexp.Regexp
	// Timeout applies separately to the steps, the first prompt, each command and the exit. 0 means no limit.
	Timeout time.Duration
	// TypeDelay, if set, is a pause after each character.
	TypeDelay time.Duration
	// Status, if set, is a command that prints the previous command's exit status.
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

// A run is the state of one call of Run, or of a Session.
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
	lacksEcho bool           // the last line was not echoed
	// isRunning means that commands are being sent, so that no rule may type at the prompt. The screen's lock guards it.
	isRunning bool
	// answersNothing means that a command's later lines are sent only at prompts, never as input to its earlier lines.
	answersNothing bool
	showNotice     func(message string)
	keepsIndent    string // the shape of a continuation prompt at which Ctrl+U erases nothing
}

// Run returns 0 after the last command, or the program's exit status if that command made the program exit.
// On an error, the output so far has been written.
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
	if _, isInStep := errors.AsType[*drive.StepError](cause); !isInStep {
		drive.AddAdvice(err, r.prompts.advice(cause, "to answer a question, add a rule such as --on TEXT --do 'line yes'"))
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
	if strings.HasSuffix(spec.Args[0], "gdb") { // only this variable turns off gdb's built-in pager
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

// finishOutput writes the output of a command that has not returned to the prompt. It omits a final prompt, even if unknown.
func (r *run) finishOutput(cause error, isListening bool) error {
	_, atQuestion := errors.AsType[*state.NeedsInput](cause)
	atUnknownPrompt := atQuestion || errors.Is(cause, drive.ErrTimeout) && isListening
	at := state.Snapshot{Cursor: live.Get(r.terminal, live.Screen.Cursor)}
	prompt, atPrompt := r.prompts.textAt(at)
	r.stream.stop(shownPrompt{text: prompt, isMissing: prompt == "" || !atPrompt && !atUnknownPrompt})
	return r.output.finish(ending{isUnfinished: cause != nil})
}

// runCommands runs the steps, waits for the first prompt, and then runs each command. If the program exits,
// runCommands still waits for the next command, because the exit is a failure only if a command remains.
func (r *run) runCommands(ctx context.Context, commands <-chan string) (status int, err error) {
	err = r.withTimeout(ctx, func(ctx context.Context) error { return r.driver.Sequence(r.style()).Take(ctx, r.Steps) })
	if err != nil {
		return 0, err
	}
	r.pending = "a prompt"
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
		_ = r.leave(ctx) // the command's failure takes precedence
		return 0, failure.exit()
	}
	return 0, err
}

func (r *run) awaitFirstPrompt(ctx context.Context) (err error) {
	r.atPrompt, err = wait.Prompt(ctx, r.terminal, func(at state.Snapshot) string {
		return r.stream.pollPrompt(func(now progress) (shownPrompt, bool) { return r.prompts.findFirst(at, now) })
	})
	return err
}
