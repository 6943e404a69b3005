// Command ptycap runs a program on a pseudo-terminal, types into it, and writes what it draws.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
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
	Trace      string        `group:"Output" placeholder:"FILE" help:"Also write a line of JSON for each step and input, with its time and its reason."`
	Tee        string        `group:"Output" placeholder:"FILE" help:"Also write the raw bytes to a file."`
	Pipe       bool          `group:"Output" help:"Only stdout is a terminal: stdin and stderr are the caller's, and no CR is added."`
	DevTTY     bool          `group:"Output" name:"dev-tty" help:"Only /dev/tty is ours, to answer a password: stdin, stdout and stderr are the caller's."`
	Quiet      bool          `group:"Output" short:"q" help:"Print no notices on stderr, only errors."`

	Idle        *time.Duration `group:"Ending" placeholder:"D" help:"End after this much silence, whatever the program is doing; 0 is never. By default, silence ends a run only at a prompt or in a full-screen program, and an unanswered question exits 124."`
	Timeout     *time.Duration `group:"Ending" placeholder:"D" help:"The hard limit; 0 is none. Default: 60s, or 10m once the program has reported that it is working; none with --pipe or --dev-tty."`
	Grace       *time.Duration `group:"Ending" placeholder:"D" help:"Time between SIGHUP and SIGKILL. Default: 5s for a program that handles SIGHUP, else 500ms."`
	KeepDaemons bool           `group:"Ending" help:"When the program ends by itself, leave what it has detached."`

	Update      bool     `group:"Comparing screens" help:"Have each --check write its file, and say which have changed."`
	Ignore      []string `group:"Comparing screens" placeholder:"REGEX" sep:"none" help:"Text that a golden or a stable screen may differ in, such as a clock."`
	IgnoreWhere []string `group:"Comparing screens" placeholder:"SELECTOR" sep:"none" help:"Cells that do not count when screens are compared, such as row=0,col=60-79."`
	SaveScript  string   `group:"Ending" placeholder:"FILE" help:"With --interact, write what the person does as a script for --script."`

	Warmup        time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause before the first step, instead of waiting for the program to settle."`
	StepDelay     time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause between steps."`
	TypeDelay     time.Duration `group:"Pacing" placeholder:"D" help:"A fixed pause after each character, as a serial console needs."`
	OptionalSteps bool          `group:"Pacing" help:"If the program exits early, skip the remaining steps without an error."`

	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

const examples = `
  ptycap -- ls --color | vtrender --format ansi
  ptycap --expect '>>>' --line '6*7' --expect '>>>' --key Ctrl+D -- python3 -q | vtrender
  ptycap --until 'Load average' -- htop | vtrender --screen
  tar c . | ptycap --dev-tty --once password: --do 'line-env PW' -- ssh host tar x
  ptycap --wait Save --key Down --check menu.marked -- ./app >/dev/null
  ptycap -z -- claude 'Why?' | vtrender -z | claudeparse -z --format text | prefixdelta
`

func main() {
	child.HoldIfHolder()
	flags := new(options)
	os.Exit(cli.Main(cli.Tool{
		Name:          "ptycap",
		Summary:       "Run a program on a pseudo-terminal, take the steps in order, and write what it draws.",
		Usage:         "[flags] -- PROGRAM [ARG ...]",
		CommonFlags:   []string{"snapshots", "timeout", "until", "line", "line-env", "key", "wait", "expect", "check", "script", "on", "do"},
		Examples:      examples,
		UsageStatus:   drive.StatusOwn,
		FailureStatus: drive.StatusOwn,
		CleansUp:      true,
		Streams:       func(*kong.Context) bool { return !flags.DevTTY }, // then stdout is the program's affair
		Grammar:       []kong.Option{kong.Embed(action.Flags(action.Ends, action.Steps, action.Rules).Interface())},
	}, flags))
}

func (o *options) Run(env *cli.Env) error {
	opts, err := o.plan(env)
	if err != nil {
		return err
	}
	if o.Tee != "" {
		file, err := cli.Create(o.Tee, 0o666)
		if err != nil {
			return fmt.Errorf("--tee %s: %w", o.Tee, cli.Cause(err))
		}
		defer file.Close()
		opts.Tee = file
	}
	if o.SaveScript != "" { // before the person has done anything
		if err := cli.CheckReplace(o.SaveScript); err != nil {
			return fmt.Errorf("--save-script %s: %w", o.SaveScript, cli.Cause(err))
		}
	}
	if !o.Snapshots { // reading and typing take turns, so a second thread would only have to be woken
		runtime.GOMAXPROCS(1)
	}
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	status, err := capture.Run(ctx, opts)
	return drive.Exit(env, status, err)
}
