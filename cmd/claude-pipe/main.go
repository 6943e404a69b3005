// Command claude-pipe gives what claude -p does, through the interactive Claude Code.
// Package ask does the work. Here are the flags, the reading of the prompt, and the formats of the output.
package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/server"
)

type options struct {
	Format       string `enum:",json,text,turns" default:"" placeholder:"FORMAT" help:"json, text or turns. Default: json, or text with --stream or -p."`
	Stream       bool   `help:"Print the answer as it comes."`
	Print        bool   `short:"p" help:"As claude -p: send piped stdin as well as the prompt, and print text."`
	OutputFormat string `enum:",text,json,stream-json" default:"" placeholder:"FORMAT" help:"text, json or stream-json, as in claude -p."`
	Source       string `enum:",screen,transcript" default:"" placeholder:"SOURCE" help:"Take the text from the screen or the transcript alone, or fail."`

	Command *string       `placeholder:"'/NAME ARGS'" help:"Run a slash command or a skill, in place of a prompt."`
	Keep    *string       `placeholder:"NAME" help:"Ask in the ptyctl session NAME, start it if need be, and leave it open."`
	Await   bool          `help:"With --keep, send nothing, and wait for the turn that is under way."`
	Cwd     string        `placeholder:"DIR" help:"Run Claude Code in this folder."`
	Timeout time.Duration `default:"10m" help:"Give up after this long; 0 is never."`
	Cols    int           `default:"1000" help:"The terminal's width."`
	Raw     string        `placeholder:"FILE" help:"Also save the terminal output."`
	NoCopy  bool          `hidden:""` // for scripts that ask for it; /copy is never typed

	Prompt []string `arg:"" optional:"" sep:"none" help:"The prompt. Default: stdin. Claude Code's own flags may come with it, or after --."`

	claudeArgs []string
}

const examples = `
  claude-pipe 'What is six times seven?' | jq -r .result
  git diff | claude-pipe -p --model sonnet 'Review this diff.'
  claude-pipe --format text --command /status
`

// valuedFlags are those of options that take a value.
var valuedFlags = []string{"--format", "--output-format", "--source", "--command", "--keep", "--cwd", "--timeout", "--cols", "--raw"}

func main() {
	server.ServeIfHost()
	ownArgs, claudeArgs := ask.SplitArgs(os.Args[1:], valuedFlags...)
	o := &options{claudeArgs: claudeArgs}
	os.Exit(cli.Main(cli.Tool{
		Name:     "claude-pipe",
		Summary:  "Ask the interactive Claude Code one thing, and print its exact answer.",
		Examples: examples,
		Args:     ownArgs,
		CleansUp: true,
		Streams:  func(*kong.Context) bool { return o.streams() },
	}, o))
}

func (o *options) streams() bool { return o.Stream || o.OutputFormat == "stream-json" }

func (o *options) format() string {
	if o.Print || o.Stream {
		return cmp.Or(o.OutputFormat, o.Format, "text")
	}
	return cmp.Or(o.OutputFormat, o.Format, "json")
}

func (o *options) check() error {
	switch {
	case len(o.Prompt) > 1:
		return cli.Usagef("more than one prompt; put it in quotes")
	case len(o.Prompt) > 0 && o.Command != nil:
		return cli.Usagef("--command takes the place of the prompt; put its arguments inside its quotes")
	case o.Format != "" && o.OutputFormat != "" && o.Format != o.OutputFormat:
		return cli.Usagef("--format and --output-format disagree; give one of them")
	case o.OutputFormat == "stream-json" && o.Source == "screen":
		return cli.Usagef("stream-json has the messages of the transcript, so it cannot be used with --source screen")
	case o.Await && (o.Keep == nil || o.hasPromptArgument()):
		return cli.Usagef("--await needs --keep, and takes no prompt or command")
	case o.Keep != nil && o.Raw != "":
		return cli.Usagef("--raw cannot be used with --keep; ptyctl capture has the session's screen")
	case o.Keep != nil && folder.CheckID(*o.Keep) != nil:
		return cli.Usagef("--keep: %v", folder.CheckID(*o.Keep))
	case o.Timeout < 0:
		return cli.Usagef("--timeout cannot be negative")
	}
	if err := ask.CheckArgs(o.claudeArgs); err != nil {
		return cli.Usagef("%v", err)
	}
	return nil
}

func (o *options) Run(env *cli.Env) error {
	if err := o.check(); err != nil {
		return err
	}
	prompt, err := o.readPrompt(env)
	if err != nil {
		return err
	}
	if err := o.checkPrompt(prompt.text); err != nil {
		return err
	}
	out := o.output(env.Stdout)
	opts := ask.Options{
		Prompt:    prompt.text,
		IsCommand: o.Command != nil,
		Args:      o.claudeArgs,
		Dir:       o.Cwd,
		Cols:      o.Cols,
		Timeout:   o.Timeout,
		Source:    claude.Source(o.Source),
		Printed:   o.Print || o.OutputFormat != "",
		Interim:   o.Stream,
		Await:     o.Await,
		Notice:    env.Warn,
		Watch:     out.watch,
	}
	if o.Keep != nil {
		opts.Keep = *o.Keep
	}
	if o.Raw != "" {
		file, err := os.Create(o.Raw)
		if err != nil {
			return &cli.ExitError{Status: capture.StatusOwn, Err: fmt.Errorf("--raw %s: %w", o.Raw, cli.Cause(err))}
		}
		defer file.Close()
		opts.Raw = file
	}

	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	result, err := ask.Run(ctx, opts)
	if !ask.Explain(env, result, err) {
		return nil
	}
	if result.Notice != "" {
		env.Warn(result.Notice)
	}
	o.reportUnread(env, prompt)
	return out.finish(result)
}
