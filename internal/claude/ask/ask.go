// Package ask puts one prompt to the interactive Claude Code, and returns its answer.
//
// The end of the turn comes from the status that Claude Code reports (OSC 7501), and the
// text from its transcript. The screen stands in for either where there is none, and says
// what a dialog asks. No dialog is accepted but by a [Reply] that names its call or its option.
//
// Start at [Run], which has three steps:
//
//   - Send the prompt: to a new Claude Code as its argument or stdin, or by typing
//     into one that ptyctl keeps open (keep.go, typing.go). Or reply to its dialog (reply.go).
//   - Follow the status, the screen (view.go) and the transcript (candidates.go),
//     until the rules in end.go say that the wait is over. The delays are in timing.go.
//   - Make the [Result] (conclude.go).
//
// [Interrupt] and [End] steer a session that is kept.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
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
	// Claude is the executable, or "" for the usual one.
	Claude string
	// Args are Claude Code's own.
	Args    []string
	Dir     string
	Cols    int
	Timeout time.Duration // or 0 for none
	// Source, if set, is the only place that the text may come from.
	Source claude.Source
	// GrantsAsPrint grants only what claude -p would. Anything else is denied, or in a kept session asked for.
	GrantsAsPrint bool
	// Printed puts in the report's Text what claude -p prints: also the answer before each background task that woke Claude.
	Printed bool
	// Interim puts in the report's Text what Claude said before its tool calls, too.
	Interim bool

	// Keep, if set, names a session of ptyctl's to ask in, and to leave open.
	Keep string
	// Await sends nothing to that session, and waits for the turn that is under way.
	Await bool
	// Reply, if it is given, goes to that session's dialog first. It needs Await.
	Reply Reply
	// LeaveBackground waits for no command in the background, before the prompt or after the answer.
	LeaveBackground bool

	// Notice receives what is worth knowing about the prompt.
	Notice func(message string)
	// Raw, if set, receives the terminal output.
	Raw io.Writer
	// Watch, if set, is called while the turn goes on. An error ends the run.
	Watch func(Update) error
}

// An Update is how a turn stands while it is under way.
type Update struct {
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
	// Screen has the last lines of the screen, after a failure that they may help to explain.
	Screen []string
}

// A run is the state of one call of Run.
type run struct {
	Options
	cmdline.Conversation
	permissions cmdline.Permissions
	terminal    terminal
	view        view
	candidates  candidates

	// Only a kept session has a program, and so a process.
	program keptProgram
	process transcript.Process

	pending *transcript.Call // that the open dialog is about, or nil
	replied replied
	refusal error // why the reply has not been sent

	mustType      bool // the prompt was not given to Claude Code at its start
	declinedOffer bool
}

// Run returns a result even with an error, if Claude Code was reached. Unless it is kept, its whole tree has ended by then.
func Run(ctx context.Context, opts Options) (*Result, error) {
	limited, cancel := withTimeout(ctx, opts.Timeout)
	defer cancel()
	r := &run{Options: opts}
	if opts.Keep != "" {
		return r.runKept(limited)
	}
	if !opts.GrantsAsPrint {
		return r.runAlone(ctx, limited, opts.Args)
	}
	var err error
	r.permissions, err = cmdline.Denying(opts.Args, opts.Dir)
	if err != nil {
		return nil, err
	}
	defer r.permissions.Remove()
	result, err := r.runAlone(ctx, limited, r.permissions.Args)
	if _, hasExited := errors.AsType[*ExitError](err); hasExited && cmdline.LacksDenying(r.view.text) {
		r = &run{Options: opts}
		return r.runAlone(ctx, limited, opts.Args)
	}
	return result, err
}

// runAlone asks a Claude Code of the run's own. limited is ctx with the timeout, which its leaving does not count for.
func (r *run) runAlone(ctx, limited context.Context, args []string) (*Result, error) {
	program, err := r.start(ctx, args)
	if err != nil {
		return nil, err
	}
	r.terminal = ownSession{program}
	end, err := r.awaitEnd(limited)
	timeToLeave := maxLeaving
	if err != nil {
		timeToLeave = child.DefaultGrace
	}
	err = program.Finish(err)
	stopErr := program.Dismiss(ctx, timeToLeave, child.DefaultGrace)
	<-program.Drained()
	return r.conclude(end, err), cmp.Or(err, stopErr, program.OutputErr())
}

// withTimeout applies Options.Timeout.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	cause := fmt.Errorf("%w after %v; allow more time with --timeout", drive.ErrTimeout, timeout)
	return context.WithTimeoutCause(ctx, timeout, cause)
}

// start starts a Claude Code of this run's own, with the prompt as its argument or else its stdin.
func (r *run) start(ctx context.Context, args []string) (*drive.Driver, error) {
	spec, err := r.prepare(args)
	if err != nil {
		return nil, err
	}
	if r.Prompt != "" && !fitsArgument(r.Prompt) {
		spec.Stdin, err = promptFile(r.Prompt)
		if err != nil {
			return nil, err
		}
		defer spec.Stdin.Close()
	}
	return drive.Start(ctx, drive.Options{Options: session.Options{Spec: spec, Scrollback: Scrollback, Output: r.Raw, Unwatched: true}})
}

// prepare returns how to start Claude Code with those arguments, and the prompt if it fits among them. It starts to follow it.
func (r *run) prepare(args []string) (child.Spec, error) {
	var err error
	r.Conversation, err = cmdline.Read(args)
	if err != nil {
		return child.Spec{}, err
	}
	spec := child.Spec{
		Args: []string{cmdline.Executable(r.Claude)},
		Dir:  r.Dir,
		Size: screen.Size{Rows: screen.DefaultRows, Cols: r.Cols},
	}
	if r.Prompt != "" {
		spec.Args = append(spec.Args, "--verbose") // or calls of tools are folded away
	}
	if r.usesTranscript() && r.ID == "" && !r.Resumed {
		r.ID = transcript.NewID()
		spec.Args = append(spec.Args, "--session-id", r.ID)
	}
	spec.Args = append(spec.Args, args...)
	if fitsArgument(r.Prompt) {
		spec.Args = withPrompt(spec.Args, r.Prompt)
	}
	spec.Env = append(slices.Clone(environment), cmdline.StartVariable(spec.Args))
	if r.IsCommand {
		spec.Size.Rows = panelRows
	}
	r.follow()
	return spec, spec.Check()
}

func (r *run) usesTranscript() bool {
	hasTurn := r.Prompt != "" || r.Await
	return hasTurn && r.Source != claude.FromScreen
}

// follow starts to follow the screen and the transcript. It comes before the prompt is sent.
func (r *run) follow() {
	if r.usesTranscript() {
		r.candidates = r.newCandidates()
	}
	r.view.follower = claude.Follower{
		Options:  claude.Options{Interim: r.Interim},
		Turns:    1,
		Resumed:  r.Resumed,
		LastOnly: true,
	}
	r.view.lastIsOurs = r.Await
}
