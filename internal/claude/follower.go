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

	// Exchanges scroll out of the alternate screen, so they are also counted as they end.
	ended   int
	working bool // one has been seen at work since the last one ended
	lastEnd [2]string

	hintSeen  bool   // the footer has offered to interrupt
	waitingAt string // the last turn when Claude was seen to wait for background work
	history   history
	stream    stream
}

// Next returns the report for a screen. Until the turn has ended, its Text
// lacks the tail that may yet be drawn in another way. If Text that has been
// returned turns out not to be what Claude said, the turn's last report is a failure.
func (f *Follower) Next(c *Conversation) (r Report, over bool) {
	if c.screen.Raw { // and so will all the others be
		return c.Report(f.Options), true
	}
	c = f.inContext(c)
	if f.Resumed && f.ended == 0 && !f.history.isPast(c) {
		c = &Conversation{screen: c.screen, command: c.command, placed: c.placed}
	}
	f.count(c)
	n := len(c.exchanges)
	showsAll := c.screen.HasBanner && !f.Resumed
	if showsAll && f.Turns > 0 {
		n = min(n, f.Turns)
	}
	r = c.report(n, f.Options)
	switch {
	case r.State == Permission || r.State == Dialog:
		over = f.Turns > 0
	case r.State.ended() && f.ended >= f.Turns:
		over = f.Turns > 0
	case r.State.ended() && r.Question != "": // the dialog keeps the next prompt out
		r.State, over = Dialog, true
		r.setProblem(c.problem(r, f.Options))
	}
	if n > 0 {
		f.stream.pass(&r, &c.exchanges[n-1], n, f.Interim, !f.LastOnly)
	}
	return r, over
}

// inContext reads a screen again with what the earlier ones have shown.
func (f *Follower) inContext(c *Conversation) *Conversation {
	if box := c.screen.Box; box != nil && box.OffersInterrupt {
		f.hintSeen = true
	}
	e := c.last()
	switch {
	case e == nil:
		return c
	case e.waits:
		f.waitingAt = e.ending()
	case e.awaitsAnswer():
		f.waitingAt = ""
	case e.state == Working && f.hintSeen && !c.screen.Busy:
		c = converse(c.screen, true)
	}
	// The signs of background work go a moment before Claude is told that it has ended.
	e = c.last()
	if e.state == Complete && f.waitingAt == e.ending() && !e.followsTask() {
		c = converse(c.screen, f.hintSeen) // a copy, since the caller may keep its own
		c.last().state, c.last().waits = Working, true
	}
	return c
}

func (f *Follower) count(c *Conversation) {
	e := c.last()
	if e == nil {
		return
	}
	end := [2]string{e.prompt, joinMessages(e.messages)}
	isNew := e.prompt != "" && end != f.lastEnd && !f.Resumed
	isFirst := f.ended == 0 // and, if the run is resumed, known not to be an earlier one
	switch {
	case e.state == Working:
		f.working = true
	case e.state.ended() && (f.working || isNew || isFirst && f.Resumed):
		f.ended, f.working, f.lastEnd = f.ended+1, false, end
	}
	if f.Resumed {
		return
	}
	shown := 0
	for _, e := range c.exchanges {
		if e.state.ended() {
			shown++
		}
	}
	f.ended = max(f.ended, shown)
}
