package claude

import (
	"slices"
	"strings"
	"unicode"
)

// A Follower reads the screens of one run in order, and knows when it is over.
// The zero value follows for ever.
type Follower struct {
	Options
	// Turns is the number of prompts after which the run is over.
	Turns int
	// Resumed means that the run starts with earlier turns on the screen, which do not count.
	Resumed bool

	// Exchanges scroll out of the alternate screen, so they are also counted as they end.
	ended   int
	working bool // one has been seen at work since the last one ended
	lastEnd [2]string
	said    string // the last Text
}

// Next returns the report for a screen. Until the turn has ended, its Text
// lacks the tail that may yet be drawn in another way.
func (f *Follower) Next(c *Conversation) (r Report, over bool) {
	if c.raw { // and so will all the others be
		return c.Report(f.Options), true
	}
	n := len(c.exchanges)
	f.count(c)
	if f.Turns > 0 && n > f.Turns && !f.Resumed && c.layout.hasBanner {
		n = f.Turns
	}
	r = c.report(n, f.Options)
	switch {
	case r.State == Permission || r.State == Dialog:
		over = f.Turns > 0
	case f.Resumed && f.ended == 0 && !f.working:
		return (&Conversation{placed: c.placed, lastLine: c.lastLine}).Report(f.Options), false
	case r.State.ended():
		over = f.Turns > 0 && (f.ended >= f.Turns || r.Question != "")
		if over && f.ended < f.Turns { // the dialog keeps the next prompt out
			r.State, r.IsError, r.Subtype = Dialog, true, "error_during_execution"
			r.Problem = c.problem(r, f.Options)
		}
	case r.State == Working:
		r.Text = f.settled(c.exchanges[n-1].texts)
	}
	said := f.said
	if r.Text != "" {
		f.said = r.Text
	}
	// The first line of a truncated text may be the rest of one that has been printed.
	if first, rest, _ := strings.Cut(r.Text, "\n"); r.Truncated && said != "" && strings.Contains(letters(said), letters(first)) {
		r.Text = rest
	}
	return r, over
}

// letters leaves out digits too, because lists are numbered anew.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}

func (f *Follower) count(c *Conversation) {
	shown := 0
	for _, e := range c.exchanges {
		if e.state.ended() {
			shown++
		}
	}
	if last := len(c.exchanges) - 1; last >= 0 {
		e := c.exchanges[last]
		end := [2]string{e.prompt, joinTexts(e.texts)}
		switch isNew := !f.Resumed && e.prompt != "" && end != f.lastEnd; {
		case e.state == Working:
			f.working = true
		case e.state.ended() && (f.working || isNew):
			f.ended, f.working, f.lastEnd = f.ended+1, false, end
		}
	}
	if !f.Resumed {
		f.ended = max(f.ended, shown)
	}
}

func (f *Follower) settled(texts []text) string {
	if len(texts) == 0 {
		return ""
	}
	if texts = slices.Clone(texts); !f.Interim {
		texts = texts[len(texts)-1:]
	}
	last := &texts[len(texts)-1]
	last.markdown = last.markdown[:last.settled]
	return strings.TrimRight(joinTexts(texts), "\n")
}
