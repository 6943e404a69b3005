// Command claude-pipe gives what claude -p does, through the interactive Claude Code.
// Package ask does the work. Here are the flags, the reading of the prompt, and the formats of the output.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/server"
	"terminal-capture/internal/pty/drive"
)

type options struct {
	Format       string `enum:",json,text,turns" default:"" placeholder:"FORMAT" help:"json, text or turns. Default: json, or text with --stream or -p."`
	Stream       bool   `help:"Print the answer as it arrives."`
	Print        bool   `short:"p" help:"Act like claude -p: deny each call that nothing allows, let the turn continue, and print text."`
	OutputFormat string `enum:",text,json,stream-json" default:"" placeholder:"FORMAT" help:"text, json or stream-json, as in claude -p."`
	InputFormat  string `enum:"text,stream-json" default:"text" placeholder:"FORMAT" help:"Only text is supported, which is the default of claude -p."`
	Source       string `enum:",screen,transcript" default:"" placeholder:"SOURCE" help:"Take the text only from the screen, or only from the transcript."`

	Policy *string `group:"Permissions" placeholder:"FILE" help:"Run this executable for each call that needs permission, with the call as JSON on its stdin. Exit 0 allows the call; exit 1 denies it, with stdout as the reason."`
	Trust  bool    `group:"Permissions" help:"Accept the dialog that asks whether to trust the folder. Claude Code remembers the answer."`

	conversationFlags `group:"Conversations"`

	Command *string       `placeholder:"'/NAME ARGS'" help:"Run a slash command or a skill, in place of a prompt."`
	Claude  string        `placeholder:"PATH" help:"The real Claude Code. Default: $$CLAUDE_PIPE_CLAUDE, or claude on PATH."`
	Cwd     string        `placeholder:"DIR" help:"Run Claude Code in this folder."`
	Timeout time.Duration `default:"10m" help:"Give up after this long; 0 is never."`
	Cols    int           `default:"1000" help:"The terminal's width."`
	Raw     string        `placeholder:"FILE" help:"Also save the terminal output."`

	Prompt []string `arg:"" optional:"" sep:"none" help:"The prompt. Piped stdin is added to it. Claude Code's own flags may come with it, or after --."`

	claudeArgs []string
}

const examples = `
  claude-pipe 'What is six times seven?' | jq -r .result
  git diff | claude-pipe -p --model sonnet 'Review this diff.'
  claude-pipe --format text --command /status
  claude-pipe --policy ./allow-tests 'Run the tests.'
  claude-pipe --keep chat 'Tidy up.' | jq .pending
`

// valuedFlags are those of options that take a value.
var valuedFlags = []string{
	"--format", "--output-format", "--input-format", "--source", "--command", "--claude", "--cwd", "--timeout", "--cols", "--raw",
	"--policy", "--keep", "--allow", "--deny", "--reason", "--answer", "--answer-text",
}

func main() {
	server.ServeIfHost()
	cmdline.YieldIfStartedAsClaude("claude-pipe")
	ownArgs, claudeArgs := cmdline.SplitArgs(os.Args[1:], valuedFlags...)
	o := &options{claudeArgs: claudeArgs}
	os.Exit(cli.Main(cli.Tool{
		Name:        "claude-pipe",
		Summary:     "Send a prompt to interactive Claude Code, and print its exact answer.",
		CommonFlags: []string{"policy", "keep"},
		Examples:    examples,
		Args:        ownArgs,
		CleansUp:    true,
		Streams:     func(*kong.Context) bool { return o.streams() },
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
		return cli.Usagef("there is more than one prompt argument; put the whole prompt in quotes")
	case len(o.Prompt) > 0 && o.Command != nil:
		return cli.Usagef("--command cannot be used with a prompt; quote the command together with its arguments, as in --command '/review 12'")
	case o.Format != "" && o.OutputFormat != "" && o.Format != o.OutputFormat:
		return cli.Usagef("--format and --output-format disagree; give one of them")
	case o.OutputFormat == "stream-json" && o.Source == "screen":
		return cli.Usagef("stream-json prints the transcript's messages, so it cannot be used with --source screen")
	case o.OutputFormat == "json" && cmdline.Has(o.claudeArgs, "--verbose"):
		return cli.Usagef("--verbose with --output-format json makes claude -p print an array of events, which claude-pipe cannot print; " +
			"drop --verbose, or use --output-format stream-json")
	case o.InputFormat != "text":
		return cli.Usagef("--input-format %s works only with claude -p; hold a conversation with --keep, or run claude -p instead", o.InputFormat)
	case o.Keep != nil && o.Raw != "":
		return cli.Usagef("--raw cannot be used with --keep; use ptyctl capture to get the session's screen")
	}
	if _, err := cmdline.Read(o.claudeArgs); err != nil {
		return cli.Usagef("%v", err)
	}
	return o.checkConversation()
}

func (o *options) Run(env *cli.Env) error {
	if err := o.check(); err != nil {
		return err
	}
	if o.Interrupt || o.End {
		return o.steer(env)
	}
	opts := o.askOptions(env)
	if o.Policy != nil {
		// The path is made absolute, so that the policy is never looked for on PATH.
		path, err := filepath.Abs(*o.Policy)
		if err == nil {
			opts.Policy, err = exec.LookPath(path)
		}
		if err != nil {
			return cli.Usagef("--policy %s is not an executable file: %v; check its path, and run chmod +x on it", *o.Policy, cli.Cause(errors.Unwrap(err)))
		}
	}
	prompt, checkLate, err := o.readPrompt(env)
	if err != nil {
		return err
	}
	if err := o.checkPrompt(prompt); err != nil {
		return err
	}
	out := o.output(env.Stdout)
	opts.Prompt = prompt
	opts.Watch = out.watch
	if o.Raw != "" {
		file, err := cli.Create(o.Raw, 0o666)
		if err != nil {
			return &cli.ExitError{Status: drive.StatusOwn, Err: fmt.Errorf("--raw %s: %w", o.Raw, cli.Cause(err))}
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
	env.Fail(checkLate())
	return out.finish(result)
}

func (o *options) askOptions(env *cli.Env) ask.Options {
	opts := ask.Options{
		IsCommand:       o.Command != nil,
		Claude:          o.Claude,
		Args:            o.claudeArgs,
		Dir:             o.Cwd,
		Cols:            o.Cols,
		Timeout:         o.Timeout,
		Source:          claude.Source(o.Source),
		GrantsAsPrint:   o.Print,
		Trust:           o.Trust,
		Printed:         o.Print || o.OutputFormat != "",
		Interim:         o.Stream,
		Await:           o.sendsNoPrompt(),
		Reply:           o.reply(env.Parsed),
		LeaveBackground: o.LeaveBackground,
		Notice:          env.Warn,
	}
	if o.Keep != nil {
		opts.Keep = *o.Keep
	}
	return opts
}
