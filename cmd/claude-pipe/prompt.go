package main

import (
	"os"
	"strings"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/cli"
)

// hasPromptArgument reports whether the command line has a prompt or a command.
func (o *options) hasPromptArgument() bool { return len(o.Prompt) > 0 || o.Command != nil }

// readPrompt takes the prompt from the command line, from stdin, or from both. checkLate is as for ask.AddStdin.
func (o *options) readPrompt(env *cli.Env) (prompt string, checkLate func() error, err error) {
	checkLate = func() error { return nil }
	switch {
	case o.sendsNoPrompt():
	case o.Command != nil:
		return ask.AddStdin(*o.Command, env.Warn)
	case len(o.Prompt) > 0:
		return ask.AddStdin(o.Prompt[0], env.Warn)
	case cli.IsTerminal(os.Stdin):
		err = cli.Usagef("no prompt: give one as an argument or on stdin; see claude-pipe --help")
	default:
		prompt, err = ask.ReadPrompt(os.Stdin)
	}
	return prompt, checkLate, err
}

// checkPrompt refuses a text that would not do what the flags ask for.
func (o *options) checkPrompt(text string) error {
	mayBeFlagValue := text == "" && !o.hasPromptArgument() && len(o.claudeArgs) > 1
	switch {
	case o.sendsNoPrompt():
		return nil
	case o.Command != nil && !strings.HasPrefix(text, "/"):
		return cli.Usagef("--command must start with a slash, as in --command '/review 12'")
	case o.Command != nil:
		return nil
	case mayBeFlagValue: // as in --allowedTools Bash 'Why?'
		last := o.claudeArgs[len(o.claudeArgs)-1]
		return cli.Usagef("the prompt is empty; if you meant %.40q as the prompt, put it first, because the preceding flag took it as a value", last)
	}
	if err := ask.CheckPrompt(text); err != nil {
		return cli.Usagef("%v", err)
	}
	return nil
}
