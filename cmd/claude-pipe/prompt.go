package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/cli"
)

// maxStdinWait is how long -p waits for stdin to begin when there is a prompt as well. claude -p waits as long.
// For example: a caller leaves stdin open with nothing to say, as in "sleep 60 | claude-pipe -p Why?".
const maxStdinWait = 3 * time.Second

// A prompt is what is to be sent.
type prompt struct {
	text string
	// stdinHasMore is set if stdin was left unread. It reports whether that has turned out to hold data.
	stdinHasMore func() bool
}

// hasPromptArgument reports whether the command line has a prompt or a command.
func (o *options) hasPromptArgument() bool { return len(o.Prompt) > 0 || o.Command != nil }

// readPrompt takes the prompt from the command line, from stdin, or with -p from both.
func (o *options) readPrompt(env *cli.Env) (prompt, error) {
	argument := strings.Join(o.Prompt, "")
	if o.Command != nil {
		argument = *o.Command
	}
	isPiped := !cli.IsTerminal(os.Stdin)
	switch {
	case o.sendsNoPrompt():
		return prompt{}, nil
	case !o.hasPromptArgument() && !isPiped:
		return prompt{}, cli.Usagef("no prompt: give one as an argument or on stdin; see claude-pipe --help")
	case !o.hasPromptArgument():
		text, err := ask.ReadPrompt(os.Stdin)
		return prompt{text: text}, err
	case isPiped && o.Print:
		return withStdin(env, argument)
	case isPiped:
		return prompt{text: argument, stdinHasMore: cli.StdinHoldsData}, nil
	}
	return prompt{text: argument}, nil
}

// withStdin adds stdin to the text, as claude -p does.
func withStdin(env *cli.Env, text string) (prompt, error) {
	in := bufio.NewReader(os.Stdin)
	hasData := make(chan bool, 1)
	go func() { // a read cannot be interrupted, so at worst this ends with the process
		head, _ := in.Peek(1) // a failure comes again when it is read
		hasData <- len(head) > 0
	}()
	select {
	case <-hasData:
	case <-time.After(maxStdinWait):
		env.Warn(fmt.Sprintf("stdin has given nothing for %v, so the prompt goes without it; </dev/null saves the wait", maxStdinWait))
		beganLate := func() bool {
			select {
			case began := <-hasData:
				return began
			default:
				return false
			}
		}
		return prompt{text: text, stdinHasMore: beganLate}, nil
	}
	piped, err := ask.ReadPrompt(in)
	if text != "" && piped != "" {
		text += "\n"
	}
	return prompt{text: text + piped}, err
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
		return cli.Usagef("the prompt is empty; if it is %.40q, the flag before it has taken it for a value, so put it first", last)
	}
	if err := ask.CheckPrompt(text); err != nil {
		return cli.Usagef("%v", err)
	}
	return nil
}

// reportUnread tells the user if stdin holds data that Claude has not had. With -p, that is a failure.
func (o *options) reportUnread(env *cli.Env, sent prompt) {
	if sent.stdinHasMore == nil || !sent.stdinHasMore() {
		return
	}
	if o.Print {
		env.Fail(errors.New("stdin began too late, and Claude has answered without it; " +
			"save it to a file first, or put the prompt on stdin too"))
		return
	}
	env.Warn("stdin holds data that was not sent, because the prompt is an argument; add -p to send both")
}
