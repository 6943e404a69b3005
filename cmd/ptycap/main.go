// Command ptycap runs a program on a pseudo-terminal, types into it, and writes what it draws.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/console"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

const defaultTimeout = time.Minute

type options struct {
	Rows int      `default:"40" help:"Screen height."`
	Cols int      `default:"120" help:"Screen width."`
	Cwd  string   `placeholder:"DIR" help:"Run the program in this folder."`
	Env  []string `placeholder:"K=V" sep:"none" help:"Set a variable for the program."`

	Snapshots  bool          `group:"Output" short:"z" help:"Write NUL-ended snapshots of the screen, not raw bytes."`
	Interval   time.Duration `group:"Output" default:"100ms" help:"The least time between snapshots."`
	Scrollback int           `group:"Output" default:"10000" help:"Lines above the screen that a snapshot holds."`
	Record     string        `group:"Output" placeholder:"FILE" help:"Also write an asciicast v2 file."`
	Tee        string        `group:"Output" placeholder:"FILE" help:"Also write the raw bytes to a file."`
	Pipe       bool          `group:"Output" help:"Only stdout is a terminal: stdin and stderr are the caller's, and no CR is added."`
	Quiet      bool          `group:"Output" short:"q" help:"Print no notices on stderr, only errors."`

	Idle        *time.Duration `group:"Ending" placeholder:"D" help:"End after this much silence; 0 is never. By default, a program in raw mode is ended when it reports that it is done, or after 4s."`
	Timeout     *time.Duration `group:"Ending" placeholder:"D" help:"The hard limit; 0 is none. Default: 60s, or none with --pipe."`
	Grace       time.Duration  `group:"Ending" default:"500ms" help:"Time between the hang-up and the kill."`
	KeepDaemons bool           `group:"Ending" help:"When the program ends by itself, leave what it has detached."`

	Warmup        time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause before the first step, instead of waiting for the program to settle."`
	StepDelay     time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause between steps."`
	TypeDelay     time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause after each character, as a serial console needs."`
	OptionalSteps bool          `group:"Pacing" help:"Take the steps as far as the program allows; one that it ends before is no failure."`
	Ignore        []string      `group:"Pacing" placeholder:"REGEX" sep:"none" help:"Text that a stable screen may change in, such as a clock."`

	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

const examples = `
  ptycap -- ls --color | vtrender --format ansi
  ptycap --expect '>>>' --line '6*7' --expect '>>>' --key Ctrl+D -- python3 -q | vtrender
  ptycap --until 'Load average' -- htop | vtrender --screen
  ptycap -z -- claude 'Why?' | vtrender -z | claudeparse -z --format text | prefixdelta
`

func main() {
	os.Exit(cli.Main(cli.Tool{
		Name: "ptycap", Summary: "Run a program on a pseudo-terminal, take the steps in order, and write what it draws.",
		Examples: examples, UsageStatus: capture.StatusOwn, FailureStatus: capture.StatusOwn, CleansUp: true,
		Grammar: []kong.Option{kong.Embed(action.Flags(action.Ends, action.Steps, action.Rules).Interface())},
	}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	opts, err := o.plan(env)
	if err != nil {
		return err
	}
	if o.Tee != "" {
		file, err := os.Create(o.Tee)
		if err != nil {
			return fmt.Errorf("--tee %s: %w", o.Tee, cli.Cause(err))
		}
		defer file.Close()
		opts.Tee = file
	}
	if !o.Snapshots { // reading and typing take turns, so a second thread would only have to be woken
		runtime.GOMAXPROCS(1)
	}
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	status, err := capture.Run(ctx, opts)
	return capture.Exit(env, status, err)
}

// plan checks everything that can be checked before the program starts.
func (o *options) plan(env *cli.Env) (opts capture.Options, err error) {
	opts = capture.Options{
		Spec:   child.Spec{Args: cli.Program(o.Program), Dir: o.Cwd, Env: o.Env, Size: screen.Size{Rows: o.Rows, Cols: o.Cols}},
		Warmup: o.Warmup, StepDelay: o.StepDelay, TypeDelay: o.TypeDelay, Timeout: defaultTimeout, KeepDaemons: o.KeepDaemons, Grace: o.Grace, Idle: o.Idle, OptionalSteps: o.OptionalSteps,
		Output: env.Stdout, Snapshots: o.Snapshots, Interval: o.Interval, Scrollback: o.Scrollback, Record: o.Record,
		Notice: env.Warn, Warn: env.Warn,
	}
	if o.Pipe {
		opts.Piped, opts.Timeout, opts.Idle = true, 0, cmp.Or(o.Idle, new(time.Duration))
	}
	if o.Timeout != nil {
		opts.Timeout = *o.Timeout
	}
	if cli.IsTerminal(os.Stdout) {
		opts.Console = console.New(env.Stdout)
		opts.Output = opts.Console
	}
	if o.Quiet {
		opts.Notice = func(string) {}
	}
	if err := opts.Spec.Check(); err != nil {
		return opts, err
	}
	if min(o.Warmup, o.StepDelay, o.TypeDelay, opts.Timeout, o.Grace, o.Interval) < 0 || o.Idle != nil && *o.Idle < 0 || o.Scrollback < 0 {
		return opts, errors.New("a duration or a number of lines cannot be negative")
	}
	if opts.Ignore, err = match.CompileAll(o.Ignore); err != nil {
		return opts, cli.Usagef("--ignore: %v", err)
	}
	if opts.Plan, err = action.FromFlags(env.Parsed); err != nil {
		return opts, err
	}
	if size, known := console.Size(os.Stdout); opts.Interact && known {
		opts.Size = size
	}
	return opts, o.checkTogether(opts.Plan)
}

// checkTogether refuses flags that contradict each other.
func (o *options) checkTogether(plan action.Plan) error {
	steps := plan.All()
	typing := slices.IndexFunc(steps, action.Action.Types)
	switch {
	case o.Pipe && typing >= 0:
		return fmt.Errorf("%v cannot be used with --pipe, because the program reads stdin, and not the terminal", steps[typing])
	case !plan.Interact:
		return nil
	case o.Pipe || o.Snapshots || o.Idle != nil || plan.Until != nil || plan.ReadsStdin:
		return errors.New("--interact cannot be used with --pipe, --snapshots, --idle, --until or a step that reads stdin")
	case !cli.IsTerminal(os.Stdin) || !cli.IsTerminal(os.Stdout):
		return errors.New("--interact needs a terminal as stdin and stdout; a script can use ptyctl")
	}
	return nil
}
