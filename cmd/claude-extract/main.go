// Command claude-extract prints what Claude Code draws for one prompt.
// Package ask runs Claude Code, and output.go converts what it has written to its terminal.
package main

import (
	"bytes"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/vt/screen"
)

type options struct {
	Mode    string        `enum:"screen,stream,raw" default:"screen" help:"The rendered screen, the text in the order that it was written (stream), or the raw bytes."`
	Cwd     string        `placeholder:"DIR" help:"Run Claude Code in this folder."`
	Exec    *string       `placeholder:"COMMAND" help:"Pipe the capture to this shell command."`
	Trust   bool          `help:"Accept the dialog that asks whether to trust the folder. Claude Code remembers the answer."`
	Timeout time.Duration `default:"10m" help:"Give up after this long; 0 is never."`

	Prompt []string `arg:"" optional:"" sep:"none" help:"The prompt. Piped stdin is added to it; without either, the opening screen is captured. Claude Code's own flags go after --."`

	claudeArgs []string
}

const examples = `
  claude-extract 'What is six times seven?'
  claude-extract --mode raw --exec 'vtrender --format svg' 'Say hello' > hello.svg
`

func main() {
	cmdline.YieldIfStartedAsClaude("claude-extract")
	ownArgs, claudeArgs := cmdline.SplitArgs(os.Args[1:], "--mode", "--cwd", "--exec", "--timeout")
	os.Exit(cli.Main(cli.Tool{
		Name:     "claude-extract",
		Summary:  "Print what Claude Code draws for one prompt.",
		Examples: examples,
		Args:     ownArgs,
		Streams:  func(*kong.Context) bool { return false },
	}, &options{claudeArgs: claudeArgs}))
}

func (o *options) Run(env *cli.Env) error {
	if len(o.Prompt) > 1 {
		return cli.Usagef("there is more than one prompt argument; put the whole prompt in quotes")
	}
	prompt, checkLate, err := o.readPrompt(env)
	if err != nil {
		return err
	}
	if err := o.checkInput(prompt); err != nil {
		return cli.Usagef("%v", err)
	}

	var raw bytes.Buffer
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	result, err := ask.Run(ctx, ask.Options{
		Prompt:  prompt,
		Args:    o.claudeArgs,
		Dir:     o.Cwd,
		Cols:    screen.DefaultCols,
		Timeout: o.Timeout,
		Trust:   o.Trust,
		Raw:     &raw,
		Notice:  env.Warn,
	})
	if !ask.Explain(env, result, err) {
		return nil
	}
	env.Fail(checkLate())
	// What was captured is passed on even after a failure, whose status comes first.
	captured, err := convert(raw.Bytes(), o.Mode)
	switch {
	case err != nil:
		return err
	case o.Exec != nil:
		return pipeTo(ctx, *o.Exec, captured)
	}
	_, err = env.Stdout.Write(captured)
	return err
}

// readPrompt returns "" if there is none. checkLate is as for ask.AddStdin.
func (o *options) readPrompt(env *cli.Env) (prompt string, checkLate func() error, err error) {
	if len(o.Prompt) == 1 {
		return ask.AddStdin(o.Prompt[0], env.Warn)
	}
	if !cli.IsTerminal(os.Stdin) {
		prompt, err = ask.ReadPrompt(os.Stdin)
	}
	return prompt, func() error { return nil }, err
}

// checkInput refuses what Claude Code would not take as it is meant. An empty stdin asks for the opening screen.
func (o *options) checkInput(prompt string) error {
	if _, err := cmdline.Read(o.claudeArgs); err != nil {
		return err
	}
	if prompt == "" && len(o.Prompt) == 0 {
		return nil
	}
	return ask.CheckPrompt(prompt)
}
