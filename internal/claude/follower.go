package claude

// A Follower reads the screens of one run in order, and knows when it is over.
// The zero value follows for ever.
type Follower struct {
	Options
	// Turns is the number of prompts after which the run is over.
	Turns int
	// Resumed means that the run starts with earlier turns on the screen, which do not count.
	Resumed bool
	// LastOnly means that the caller prints no Report.Text but the last, so
	// that an answer which is drawn anew in another way is no failure.
	LastOnly bool

	busyHintSeen bool   // the footer has offered to interrupt
	waitingAt    string // the lastTurnKey when Claude was seen to wait for background work
	counter      counter
	history      history
	stream       stream
}

// Next returns the report for a screen. Until the turn has ended, its Text
// lacks the tail that may yet be drawn in another way. If Text that has been
// returned turns out not to be what Claude said, the turn's last report is a failure.
func (f *Follower) Next(c *Conversation) (r Report, over bool) {
	if c.screen.Raw { // and so will all the others be
		return c.Report(f.Options), true
	}
	c = f.inContext(c)
	if f.Resumed && f.counter.ended == 0 && !f.history.endsWithOwnExchange(c) {
		c = &Conversation{screen: c.screen, command: c.command, recognised: c.recognised}
	}
	f.counter.update(c, f.Resumed)

	n := len(c.exchanges)
	showsWholeRun := c.screen.HasBanner && !f.Resumed
	if showsWholeRun && f.Turns > 0 {
		n = min(n, f.Turns)
	}
	r = c.report(n, f.Options)
	switch {
	case r.State == Permission || r.State == Dialog:
		over = f.Turns > 0
	case r.State.ended() && f.counter.ended >= f.Turns:
		over = f.Turns > 0
	case r.State.ended() && r.Question != "": // the dialog keeps the next prompt out
		r.State = Dialog
		r.setProblem(c.problem(r, f.Options))
		over = true
	}
	if n > 0 {
		f.limitText(&r, &c.exchanges[n-1], n)
	}
	return r, over
}

// limitText cuts a report's Text to what may be printed. e is the nth exchange on the screen.
func (f *Follower) limitText(r *Report, e *exchange, n int) {
	f.stream.moveTo(e, n)
	switch {
	case !f.LastOnly && f.stream.isContradicted(e):
		r.holdBack()
	case r.State == Working:
		r.Text = f.stream.sendSettled(e, f.Interim)
	}
	r.Text = f.stream.withoutRepeat(r.Text, r.Truncated)
}

// inContext reads a screen again with what the earlier ones have shown. It does
// not change c, which the caller may keep.
func (f *Follower) inContext(c *Conversation) *Conversation {
	if box := c.screen.Box; box != nil && box.OffersInterrupt {
		f.busyHintSeen = true
	}
	e := c.last()
	switch {
	case e == nil:
		return c
	case e.awaitsTasks:
		f.waitingAt = e.lastTurnKey()
	case e.awaitsAnswer():
		f.waitingAt = ""
	case e.state == Working && f.busyHintSeen && !c.screen.Busy: // the hint has gone, so the box may be idle
		c = newConversation(c.screen, true)
	}
	if f.awaitsReplyToTask(c.last()) {
		c = newConversation(c.screen, f.busyHintSeen)
		c.last().awaitTasks()
	}
	return c
}

// awaitsReplyToTask reports whether the exchange only seems complete. The signs of
// background work go a moment before Claude is told that it has ended.
// Three screens in a row end with these lines, and the second is still at work:
//
//	first:   ✻ Baked for 1s · 1 shell still running
//	second:  ✻ Baked for 1s
//	third:   ● Background command "Build" completed (exit code 0)
func (f *Follower) awaitsReplyToTask(e *exchange) bool {
	return e.state == Complete && f.waitingAt == e.lastTurnKey() && !e.followsTask()
}

// A counter counts the exchanges of a run that have ended. They scroll out of the
// alternate screen, so it is not enough to count those that one screen shows.
type counter struct {
	ended   int
	sawWork bool // an exchange has been seen at work since the last one ended

	// These are of the last one that ended.
	prompt   string
	messages string
}

// update counts what has ended since the last screen. If the run is resumed,
// the last exchange of c must be known to be its own.
func (n *counter) update(c *Conversation, resumed bool) {
	e := c.last()
	if e == nil {
		return
	}
	switch {
	case e.state == Working:
		n.sawWork = true
	case e.state.ended() && n.isUncounted(e, resumed):
		n.ended++
		n.sawWork = false
		n.prompt = e.prompt
		n.messages = joinMessages(e.messages)
	}
	if resumed {
		return
	}
	shown := 0
	for _, e := range c.exchanges {
		if e.state.ended() {
			shown++
		}
	}
	n.ended = max(n.ended, shown)
}

// isUncounted reports whether an exchange that has ended is another than the last one that did.
func (n *counter) isUncounted(e *exchange, resumed bool) bool {
	switch {
	case n.sawWork:
		return true
	case resumed:
		return n.ended == 0
	case e.prompt == "": // it has scrolled away
		return false
	}
	return e.prompt != n.prompt || joinMessages(e.messages) != n.messages
}
