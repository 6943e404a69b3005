// Package claude reads Claude Code's screen, as vtrender prints it, and says
// what was asked, what was answered, and how the conversation stands.
//
// It fails towards doubt: a screen that it cannot place is Unknown, and an
// answer is Complete only on positive signs. Package layout divides the screen
// into blocks, and package markdown gives an answer its marks back.
// docs/claude.md gives the rules and their limits.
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
	// command has the blocks of a command that ends the transcript, and that Claude has no part in.
	command []layout.Block
	// placed means that the screen is known to be Claude Code's, and whole.
	placed bool
}

// Parse reads a screen.
func Parse(record []byte) *Conversation { return converse(layout.Read(record), false) }

// converse groups the blocks of a screen. hintSeen is as for layout.Screen.Idle.
func converse(screen *layout.Screen, hintSeen bool) *Conversation {
	c := &Conversation{screen: screen}
	groups := group(screen.Blocks)
	for i, blocks := range groups {
		isLast := i == len(groups)-1
		c.command = nil
		if isOwnCommand(blocks, isLast && screen.Busy) {
			c.command = blocks
			continue
		}
		e := readExchange(blocks, screen)
		e.state = e.pastState(screen)
		if isLast {
			e.state = e.presentState(screen, hintSeen)
		}
		c.exchanges = append(c.exchanges, e)
	}
	if e := c.last(); e != nil && e.state == Complete && e.hasWorkLeft(screen) {
		e.state, e.waits = Working, true
	}
	exited := screen.HasBanner && c.command != nil && c.command[0].IsExit()
	waitsForKey := screen.Box != nil || screen.Dialog != nil
	c.placed = (waitsForKey || exited) && !screen.Incomplete
	if !c.placed {
		c.exchanges, c.command = nil, nil
	}
	return c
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

// Report describes the last exchange.
func (c *Conversation) Report(opts Options) Report { return c.report(len(c.exchanges), opts) }

// report describes the screen as if it ended with the nth exchange.
func (c *Conversation) report(n int, opts Options) Report {
	r := Report{Type: "result", Subtype: "success", Source: FromScreen, Turns: []Turn{}}
	e := exchange{state: Ready}
	for _, e = range c.exchanges[:n] {
		r.Turns = append(r.Turns, e.turns...)
	}
	r.State, r.NumTurns = e.state, e.count
	isLast := n == len(c.exchanges)
	if isLast && c.screen.Dialog != nil {
		c.addDialog(&r, e)
	}
	if !c.placed {
		r.State = Unknown
	}
	showsPanel := isLast && c.hasPanel()
	endsWithoutText := r.State == Complete && !e.final
	if len(e.messages) > 0 && r.State != Unknown && !endsWithoutText && !showsPanel {
		m := e.lastMessage()
		r.Result, r.Truncated, r.NumTurns = m.text, m.truncated, max(r.NumTurns, 1)
		if isLast && r.State == Complete && !r.Truncated {
			c.useClipboard(&r)
		}
	}
	r.Text = r.Result
	if opts.Interim {
		r.Text = joinMessages(e.messages)
	}
	if r.State == Error {
		r.Result, r.Text, r.Truncated = e.fault.Text, e.fault.Text, false
	}
	r.setProblem(c.problem(r, opts))
	return r
}

// addDialog reports the dialog that stands under an exchange.
func (c *Conversation) addDialog(r *Report, e exchange) {
	d := c.screen.Dialog
	if e.closed && d.IsCopyPicker() {
		return
	}
	r.Question, r.Options, r.Details = d.Question, d.Options, d.Details
	switch {
	case c.hasPanel():
		r.State, r.Details = Dialog, panelLines(d)
	case d.IsFromClaude():
		r.State = Dialog
	case d.AsksPermission(), e.awaitsCall():
		r.State = Permission
	case !e.closed, e.waits && !d.IsOffer():
		r.State = Dialog
	}
	// Any other dialog after the end line has no bearing on the answer.
}
