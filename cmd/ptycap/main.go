// Command ptycap runs a program on a pseudo-terminal, types into it, and writes what it draws.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

const (
	statusUnmet   = 1
	statusTimeout = 124
	statusOwn     = 125
)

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
	Quiet      bool          `group:"Output" short:"q" help:"Print no notices on stderr, only errors."`

	Idle    *time.Duration `group:"Ending" placeholder:"D" help:"End after this much silence; 0 is never. By default, a program in raw mode is ended when it reports that it is done, or after 4s."`
	Until   *string        `group:"Ending" placeholder:"TEXT" help:"End as soon as TEXT is on the screen, once the steps are done."`
	Timeout time.Duration  `group:"Ending" default:"60s" help:"The hard limit; 0 is none."`
	Grace   time.Duration  `group:"Ending" default:"500ms" help:"Time between the hang-up and the kill."`

	stepFlags
	Warmup        time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause before the first step, instead of waiting for the program to settle."`
	StepDelay     time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause between steps."`
	OptionalSteps bool          `group:"Pacing" help:"Take the steps as far as the program allows; one that is never met is no failure."`
	Ignore        []string      `group:"Pacing" placeholder:"REGEX" sep:"none" help:"Text that --wait-stable overlooks, such as a clock."`

	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

// stepFlags are read back from the parse, which has their order.
type stepFlags struct {
	Send       []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Send the bytes as they are. - sends stdin."`
	Line       []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Send TEXT, then Enter once the program has taken it in."`
	Paste      []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Paste TEXT, in brackets if the program wants them."`
	PasteFile  []string `group:"Steps" sep:"none" placeholder:"FILE" help:"Paste the text of a file."`
	SendEnv    []string `group:"Steps" sep:"none" placeholder:"NAME" help:"Send a variable's value, and keep it out of messages and recordings."`
	Key        []string `group:"Steps" sep:"none" placeholder:"NAME" help:"Press a key, such as Enter, Down, Ctrl+C, Shift+Tab or F5."`
	Wait       []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Wait until TEXT is on the screen."`
	WaitRegex  []string `group:"Steps" sep:"none" placeholder:"RE" help:"Wait until RE matches; ^ and $ match at each line."`
	WaitGone   []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Wait until TEXT is not on the screen."`
	WaitStable []string `group:"Steps" sep:"none" placeholder:"D" help:"Wait until the screen's text has not changed for D."`
	WaitStatus []string `group:"Steps" sep:"none" placeholder:"STATES" help:"Wait until the program reports one of these, such as done,blocked."`
	WaitTitle  []string `group:"Steps" sep:"none" placeholder:"RE" help:"Wait until the title matches RE."`
	Expect     []string `group:"Steps" sep:"none" placeholder:"TEXT" help:"Wait for TEXT that is new since the last input."`
	Sleep      []string `group:"Steps" sep:"none" placeholder:"D" help:"Pause."`
	Resize     []string `group:"Steps" sep:"none" placeholder:"ROWSxCOLS" help:"Change the size of the screen."`
	Script     []string `group:"Steps" sep:"none" placeholder:"FILE" help:"Take steps from a file, one a line."`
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
		Examples: examples, UsageStatus: statusOwn, FailureStatus: statusOwn, CleansUp: true,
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
	if unfinished, ok := errors.AsType[*capture.Unfinished](err); ok {
		if status = statusUnmet; unfinished.TimedOut {
			status = statusTimeout
		}
		env.Fail(&cli.ExitError{Status: status, Err: err})
		env.Show(unfinished.Screen)
		return nil
	}
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		return &cli.ExitError{Status: failure.Status(), Err: err}
	}
	if err == nil || errors.Is(err, cli.ErrReaderGone) {
		return &cli.ExitError{Status: status}
	}
	return err
}

// plan checks everything that can be checked before the program starts.
func (o *options) plan(env *cli.Env) (opts capture.Options, err error) {
	opts = capture.Options{
		Spec:   child.Spec{Args: cli.Program(o.Program), Dir: o.Cwd, Env: o.Env, Size: screen.Size{Rows: o.Rows, Cols: o.Cols}},
		Warmup: o.Warmup, StepDelay: o.StepDelay, Timeout: o.Timeout, Grace: o.Grace, Idle: o.Idle, OptionalSteps: o.OptionalSteps,
		Output: env.Stdout, Snapshots: o.Snapshots, Interval: o.Interval, Scrollback: o.Scrollback, Record: o.Record,
		Notice: env.Warn,
	}
	if o.Quiet {
		opts.Notice = func(string) {}
	}
	if err := opts.Check(); err != nil {
		return opts, err
	}
	if min(o.Warmup, o.StepDelay, o.Timeout, o.Grace, o.Interval) < 0 || o.Idle != nil && *o.Idle < 0 || o.Scrollback < 0 {
		return opts, errors.New("a duration or a number of lines cannot be negative")
	}
	for _, expr := range o.Ignore {
		mask, err := session.Regexp(expr)
		if err != nil {
			return opts, cli.Usagef("--ignore: %v", err)
		}
		opts.Masks = append(opts.Masks, mask)
	}
	if o.Until != nil {
		until, err := action.Parse("until", *o.Until)
		if opts.Until = &until; err != nil {
			return opts, err
		}
	}
	opts.Steps, err = orderedSteps(env)
	return opts, err
}

func orderedSteps(env *cli.Env) (all []action.Step, err error) {
	used := map[string]int{}
	for _, part := range env.Parsed.Path {
		flag := part.Flag
		if flag == nil || flag.Group == nil || flag.Group.Key != "Steps" {
			continue
		}
		text := flag.Target.Index(used[flag.Name]).String()
		used[flag.Name]++
		more := make([]action.Step, 1)
		if flag.Name == "script" {
			more, err = action.Load(text)
		} else {
			more[0], err = action.Parse(flag.Name, text)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
