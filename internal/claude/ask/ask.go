// Package ask sends one prompt to interactive Claude Code, and returns the answer.
//
// The end of the turn comes from the status that Claude Code reports (OSC 7501), the text from its transcript,
// and each tool call that needs permission from a hook (package plugin). The screen is the fallback for a
// missing status or transcript. Only a [Reply] or a policy grants a call.
//
// Start at [Run], which has three steps:
//
//   - Send the prompt: as the argument or stdin of a new Claude Code (grants.go has its flags), or through the external editor of
//     a kept session, which a ptyctl host keeps open (keep.go, submit.go). Or reply to that session's pending call (reply.go).
//   - Follow the status, the screen (view.go), the transcript (candidates.go) and the hook's requests
//     (pending.go, policy.go), until the rules in end.go say that the wait is over. The delays are in timing.go.
//   - Make the [Result] (conclude.go).
//
// [Interrupt] and [End] control a kept session.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// Scrollback is the maximum number of lines of an answer that can be read from the screen.
const Scrollback = 100000

// panelRows is the screen height for a slash command, because a command's panel shows only the rows that fit.
const panelRows = 200

// environment is added to the caller's variables. Commands that Claude Code runs inherit these variables, so none may
// affect another program. CLAUDE_CODE_DISABLE_TERMINAL_TITLE would save an API request, but it also disables the status.
var environment = []string{
	"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1", // otherwise the start of a long answer is never drawn
}

// Options describe a run.
type Options struct {
	// Prompt is "" with Await. Without Await, an empty prompt ends the run as soon as the opening screen is drawn.
	Prompt string
	// IsCommand means that the prompt is a slash command.
	IsCommand bool
	// Claude is the executable, or "" for the default.
	Claude  string
	Args    []string // passed to Claude Code
	Dir     string
	Cols    int
	Timeout time.Duration // or 0 for none
	// Source, if set, is the only permitted source of the text.
	Source claude.Source
	// GrantsAsPrint denies a call that no rule allows, as claude -p does. In a kept session, such a call is left pending.
	GrantsAsPrint bool
	// Policy, if set, is the path of an executable that decides on each call that needs permission.
	Policy string
	// Trust accepts the dialog that asks whether to trust the folder.
	Trust bool
	// Printed makes the report's Text what claude -p prints, which includes the answer before each wake-up by a background task.
	Printed bool
	// Interim makes the report's Text include what Claude said before its tool calls.
	Interim bool

	// Keep, if set, names the ptyctl session to use and to leave open.
	Keep string
	// Await sends no prompt to that session, and waits for the turn in progress.
	Await bool
	// Reply, if given, is first sent to that session's pending call. It requires Await.
	Reply Reply
	// LeaveBackground disables waiting for background commands, both before the prompt and after the answer.
	LeaveBackground bool

	// Notice receives warnings.
	Notice func(message string)
	// Raw, if set, receives the terminal output.
	Raw io.Writer
	// Watch, if set, is called repeatedly during the turn. An error ends the run.
	Watch func(Update) error
}

// An Update is the state of a turn in progress.
type Update struct {
	// Shown is the report from the screen. Its Text has only the lines that will not be redrawn differently.
	Shown claude.Report
	// Styled means that the screen's styles show where Markdown has changed the text.
	Styled bool
	// Turn is nil until the turn appears in the transcript.
	Turn *transcript.Turn
}

// A Result is how a run ended.
type Result struct {
	claude.Report
	// Turn is the run's turn in the transcript, or nil.
	Turn *transcript.Turn
	// Notice explains why the text comes from the screen, unless the caller asked for that source.
	Notice string
	// Screen has the last lines of the screen, after a failure that they may help to explain.
	Screen []string
}

// A run is the state of one call of Run.
type run struct {
	Options
	cmdline.Conversation
	startFlags []string // the caller's flags when Claude Code was started
	terminal   terminal
	program    program
	plugin     plugin.Plugin
	view       view
	candidates candidates
	process    transcript.Process // set only for a kept session

	pending   *plugin.Request // the call that the caller must decide, or nil
	decidedAt time.Time       // when this run last sent a decision
	denied    []string        // the ids of the calls that this run has denied
	policyErr error
	refusal   error // why the prompt or the reply has not been sent

	hasJoined     bool // the kept session was open before this run
	lacksPlugins  bool // the release has rejected --plugin-dir
	mustSubmit    bool // the prompt was not given to Claude Code at its start
	declinedOffer bool
	trustAttempts int
}

