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

// stdinPatience is how long -p waits for stdin to begin when there is a prompt
// as well. A caller may have left it open with nothing to say. claude -p waits as long.
const stdinPatience = 3 * time.Second

// prompt returns what is to be sent, and a test of whether stdin has turned out to hold more.
func (o *options) prompt(env *cli.Env) (prompt string, unread func() bool, err error) {
	given := o.Command != nil || len(o.Prompt) > 0
	piped := !cli.IsTerminal(os.Stdin)
	prompt, unread = strings.Join(o.Prompt, ""), func() bool { return false }
	if o.Command != nil {
		prompt = *o.Command
	}
	switch {
	case o.Await:
		return "", unread, nil
	case !given && !piped:
		return "", nil, cli.Usagef("no prompt: give one as an argument or on stdin; see claude-pipe --help")
	case !given:
		prompt, err = ask.ReadPrompt(os.Stdin)
	case piped && o.Print:
		prompt, unread, err = withStdin(env, prompt)
	case piped:
		unread = cli.StdinHoldsData
	}
	if err != nil {
		return "", nil, err
	}
	if o.Command != nil && !strings.HasPrefix(prompt, "/") {
		return "", nil, cli.Usagef("--command must start with a slash, as in --command '/review 12'")
	}
	if !given && prompt == "" && len(o.claudeArgs) > 1 {
		return "", nil, cli.Usagef("the prompt is empty; if it is %.40q, the flag before it has taken it for a value, so put it first", o.claudeArgs[len(o.claudeArgs)-1])
	}
	if err := ask.CheckPrompt(prompt); err != nil && o.Command == nil {
		return "", nil, cli.Usagef("%v", err)
	}
	return prompt, unread, nil
}

// withStdin adds stdin to a prompt, as claude -p does.
func withStdin(env *cli.Env, prompt string) (whole string, unread func() bool, err error) {
	in := bufio.NewReader(os.Stdin)
	begun := make(chan bool, 1)
	go func() { // a read cannot be interrupted, so at worst this ends with the process
		head, _ := in.Peek(1) // a failure comes again when it is read
		begun <- len(head) > 0
	}()
	select {
	case <-begun:
	case <-time.After(stdinPatience):
		env.Warn(fmt.Sprintf("stdin has given nothing for %v, so the prompt goes without it; </dev/null saves the wait", stdinPatience))
		return prompt, func() bool { return len(begun) > 0 && <-begun }, nil
	}
	piped, err := ask.ReadPrompt(in)
	if prompt != "" && piped != "" {
		prompt += "\n"
	}
	return prompt + piped, func() bool { return false }, err
}

func (o *options) reportUnread(env *cli.Env, unread func() bool) {
	switch {
	case !unread():
	case o.Print:
		env.Fail(errors.New("stdin began too late, and Claude has answered without it; save it to a file first, or put the prompt on stdin too"))
	default:
		env.Warn("stdin holds data that was not sent, because the prompt is an argument; add -p to send both")
	}
}
