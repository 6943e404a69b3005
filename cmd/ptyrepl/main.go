// Command ptyrepl makes a filter of a program with a prompt.
package main

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/repl"
	"terminal-capture/internal/vt/screen"
)

type options struct {
	Prompt      *string       `placeholder:"RE" help:"A regular expression that matches the prompt, up to the cursor. By default, the prompt is learnt."`
	Format      string        `enum:"text,json" default:"text" help:"text prints each command's output; json prints a line with its input and output."`
	Null        bool          `short:"z" help:"Commands and text outputs end with NUL, so a command may have several lines."`
	Status      *string       `placeholder:"QUERY" help:"Send this after each command to print its exit status, and stop at the first failure."`
	KeepGoing   bool          `help:"Continue after a command that fails."`
	Timeout     time.Duration `default:"60s" help:"The time limit for each command; 0 is no limit."`
	TypeDelay   time.Duration `placeholder:"D" help:"A fixed pause after each character, as a serial console needs."`
	Record      string        `placeholder:"FILE" help:"Also write an asciicast v2 file."`
	Trace       string        `placeholder:"FILE" help:"Also write a line of JSON for each command and input, with its time and its reason."`
	KeepDaemons bool          `help:"When the program exits by itself, leave its daemons running."`

	Rows int      `default:"40" help:"Screen height."`
	Cols int      `default:"120" help:"Screen width."`
	Cwd  string   `placeholder:"DIR" help:"Run the program in this folder."`
	Env  []string `placeholder:"K=V" sep:"none" help:"Set a variable for the program."`

	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

const examples = `
  printf '%s\n' '6*7' 'print("hi")' | ptyrepl -- python3
  ptyrepl --format json -- sqlite3 shop.db < queries.sql | jq -r .output
  ptyrepl --status 'echo $?' -- ssh -t host < commands
  ptyrepl --on=--More-- --do 'key Space' -- ssh switch < commands
`

func main() {
	child.HoldIfHolder()
	os.Exit(cli.Main(cli.Tool{
		Name:          "ptyrepl",
		Summary:       "Send each line of stdin to a program's prompt, and print only the output.",
		Usage:         "[flags] -- PROGRAM [ARG ...]",
		CommonFlags:   []string{"line-env", "once", "do"},
		Examples:      examples,
		UsageStatus:   drive.StatusOwn,
		FailureStatus: drive.StatusOwn,
		CleansUp:      true,
		Streams:       func(*kong.Context) bool { return true },
		Grammar:       []kong.Option{kong.Embed(action.Flags(action.Steps, action.Rules).Interface()), kong.PostBuild(listLoginSteps)},
	}, &options{}))
}

// loginSteps are the steps that help to reach a prompt. The other steps work too, but the help omits them.
var loginSteps = []string{
	"send", "line", "send-env", "line-env", "key", "if", "if-regex", "wait", "wait-regex", "expect", "expect-regex",
	"exit", "sleep", "step-timeout", "script",
}

// listLoginSteps fits the help of the steps to ptyrepl, whose stdin has the commands.
func listLoginSteps(parser *kong.Kong) error {
	for _, flag := range parser.Model.Flags {
		if flag.Group != nil && flag.Group.Key != action.Rules {
			flag.Hidden = !slices.Contains(loginSteps, flag.Name)
			flag.Help = strings.TrimSuffix(flag.Help, " - is stdin.")
			flag.Group = &kong.Group{Key: action.Steps, Title: "Steps before the first prompt"}
		}
	}
	return nil
}

func (o *options) Run(env *cli.Env) error {
	opts, err := o.plan(env)
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(1) // reading and typing take turns, so a second thread would only have to be woken
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	status, err := repl.Run(ctx, opts)
	return drive.Exit(env, status, err)
}

// plan turns the flags into a run, and checks everything that can be checked before the program starts.
func (o *options) plan(env *cli.Env) (opts repl.Options, err error) {
	opts = repl.Options{
		Spec: child.Spec{
			Args:        cli.Program(o.Program),
			Dir:         o.Cwd,
			Env:         o.Env,
			Size:        screen.Size{Rows: o.Rows, Cols: o.Cols},
			KeepDaemons: o.KeepDaemons,
		},
		Timeout:   o.Timeout,
		TypeDelay: o.TypeDelay,
		KeepGoing: o.KeepGoing,
		Paths:     drive.Paths{Recording: o.Record, Trace: o.Trace},
		Input:     os.Stdin,
		Output:    env.Stdout,
		JSON:      o.Format == "json",
		Records:   o.Null,
		Messages:  drive.Messages{Notice: env.Warn, Warn: env.Warn},
	}
	if err := opts.Check(); err != nil {
		return opts, err
	}
	if o.Status == nil && o.KeepGoing {
		return opts, errors.New("--keep-going needs --status")
	}
	if opts.Prompt, opts.Status, err = repl.ParseFlags(o.Prompt, o.Status); err != nil {
		return opts, err
	}
	plan, err := action.FromFlags(env.Parsed)
	switch {
	case err != nil:
		return opts, err
	case plan.ReadsStdin:
		return opts, errors.New("ptyrepl reads its commands from stdin, so a step or a script cannot read stdin")
	case plan.Until != nil || plan.Interact:
		return opts, errors.New("a script for ptyrepl cannot contain until or interact, because the commands run after its steps")
	}
	if opts.Masks, err = action.ParseMasks(plan.Ignore, plan.IgnoreWhere); err != nil {
		return opts, err
	}
	if err := plan.Configure(&opts.Spec, opts.Masks); err != nil {
		return opts, err
	}
	opts.Steps = plan.Steps
	opts.Rules = plan.Rules
	return opts, plan.CheckOutputs(opts.Args, map[string]string{"--record": o.Record, "--trace": o.Trace})
}
