// Package ask puts one prompt to the interactive Claude Code, and returns its answer.
//
// The end of the turn comes from the status that Claude Code reports (OSC 7501), the text from its
// transcript, and each call that needs permission from a hook (package plugin). The screen stands
// in for a missing status or transcript. Only a [Reply] or a policy grants a call.
//
// Start at [Run], which has three steps:
//
//   - Send the prompt: as the argument or stdin of a new Claude Code (grants.go has its flags), or through the
//     external editor of one that ptyctl keeps open (keep.go, submit.go). Or reply to its pending call (reply.go).
//   - Follow the status, the screen (view.go), the transcript (candidates.go) and the hook's requests
//     (pending.go, policy.go), until the rules in end.go say that the wait is over. The delays are in timing.go.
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
	// GrantsAsPrint denies a call that nothing allows, as claude -p does. In a kept session such a call is pending.
	GrantsAsPrint bool
	// Policy, if set, is the path of an executable that decides on each call that needs permission.
	Policy string
	// Trust accepts the dialog that asks whether to trust the folder.
	Trust bool
	// Printed puts in the report's Text what claude -p prints: also the answer before each background task that woke Claude.
	Printed bool
	// Interim puts in the report's Text what Claude said before its tool calls, too.
	Interim bool

	// Keep, if set, names a session of ptyctl's to ask in, and to leave open.
	Keep string
	// Await sends nothing to that session, and waits for the turn that is under way.
	Await bool
	// Reply, if it is given, goes to that session's pending call first. It needs Await.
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
	startFlags []string // the caller's flags when Claude Code was started
	terminal   terminal
	program    program
	plugin     plugin.Plugin
	view       view
	candidates candidates
	process    transcript.Process // only a kept session's is read

	pending   *plugin.Request // the call that the caller must decide, or nil
	decidedAt time.Time       // when this run last sent a decision
	denied    []string        // the ids of the calls that it has denied
	policyErr error
	refusal   error // why the prompt or the reply has not been sent

	hasJoined     bool // the kept session was open before this run
	lacksPlugins  bool // the release has rejected --plugin-dir
	mustSubmit    bool // the prompt was not given to Claude Code at its start
	declinedOffer bool
	trustAttempts int
}

// Run returns a result even with an error, if Claude Code was reached. Unless it is kept, its whole tree has ended by then.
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

// runAlone asks a Claude Code of the run's own. limited is ctx with the timeout, which its leaving does not count for.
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
	timeToLeave := maxLeaving
	if err != nil {
		timeToLeave = child.DefaultGrace.Ignoring
	}
	endErr := driver.End(ctx, nil, drive.Ending{TimeToLeave: timeToLeave})
	return r.conclude(end, err), cmp.Or(err, endErr)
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
	r.program = program{pid: driver.Session.Tree().Leader, started: started, config: transcript.Config(r.Dir)}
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