// Run returns a result even with an error, if Claude Code was reached. Unless the session is kept, Run ends the whole process tree.
func Run(ctx context.Context, opts Options) (*Result, error) {
	limited, cancel := withTimeout(ctx, opts.Timeout)
	defer cancel()
	if opts.Keep != "" {
		return runKept(limited, opts)
	}
	return retryWithoutPlugin(opts, func(r *run) (*Result, error) { return r.runAlone(ctx, limited) })
}

// retryWithoutPlugin makes a second attempt if the release is too old for plugins. That attempt can grant no call.
func retryWithoutPlugin(opts Options, attempt func(*run) (*Result, error)) (*Result, error) {
	r := &run{Options: opts}
	result, err := attempt(r)
	if _, hasExited := errors.AsType[*ExitError](err); hasExited && plugin.IsRejected(r.view.text) {
		return attempt(&run{Options: opts, lacksPlugins: true})
	}
	return result, err
}

// runAlone starts a Claude Code for this run only. limited is ctx with the timeout, which does not apply to the wait for exit.
func (r *run) runAlone(ctx, limited context.Context) (*Result, error) {
	dir, err := os.MkdirTemp("", "claude-pipe")
	if err != nil {
		return nil, fmt.Errorf("cannot store the plugin for Claude Code: %w", err)
	}
	defer os.RemoveAll(dir)
	spec, err := r.prepare(limited, filepath.Join(dir, "state"))
	if err != nil {
		return nil, err
	}
	driver, err := r.start(ctx, spec)
	if err != nil {
		return nil, err
	}
	r.terminal = ownSession{driver.Terminal, driver}
	end, err := r.awaitEnd(limited)
	exitTimeout := maxExitWait
	if err != nil {
		exitTimeout = child.DefaultGrace.Ignoring
	}
	endErr := driver.End(ctx, nil, drive.Ending{ExitTimeout: exitTimeout})
	return r.conclude(end, err), cmp.Or(err, endErr)
}

func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	cause := fmt.Errorf("%w after %v; allow more time with --timeout", drive.ErrTimeout, timeout)
	return context.WithTimeoutCause(ctx, timeout, cause)
}

// start starts Claude Code. A prompt that cannot be an argument is passed on stdin.
func (r *run) start(ctx context.Context, spec child.Spec) (driver *drive.Driver, err error) {
	if r.Prompt != "" && !fitsArgument(r.Prompt) {
		spec.Stdin, err = promptFile(r.Prompt)
		if err != nil {
			return nil, err
		}
		defer spec.Stdin.Close()
	}
	started := time.Now()
	driver, err = drive.Start(ctx, drive.Options{Options: session.Options{Spec: spec, Scrollback: Scrollback, Output: r.Raw, Unwatched: true}})
	if err != nil {
		return nil, err
	}
	r.program = program{pid: driver.Terminal.Program().Tree().Leader, started: started, config: transcript.Config(r.Dir)}
	return driver, nil
}

// prepare installs the plugin in pluginDir, and returns how to start Claude Code, with the
// prompt if that fits among the arguments. It also starts to follow the screen and the transcript.
func (r *run) prepare(ctx context.Context, pluginDir string) (child.Spec, error) {
	args, env, err := r.restrictedArgs(ctx, pluginDir)
	if err != nil {
		return child.Spec{}, err
	}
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
		spec.Args = append(spec.Args, "--verbose") // otherwise tool calls are collapsed
	}
	if r.usesTranscript() && r.ID == "" && !r.Resumed {
		r.ID = transcript.NewID()
		spec.Args = append(spec.Args, "--session-id", r.ID)
	}
	spec.Args = append(spec.Args, args...)
	if fitsArgument(r.Prompt) {
		spec.Args = withPrompt(spec.Args, r.Prompt)
	}
	spec.Env = slices.Concat(environment, env, []string{cmdline.StartVariable(spec.Args)})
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

// follow starts tracking the screen and the transcript. It must be called before the prompt is sent.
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
