package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/claude/ask"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/folder"
)

// conversationFlags are those for a session that stays open.
type conversationFlags struct {
	Keep            *string  `placeholder:"NAME" help:"Hold a conversation in the session NAME, which starts if necessary and stays open."`
	Await           bool     `help:"Send nothing, and wait for the current turn to end."`
	Allow           *string  `placeholder:"ID" help:"Allow the pending call once, then wait like --await."`
	Deny            *string  `placeholder:"ID" help:"Deny the pending call, then wait like --await. Without --reason, the turn ends."`
	Reason          *string  `placeholder:"TEXT" help:"With --deny, give Claude this reason, and let the turn continue."`
	Answer          []string `sep:"none" placeholder:"LABEL" help:"Choose this option of a question or a plan, then wait like --await. Repeat the flag for several options."`
	AnswerText      []string `sep:"none" placeholder:"TEXT" help:"Answer a question with your own text, then wait like --await."`
	Interrupt       bool     `help:"Stop the current turn."`
	LeaveBackground bool     `help:"Do not wait for commands that run in the background."`
	End             bool     `help:"End the session, and let its SessionEnd hooks finish."`
}

// actions returns the flags that were given of those that take the place of a prompt.
func (c *conversationFlags) actions() []string {
	var given []string
	note := func(flag string, isGiven bool) {
		if isGiven {
			given = append(given, flag)
		}
	}
	note("--allow", c.Allow != nil)
	note("--deny", c.Deny != nil)
	note("--answer", len(c.Answer) > 0)
	note("--answer-text", len(c.AnswerText) > 0 && len(c.Answer) == 0) // the two go together
	note("--await", c.Await && len(given) == 0)                        // each of those goes on as --await anyway
	note("--interrupt", c.Interrupt)
	note("--end", c.End)
	return given
}

func (c *conversationFlags) sendsNoPrompt() bool { return len(c.actions()) > 0 }

func (o *options) checkConversation() error {
	actions := o.actions()
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	values := slices.Concat(o.Answer, o.AnswerText)
	for _, id := range []*string{o.Allow, o.Deny} {
		if id != nil {
			values = append(values, *id)
		}
	}
	switch {
	case len(actions) > 1:
		return cli.Usagef("%s and %s cannot be used together", actions[0], actions[1])
	case len(actions) == 1 && (o.Keep == nil || o.hasPromptArgument()):
		return cli.Usagef("%s needs --keep, and cannot be used with a prompt or --command", actions[0])
	case o.Reason != nil && (o.Deny == nil || isBlank(*o.Reason)):
		return cli.Usagef("--reason needs --deny, and its text cannot be empty")
	case o.LeaveBackground && o.Keep == nil:
		return cli.Usagef("--leave-background needs --keep; without --keep, background commands are killed when Claude Code exits")
	case o.Keep != nil && folder.CheckID(*o.Keep) != nil:
		return cli.Usagef("--keep: %v", folder.CheckID(*o.Keep))
	case slices.ContainsFunc(values, isBlank):
		return cli.Usagef("the value of %s is empty", actions[0])
	case o.Source == "screen" && o.LeaveBackground:
		return cli.Usagef("--leave-background needs the transcript, so it cannot be used with --source screen")
	}
	return nil
}

// reply has the answers in the order of the command line, which is that of the questions.
func (c *conversationFlags) reply(parsed *kong.Context) ask.Reply {
	var reply ask.Reply
	if c.Allow != nil {
		reply.Allow = *c.Allow
	}
	if c.Deny != nil {
		reply.Deny = *c.Deny
	}
	if c.Reason != nil {
		reply.Reason = *c.Reason
	}
	labels, texts := c.Answer, c.AnswerText
	for _, step := range parsed.Path {
		switch {
		case step.Flag == nil:
		case step.Flag.Name == "answer":
			reply.Answers = append(reply.Answers, plugin.Answer{Text: labels[0]})
			labels = labels[1:]
		case step.Flag.Name == "answer-text":
			reply.Answers = append(reply.Answers, plugin.Answer{Text: texts[0], IsFree: true})
			texts = texts[1:]
		}
	}
	return reply
}

// steer carries out --interrupt or --end, which print nothing.
func (o *options) steer(env *cli.Env) error {
	ctx, stop := cli.Interruptible(env.Context)
	defer stop()
	if o.End {
		return ask.WithStatus(ask.End(ctx, o.askOptions(env)))
	}
	return ask.WithStatus(ask.Interrupt(ctx, o.askOptions(env)))
}
