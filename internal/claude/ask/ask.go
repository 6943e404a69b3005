// Package ask puts one prompt to the interactive Claude Code, and returns its answer.
//
// It asks the program before it guesses. The end of the turn comes from the
// status that Claude Code reports, and the text from its transcript. The screen
// stands in for either where there is none, and says what a dialog asks. No dialog is ever accepted.
package ask

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// Scrollback is how many lines of an answer the screen can give.
const Scrollback = 100000

// panelRows is the height of the screen for a command, whose panel has only as many rows as fit.
const panelRows = 200

// environment is what Claude Code gets on top of the caller's variables. The commands that it
// runs inherit them, so none may have a meaning to another program. CLAUDE_CODE_DISABLE_TERMINAL_TITLE
// would save a request, but it also turns the status off.
var environment = []string{
	"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1", // or the start of a long answer is never drawn
}

// Options describe a run.
type Options struct {
	// Prompt may be "", to await a turn, or else to end as soon as the opening screen is drawn.
	Prompt string
	// IsCommand means that the prompt is a slash command.
	IsCommand bool
	// Args are Claude Code's own.
	Args    []string
	Dir     string
	Cols    int
	Timeout time.Duration // or 0 for none
	// Source, if set, is the only place that the text may come from.
	Source claude.Source
	// Printed puts in the report's Text what claude -p prints: also the answer before each background task that woke Claude.
	Printed bool
	// Interim puts in the report's Text what Claude said before its tool calls, too.
	Interim bool

	// Keep, if set, names a session of ptyctl's to ask in, and to leave open.
	Keep string
	// Await sends nothing to that session, and waits for the turn that is under way.
	Await bool

	// Notice receives what is worth knowing about the prompt.
	Notice func(message string)
	// Raw, if set, receives the terminal output.
	Raw io.Writer
	// Watch, if set, is called while the turn goes on. An error ends the run.
	Watch func(Glimpse) error
}

// A Glimpse is a turn that is under way.
type Glimpse struct {
	// Shown is what the screen says. Its Text has the lines that will not be drawn again in another way.
	Shown claude.Report
	// Styled means that the screen's styles show where Markdown has changed the text.
	Styled bool
	// Turn is nil until the transcript has it.
	Turn *transcript.Turn
}

// A Result is how a run ended.
type Result struct {
	claude.Report
	// Turn is the run's turn in the transcript, or nil.
	Turn *transcript.Turn
	// Notice says why the text is the screen's, if that was not asked for.
	Notice string
	// Screen has the last lines of a screen that could not be placed.
	Screen []string
}

// An ExitError means that Claude Code ended by itself, before it had answered.
type ExitError struct{ Status int }

func (e *ExitError) Error() string {
	return fmt.Sprintf("no answer: Claude Code ended with status %d", e.Status)
}

// A RefusedError means that the session cannot be used as it was asked to be.
type RefusedError struct{ error }

type run struct {
	Options
	conversation
	terminal terminal
	declined bool // the offer of auto mode
	unsent   bool // the prompt has yet to be typed
	view     view
	records  records
}

// Run returns a result even with an error, if Claude Code was reached. Unless it is kept, its whole tree has ended by then.
func Run(ctx context.Context, opts Options) (result *Result, err error) {
	r := &run{Options: opts}
	limited, cancel := context.WithCancel(ctx)
	if opts.Timeout > 0 {
		timeout := fmt.Errorf("%w after %v; allow more time with --timeout", capture.ErrTimeout, opts.Timeout)
		limited, cancel = context.WithTimeoutCause(ctx, opts.Timeout, timeout)
	}
	defer cancel()
	if opts.Keep != "" {
		return r.runKept(limited)
	}
	program, err := r.start()
	if err != nil {
		return nil, err
	}
	r.terminal = own{program}
	end, err := r.awaitEnd(limited)
	patience := maxLeaving
	if err != nil {
		patience = child.DefaultGrace
	}
	stopErr := program.Dismiss(ctx, patience, child.DefaultGrace)
	<-program.Drained()
	return r.conclude(end, err), cmp.Or(err, stopErr, program.OutputErr())
}

func (r *run) start() (*session.Session, error) {
	spec, err := r.prepare()
	if err != nil {
		return nil, err
	}
	switch {
	case r.Prompt == "":
	case fitsArgument(r.Prompt):
		spec.Args = withPrompt(spec.Args, r.Prompt)
	default:
		if spec.Stdin, err = promptFile(r.Prompt); err != nil {
			return nil, err
		}
		defer spec.Stdin.Close()
	}
	return session.Start(session.Options{Spec: spec, Scrollback: Scrollback, Output: r.Raw, Unwatched: true})
}

// prepare returns how to start Claude Code, but for the prompt.
func (r *run) prepare() (spec child.Spec, err error) {
	if r.conversation, err = readArgs(r.Args); err != nil {
		return spec, err
	}
	spec = child.Spec{Args: []string{"claude"}, Dir: r.Dir, Env: environment, Size: screen.Size{Rows: screen.DefaultRows, Cols: r.Cols}}
	if r.Prompt != "" {
		spec.Args = append(spec.Args, "--verbose") // or calls of tools are folded away
	}
	if r.usesTranscript() && r.id == "" && !r.resumed {
		r.id = transcript.NewID()
		spec.Args = append(spec.Args, "--session-id", r.id)
	}
	spec.Args = append(spec.Args, r.Args...)
	if r.IsCommand {
		spec.Size.Rows = panelRows
	}
	r.follow()
	return spec, spec.Check()
}

func (r *run) usesTranscript() bool {
	return r.Source != claude.FromScreen && (r.Prompt != "" || r.Await)
}

// follow starts to follow the screen and the transcript. It comes before the prompt is sent.
func (r *run) follow() {
	if r.usesTranscript() {
		r.records = newRecords(r.conversation, r.Dir, r.Prompt)
	}
	r.view.follower = claude.Follower{Options: claude.Options{Interim: r.Interim}, Turns: 1, Resumed: r.resumed, LastOnly: true}
	r.view.takesLast = r.Await
}
