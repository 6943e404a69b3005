// Command claude-extract prints what Claude Code draws for one prompt.
package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/strip"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

type options struct {
	Mode    string        `enum:"screen,stream,raw" default:"screen" help:"The rendered screen, the text in the order that it was written (stream), or the raw bytes."`
	Cwd     string        `placeholder:"DIR" help:"Run Claude Code in this folder."`
	Exec    *string       `placeholder:"COMMAND" help:"Pipe the capture to this shell command."`
	Timeout time.Duration `default:"10m" help:"Give up after this long; 0 is never."`

	Prompt []string `arg:"" optional:"" sep:"none" help:"The prompt. Default: stdin; without either, the opening screen is captured. Claude Code's own flags go after --."`

	claudeArgs []string
}

const examples = `
  claude-extract 'What is six times seven?'
  claude-extract --mode raw --exec 'vtrender --format svg' 'Say hello' > hello.svg
`

func main() {
	o := new(options)
	var own []string
	own, o.claudeArgs = ask.SplitArgs(os.Args[1:], "--mode", "--cwd", "--exec", "--timeout")
	os.Exit(cli.Main(cli.Tool{
		Name: "claude-extract", Summary: "Print what Claude Code draws for one prompt.", Examples: examples,
		Args: own, Streams: func(*kong.Context) bool { return false },
	}, o))
}

func (o *options) Run(env *cli.Env) error {
	prompt, err := o.prompt()
	if err != nil {
		return err
	}
	var raw bytes.Buffer
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	result, err := ask.Run(ctx, ask.Options{Prompt: prompt, Args: o.claudeArgs, Dir: o.Cwd, Cols: screen.DefaultCols, Timeout: o.Timeout, Raw: &raw, Notice: env.Warn})
	if !ask.Explain(env, result, err) {
		return nil
	}
	// What was captured is passed on even after a failure, whose status comes first.
	captured, err := o.convert(raw.Bytes())
	switch {
	case err != nil:
		return err
	case o.Exec != nil:
		return pipeTo(ctx, *o.Exec, captured)
	}
	_, err = env.Stdout.Write(captured)
	return err
}

// prompt returns "" if there is none.
func (o *options) prompt() (prompt string, err error) {
	switch {
	case len(o.Prompt) > 1:
		return "", cli.Usagef("more than one prompt; put it in quotes")
	case o.Timeout < 0:
		return "", cli.Usagef("--timeout cannot be negative")
	case len(o.Prompt) == 1:
		prompt = o.Prompt[0]
	case !cli.IsTerminal(os.Stdin):
		if prompt, err = ask.ReadPrompt(os.Stdin); err != nil {
			return "", err
		}
	}
	err = ask.CheckArgs(o.claudeArgs)
	if err == nil && (prompt != "" || len(o.Prompt) > 0) {
		err = ask.CheckPrompt(prompt)
	}
	if err != nil {
		return "", cli.Usagef("%v", err)
	}
	return prompt, nil
}

func (o *options) convert(raw []byte) ([]byte, error) {
	switch o.Mode {
	case "stream":
		var text bytes.Buffer
		filter := strip.NewWriter(&text, strip.Options{CR: strip.Drop, Spaces: true})
		_, err := filter.Write(raw)
		err = errors.Join(err, filter.End())
		return text.Bytes(), err
	case "screen":
		var above []screen.Line
		terminal, err := playback.Play(bytes.NewReader(raw), playback.Options{
			Terminal: term.Options{Scrollback: ask.Scrollback, Evicted: func(line screen.Line) { above = append(above, line) }},
			Warn:     func(string) {}, // the capture may have been cut anywhere
		})
		if err != nil {
			return nil, err
		}
		return render.Document(append(above, terminal.Scrollback()...), terminal.Screen(), render.Options{Format: "text"})
	}
	return raw, nil
}

// pipeTo runs the user's own shell command. The capture is its stdin, and never a part of it.
func pipeTo(ctx context.Context, command string, captured []byte) error {
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	shell.Stdin, shell.Stdout, shell.Stderr = bytes.NewReader(captured), os.Stdout, os.Stderr
	err := shell.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	if status, ok := shell.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return errors.Join(context.Cause(ctx), &cli.ExitError{Status: 128 + int(status.Signal())})
	}
	return &cli.ExitError{Status: shell.ProcessState.ExitCode()}
}
