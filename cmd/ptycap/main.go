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

	Snapshots  bool          `group:"Output" short:"z" help:"Write NUL-terminated snapshots of the screen instead of raw bytes."`
	Interval   time.Duration `group:"Output" default:"100ms" help:"The minimum time between snapshots."`
	Scrollback int           `group:"Output" default:"10000" help:"The number of scrollback lines in each snapshot."`
	Record     string        `group:"Output" placeholder:"FILE" help:"Also write an asciicast v2 file."`
	Trace      string        `group:"Output" placeholder:"FILE" help:"Also write a line of JSON for each step and input, with its time and its reason."`
	Tee        string        `group:"Output" placeholder:"FILE" help:"Also write the raw bytes to a file."`
	Pipe       bool          `group:"Output" help:"Connect only the program's stdout to the terminal, and add no CR. The program inherits stdin and stderr."`
	DevTTY     bool          `group:"Output" name:"dev-tty" help:"Connect only /dev/tty to the terminal, to answer a password. The program inherits stdin, stdout and stderr."`
	Quiet      bool          `group:"Output" short:"q" help:"Print only errors on stderr, and no warnings."`

	Idle        *time.Duration `group:"Ending" placeholder:"D" help:"End after this much silence, whatever the program is doing; 0 is never. By default, silence ends a run only at a prompt or in a full-screen program, and an unanswered question exits 124."`
	Timeout     *time.Duration `group:"Ending" placeholder:"D" help:"The time limit for the whole run; 0 is no limit. Default: 60s, or 10m once the program has reported that it is working; none with --pipe or --dev-tty."`
	Grace       *time.Duration `group:"Ending" placeholder:"D" help:"Time between SIGHUP and SIGKILL. Default: 5s for a program that handles SIGHUP, else 500ms."`
	KeepDaemons bool           `group:"Ending" help:"When the program exits by itself, leave its daemons running."`

	Update      bool     `group:"Comparing screens" help:"Make each --check write its golden file, and list the files that changed."`
	Ignore      []string `group:"Comparing screens" placeholder:"REGEX" sep:"none" help:"Ignore changes in matching text, such as a clock, when screens are compared."`
	IgnoreWhere []string `group:"Comparing screens" placeholder:"SELECTOR" sep:"none" help:"Ignore these cells, such as row=0,col=60-79, when screens are compared."`
	SaveScript  string   `group:"Ending" placeholder:"FILE" help:"With --interact, save your input as a script for --script."`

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
		Summary:       "Run a program on a pseudo-terminal, type into it, and print its output.",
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
	if o.Update && !o.Quiet && !opts.Has(action.WholeScreen) {
		env.Warn("--update has no effect, because there is no --check step")
	}
	if !o.Snapshots { // reading and typing take turns, so a second thread would only have to be woken
		runtime.GOMAXPROCS(1)
	}
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	status, err := capture.Run(ctx, opts)
	return drive.Exit(env, status, err)
}
