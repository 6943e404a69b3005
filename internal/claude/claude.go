// Package claude reads Claude Code's screen, as vtrender prints it, and says
// what was asked, what was answered, and how the conversation stands.
//
// Start at [Parse]. Package layout divides the screen into blocks, exchange.go
// groups those by prompt, and state.go says how each exchange stands. Package
// markdown gives an answer its marks back. [Conversation.Report] describes one
// screen, and a [Follower] the series of screens of a run.
//
// It errs on the side of no answer: a screen that it does not recognise is
// Unknown, and an answer is Complete only on positive signs. README.md in this directory
// gives the rules and their limits.
package claude

import "terminal-capture/internal/claude/layout"

// Options choose what counts as an answer.
type Options struct {
	// Partial accepts an answer that is truncated or unfinished.
	Partial bool
	// Interim puts in Report.Text what Claude said before its tool calls, too.
	Interim bool
}

// A Conversation is what one screen shows.
type Conversation struct {
	screen    *layout.Screen
	exchanges []exchange
	// command has the blocks of a built-in command, if one ends the transcript.
	command []layout.Block
	// recognised means that the screen is known to be Claude Code's, and whole.
	// If it is not, there are no exchanges and no command.
	recognised bool
}

// Parse reads a screen.
func Parse(record []byte) *Conversation { return newConversation(layout.Read(record), false) }

// newConversation groups the blocks of a screen. busyHintSeen is as for layout.Screen.Idle.
func newConversation(screen *layout.Screen, busyHintSeen bool) *Conversation {
	c := &Conversation{screen: screen, recognised: true}
	groups := groupByPrompt(screen.Blocks)
	for i, blocks := range groups {
		isLast := i == len(groups)-1
		if isBuiltInCommand(blocks, isLast && screen.Busy) {
			if isLast {
				c.command = blocks
			}
			continue
		}
		e := readExchange(blocks, screen)
		if isLast {
			e.state = e.presentState(screen, busyHintSeen)
		} else {
			e.state = e.pastState(screen)
		}
		c.exchanges = append(c.exchanges, e)
	}
	waitsForKey := screen.Box != nil || screen.Dialog != nil
	endsAsExpected := waitsForKey || c.hasExited()
	if !endsAsExpected || screen.Incomplete {
		return &Conversation{screen: screen}
	}
	if e := c.last(); e != nil && e.state == Complete && e.hasWorkLeft(screen) {
		e.awaitTasks()
	}
	return c
}

// hasExited reports whether the transcript ends with the command to leave, which explains a missing input box:
//
//	❯ /exit
func (c *Conversation) hasExited() bool {
	return c.screen.HasBanner && c.command != nil && c.command[0].IsExit()
}

// last returns the last exchange, or nil.
func (c *Conversation) last() *exchange {
	if len(c.exchanges) == 0 {
		return nil
	}
	return &c.exchanges[len(c.exchanges)-1]
}

// Release returns the version in the banner, or "".
func (c *Conversation) Release() string { return c.screen.Version }

// Dialog returns the dialog that is open, or nil.
func (c *Conversation) Dialog() *layout.Dialog { return c.screen.Dialog }

// IsAtSetUp reports whether a dialog has come before anything else, as the question of trust does.
func (c *Conversation) IsAtSetUp() bool {
	d := c.screen.Dialog
	return d != nil && len(c.exchanges) == 0 && c.command == nil && !d.IsOffer() && !d.Overlay
}

// IsBusy reports whether the screen has a sign that Claude is at work now.
func (c *Conversation) IsBusy() bool {
	return c.screen.Busy || c.last() != nil && c.last().isSpinning()
}

// OnlyAwaitsTasks reports whether the last exchange would be complete, but for work in the background.
func (c *Conversation) OnlyAwaitsTasks() bool { return c.last() != nil && c.last().awaitsTasks }

// Report describes the last exchange.
func (c *Conversation) Report(opts Options) Report { return c.report(len(c.exchanges), opts) }

// report describes the screen as if it ended with the nth exchange.
func (c *Conversation) report(n int, opts Options) Report {
	e := exchange{state: Ready}
	if n > 0 {
		e = c.exchanges[n-1]
	}
	r := Report{
		Type:     "result",
		Subtype:  subtypeSuccess,
		Source:   FromScreen,
		State:    e.state,
		NumTurns: e.numTurns,
		Turns:    []Turn{}, // so that the JSON has an array
	}
	for _, shown := range c.exchanges[:n] {
		r.Turns = append(r.Turns, shown.turns...)
	}
	isLast := n == len(c.exchanges)
	if isLast && c.screen.Dialog != nil {
		c.addDialog(&r, e)
	}
	if !c.recognised {
		r.State = Unknown
	}
	showsPanel := isLast && c.hasPanel()
	if e.hasResult(r.State) && !showsPanel {
		m := e.lastMessage()
		r.Result = m.text
		r.Truncated = m.truncated
		r.NumTurns = max(r.NumTurns, 1) // the prompt may have scrolled away
		if isLast && r.State == Complete && !r.Truncated {
			c.useClipboard(&r)
		}
	}
	r.Text = r.Result
	if opts.Interim {
		r.Text = joinMessages(e.messages)
	}
	if r.State == Error {
		r.Result = e.failure.Text
		r.Text = r.Result
		r.Truncated = false
	}
	r.setProblem(c.problem(r, opts))
	return r
}

// hasResult reports whether the last message is the result, in a report of the
// given state. What Claude said before its last call is not the result of a complete turn.
func (e *exchange) hasResult(state State) bool {
	if len(e.messages) == 0 || state == Unknown {
		return false
	}
	return state != Complete || e.endsWithMessage
}

// addDialog reports the dialog that stands under an exchange.
func (c *Conversation) addDialog(r *Report, e exchange) {
	d := c.screen.Dialog
	if e.hasEndLine && d.IsCopyPicker() {
		return
	}
	r.Question = d.Question
	r.Options = d.Options
	r.Details = d.Details
	switch {
	case c.hasPanel():
		r.State = Dialog
		r.Details = panelLines(d)
	case d.IsFromClaude():
		r.State = Dialog
	case d.IsOffer() && e.state == Error:
		// A failed turn has no end line, and its error matters more.
	case d.AsksPermission(), e.awaitsCall():
		r.State = Permission
	case !e.hasEndLine, e.awaitsTasks && !d.IsOffer():
		r.State = Dialog
	}
	// Any other dialog after the end line has no bearing on the answer.
}
