// Package claude reads Claude Code's screen, as vtrender prints it, and says
// what was asked, what was answered, and how the conversation stands.
//
// It fails towards doubt: a screen that it cannot place is Unknown, and an
// answer is Complete only on positive signs. What it knows of the interface is
// in vocabulary.go; docs/claude.md gives the rules and their limits.
package claude

import (
	"errors"
	"fmt"
	"strings"
)

// Options choose what counts as an answer.
type Options struct {
	// Partial accepts an answer that is truncated or unfinished.
	Partial bool
	// Interim puts in Report.Text what Claude said before its tool calls, too.
	Interim bool
}

// A Conversation is what one screen shows.
type Conversation struct {
	exchanges []exchange
	layout    layout
	clipboard string // if it was filled after the last exchange
	placed    bool   // the screen is known to be Claude Code's, and whole
	lastLine  string
	raw       bool // the input has not been rendered
}

// Parse reads a screen.
func Parse(record []byte) *Conversation {
	in := decode(record)
	if in.raw {
		return &Conversation{raw: true}
	}
	c := &Conversation{layout: divide(in)}
	if n := len(in.rows); n > 0 {
		c.lastLine = in.rows[n-1].trimmed().Text
	}
	l := &c.layout
	exchanges, command := l.exchanges()
	if command == copyCommand {
		c.clipboard = in.clipboard
	}
	exited := exitCommand().MatchString(command)
	if c.placed = (l.hasBox || l.dialog != nil || exited && l.hasBanner) && !l.scrolled; c.placed {
		c.exchanges = exchanges
	}
	return c
}

// Report describes the last exchange.
func (c *Conversation) Report(opts Options) Report { return c.report(len(c.exchanges), opts) }

// report describes the screen as if it ended with the nth exchange.
func (c *Conversation) report(n int, opts Options) Report {
	r := Report{Type: "result", Subtype: "success", State: Ready, Source: FromScreen, Turns: []Turn{}}
	e := exchange{state: Ready}
	for _, e = range c.exchanges[:n] {
		r.Turns, r.NumTurns = append(r.Turns, e.turns...), r.NumTurns+e.count
	}
	r.State = e.state
	if d := c.layout.dialog; d != nil && n == len(c.exchanges) && (!e.closed || !d.isCopyPicker()) {
		r.Question, r.Options, r.Details = d.question, d.options, d.details
		switch {
		case permissionQuestion().MatchString(d.question), e.state == Working && (e.last == call || e.last == summary):
			r.State = Permission
		case !e.closed: // after the end line, a dialog has no bearing on the answer
			r.State = Dialog
		}
	}
	if !c.placed {
		r.State = Unknown
	}
	if last := len(e.texts) - 1; last >= 0 && r.State != Unknown && (e.final || r.State != Complete) {
		r.Result, r.Truncated, r.NumTurns = e.texts[last].markdown, e.texts[last].truncated, max(r.NumTurns, 1)
		if r.State == Complete && !r.Truncated && n == len(c.exchanges) && c.clipboard != "" && agrees(c.clipboard, r.Result) {
			r.Result, r.Source = c.clipboard, FromClipboard
			setLastAnswer(r.Turns, r.Result)
		}
	}
	if r.Text = r.Result; opts.Interim {
		r.Text = joinTexts(e.texts)
	}
	if r.State == Error {
		r.Result, r.Text, r.Truncated = e.fault, e.fault, false
	}
	// As in claude -p, an error of the API is still of the subtype "success".
	if r.Problem = c.problem(r, opts); r.Problem != nil {
		if r.IsError = true; r.State != Error {
			r.Subtype = "error_during_execution"
		}
	}
	return r
}

func setLastAnswer(turns []Turn, text string) {
	for i := len(turns) - 1; i >= 0; i-- {
		if turns[i].Role == "assistant" {
			turns[i].Text = text
			return
		}
	}
}

func joinTexts(texts []text) string {
	parts := make([]string, len(texts))
	for i, t := range texts {
		parts[i] = t.markdown
	}
	return strings.Join(parts, "\n\n")
}

func (c *Conversation) problem(r Report, opts Options) error {
	const maxDetails = 200
	asked := fmt.Sprintf("%q (%.*s)", r.Question, maxDetails, strings.Join(r.Details, "; "))
	switch {
	case opts.Partial && r.Result != "" && (r.State == Complete || r.State == Working || r.State == Interrupted):
		return nil
	case r.State == Complete && r.Truncated:
		return errors.New("the answer is truncated: its start has scrolled away; run claude with CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN=1, and vtrender without --screen (--partial accepts the rest)")
	case r.State == Complete && r.Result == "":
		return errors.New("no answer: the turn ended without a last message from Claude")
	case r.State == Complete:
		return nil
	case r.State == Working:
		return errors.New("no answer yet: Claude Code is still working; capture with ptycap -z and parse with -z, or allow more time")
	case r.State == Ready:
		return errors.New("no answer: Claude Code is waiting for a prompt")
	case r.State == Interrupted:
		return errors.New("no answer: the turn was interrupted (--partial accepts what there is)")
	case r.State == Error:
		return fmt.Errorf("no answer: Claude Code reports %q", r.Result)
	case r.State == Permission:
		return fmt.Errorf("no answer: Claude Code is asking for permission: %s; allow the tool with claude --allowedTools, or in its settings", asked)
	case r.State == Dialog && trustQuestion().MatchString(r.Question):
		return fmt.Errorf("no answer: Claude Code is asking whether to trust this folder (%q); open it there once, or pass --cwd", r.Question)
	case r.State == Dialog:
		return fmt.Errorf("no answer: Claude Code is asking %q; run it once by hand, and answer that", r.Question)
	case c.raw:
		return errors.New("no answer: the input is raw terminal output, not a screen; pipe it through vtrender first")
	case c.lastLine == "":
		return errors.New("no answer: the input is empty")
	}
	return fmt.Errorf("no answer: not a screen of Claude Code in a known layout, or not rendered at the size it was captured at; its last line is %.*q", maxDetails, c.lastLine)
}
