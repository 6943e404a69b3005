package claude

import (
	"errors"
	"fmt"
	"strings"
)

// maxDetails is how much of the screen an error quotes.
const maxDetails = 200

// ErrNoMessage means that a turn has ended without an answer.
var ErrNoMessage = errors.New("no answer: the turn ended without a last message from Claude; " +
	"send the prompt again, or make the prompt ask for a written answer")

// problem says why the report has no whole answer, and what to do.
func (c *Conversation) problem(r Report, opts Options) error {
	mayBePartial := r.State == Complete || r.State == Working || r.State == Interrupted
	if opts.Partial && mayBePartial && r.Result != "" {
		return nil
	}
	switch r.State {
	case Complete:
		return answerProblem(r)
	case Working:
		return c.workProblem()
	case Ready:
		return errors.New("no answer: Claude Code is waiting for a prompt")
	case Interrupted:
		return errors.New("no answer: the turn was interrupted (--partial accepts the text so far)")
	case Error:
		return fmt.Errorf("no answer: Claude Code reports %q", r.Result)
	case Permission:
		return fmt.Errorf("no answer: Claude Code is asking for permission: %q (%.*s); "+
			"allow the tool with claude --allowedTools, or in its settings",
			r.Question, maxDetails, strings.Join(r.Details, "; "))
	case Dialog:
		return c.dialogProblem(r.Question)
	}
	return c.inputProblem()
}

func answerProblem(r Report) error {
	switch {
	case r.Truncated:
		return errors.New("the answer is truncated: its start has scrolled away; " +
			"run claude with CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1, and vtrender without --screen " +
			"(--partial accepts the visible part)")
	case r.Result == "":
		return ErrNoMessage
	}
	return nil
}

func (c *Conversation) workProblem() error {
	e := c.last()
	switch {
	case e.awaitsTasks && c.screen.Dialog != nil:
		return errors.New("no answer yet: Claude Code has opened a dialog while a background command or agent runs; " +
			"use claude-pipe, which waits for the background work")
	case e.awaitsTasks:
		return errors.New("no answer yet: Claude Code is still working on a background command or agent; " +
			"allow more time (--partial accepts the text so far)")
	case e.endsWithMessage && !c.screen.Styled && !c.IsBusy():
		return errors.New("no answer yet: Claude Code may still be working, but plain text lacks the colours that show this; " +
			"use vtrender --format ansi, or allow more time")
	}
	return errors.New("no answer yet: Claude Code is still working; " +
		"capture with ptycap -z and parse with -z, or allow more time")
}

func (c *Conversation) dialogProblem(question string) error {
	switch {
	case c.hasPanel():
		return fmt.Errorf("no answer: Claude Code shows the panel %q; its text is in details", question)
	case c.screen.Dialog.AsksTrust():
		return fmt.Errorf("no answer: Claude Code is asking whether to trust this folder (%q); "+
			"accept that with claude-pipe --trust, or run Claude Code there once by hand", question)
	}
	return fmt.Errorf("no answer: Claude Code is asking %q; run claude once by hand, and answer the question", question)
}

func (c *Conversation) inputProblem() error {
	switch {
	case c.screen.Raw:
		return errors.New("no answer: the input is raw terminal output, not a screen; pipe it through vtrender first")
	case c.screen.LastLine == "":
		return errors.New("no answer: the input is empty")
	}
	return fmt.Errorf("no answer: the input is not a screen of Claude Code in a known layout, "+
		"or was rendered at a different size than it was captured at; its last line is %.*q", maxDetails, c.screen.LastLine)
}
