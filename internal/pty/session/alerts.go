package session

import (
	"context"
	"slices"
	"sync"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// An Alert is text to look out for, whatever else is going on.
type Alert struct {
	Pattern match.Pattern
	// Fatal puts it before all others, even those that are already waiting for an answer.
	Fatal bool
	// Once means that it is raised no more than one time. The text that raises it raises no later alert, but for a fatal one.
	Once bool
}

// maxRaised bounds the alerts that wait for an answer. While there are so many, matches that scroll off raise none.
const maxRaised = 1024

// alerts are checked on each frame. One is open from when it is raised until it
// has been answered, and meanwhile other input waits. The session's mu guards them.
type alerts struct {
	all       []alert
	raised    []raising // in the order in which to answer
	answering bool
	checkedTo int // the number of the screen's top line at the last check
	onChange  signal
	onFatal   func()
	claimed   []match.Match // have raised an alert that is for one time, in this check

	// question is the text that the rule at work is answering, until it has pressed Enter; see secret.go.
	question      *match.Match
	refusesSecret func(state.Snapshot) bool // see Options
}

// A raising is one time that an alert has been raised.
type raising struct {
	index int // in all
	by    match.Match
}

type alert struct {
	Alert
	search *match.NewTextSearch
	// prompt is a repainted match, which raises the alert if the program turns out to be waiting there.
	prompt  *match.Match
	isSpent bool // see Once
}

// check raises an alert for each new match. The caller holds mu.
func (a *alerts) check(s *Session) {
	if len(a.all) == 0 {
		return
	}
	a.checkedTo = s.log.Top()
	view := s.view()
	for i := range a.all {
		a.checkOne(s, view, i)
	}
	a.claimed = nil
}

func (a *alerts) checkOne(s *Session, view match.View, i int) {
	one := &a.all[i]
	one.prompt = nil
	if one.isSpent {
		return
	}
	if a.hasRoomFor(one) {
		a.raiseMatches(s, view, i)
	}
	if !a.hasRoomFor(one) {
		one.search.Skip()
	}
}

// raiseMatches raises an alert for each new match, as far as there is room.
func (a *alerts) raiseMatches(s *Session, view match.View, i int) {
	one := &a.all[i]
	isWanted := func() bool { return !one.isSpent && a.hasRoomFor(one) }
	shown := sync.OnceValue(s.echoScreen)
	isEcho := func(m match.Match) bool { return s.echo.Covers(m, shown()) }
	prompt, hasPrompt := one.search.Take(view, func(m match.Match) bool {
		if !isWanted() {
			return false
		}
		if !isEcho(m) {
			a.raiseUnlessClaimed(i, m)
		}
		return true
	})
	if hasPrompt && isWanted() && !isEcho(prompt) {
		one.prompt = new(prompt)
		a.onChange.raise()
	}
}

// hasRoomFor reports whether the alert can be raised. There is always room for the first fatal one.
func (a *alerts) hasRoomFor(one *alert) bool {
	if len(a.raised) < maxRaised {
		return true
	}
	return one.Fatal && !a.hasFatal()
}

func (a *alerts) anyIsFatal() bool {
	return slices.ContainsFunc(a.all, func(one alert) bool { return one.Fatal })
}

// beforeErasing is called by the terminal, with mu held. A fatal alert counts text that is in no whole frame:
//
//	ERROR: no space\r\x1b[Kretrying
func (s *Session) beforeErasing(rows []screen.Line) {
	s.checkFatalIn(match.ScreenPage(screen.Screen{Lines: rows}))
}

// beforeWiping is called by the terminal, with mu held. After a wipe, no search reads what has scrolled off.
func (s *Session) beforeWiping() {
	a := &s.alerts
	scrolledOff := s.log.Page(a.checkedTo, match.View{})
	a.checkedTo = s.log.Top()
	s.checkFatalIn(scrolledOff)
}

// checkFatalIn checks the fatal alerts that have a match on a page which is about to be lost.
// The page is only a quick test: whether the text is new takes the whole screen. The caller holds mu.
func (s *Session) checkFatalIn(page match.Page) {
	a := &s.alerts
	isOutput := func(m match.Match) bool { return !s.echo.MayCover(m) } // only a whole frame can tell an echo
	for i := range a.all {
		one := &a.all[i]
		if !one.Fatal || a.hasFatal() || !slices.ContainsFunc(one.Pattern.Find(page, -1), isOutput) {
			continue
		}
		s.syncLog()
		view := s.view()
		view.MidWrite = nil // the program has done with this text
		a.checkOne(s, view, i)
	}
}

func (a *alerts) raise(i int, by match.Match) {
	a.all[i].isSpent = a.all[i].Once
	if a.all[i].Fatal {
		a.raised = slices.Insert(a.raised, 0, raising{index: i, by: by})
		if a.onFatal != nil {
			a.onFatal()
		}
	} else {
		a.raised = append(a.raised, raising{index: i, by: by})
	}
	a.onChange.raise()
}

// raisePrompts raises each alert that has a prompt. Call it when the program waits for input.
func (a *alerts) raisePrompts() {
	for i := range a.all {
		one := &a.all[i]
		if one.prompt == nil {
			continue
		}
		one.search.Accept(*one.prompt)
		a.raiseUnlessClaimed(i, *one.prompt)
		one.prompt = nil
	}
	a.claimed = nil
}

// raiseUnlessClaimed raises an alert, unless the match has raised an alert that is for one time.
func (a *alerts) raiseUnlessClaimed(i int, m match.Match) {
	if !a.all[i].Fatal && slices.ContainsFunc(a.claimed, m.Overlaps) {
		return
	}
	a.raise(i, m)
	if a.all[i].Once {
		a.claimed = append(a.claimed, m)
	}
}

func (a *alerts) open() bool { return len(a.raised) > 0 || a.answering }

func (a *alerts) hasPrompt() bool {
	return slices.ContainsFunc(a.all, func(one alert) bool { return one.prompt != nil })
}

// raiseBeforeInput is called when other input is about to go, and reports whether an alert comes first.
// The program has finished drawing by then, even if its last frame has not yet paused.
func (a *alerts) raiseBeforeInput(s *Session) bool {
	if !s.frames.whole() || s.frames.write.holdsMatch {
		a.check(s)
	}
	a.raisePrompts()
	return a.open()
}

// NextAlert takes the last alert as answered, and returns the index of the next.
// After the program has ended it returns those that are left, and then ErrEnded.
func (s *Session) NextAlert(ctx context.Context) (int, error) {
	a := &s.alerts
	s.mu.Lock()
	defer s.mu.Unlock()
	a.answering = false
	a.question = nil
	a.onChange.raise()
	for len(a.raised) == 0 {
		changed := a.onChange.next()
		hasPrompt := a.hasPrompt()
		if s.reading.Err() != nil {
			return 0, ErrEnded
		}
		s.mu.Unlock()
		if hasPrompt {
			_ = s.observe(ctx, wakeOnOutput, s.settlePrompts) // the loop checks ctx and the session itself
		} else {
			select {
			case <-changed:
			case <-s.reading.Done():
			case <-ctx.Done():
			}
		}
		s.mu.Lock()
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
	}
	next := a.raised[0]
	if !a.all[next.index].Fatal { // that one stays open for good
		a.raised = a.raised[1:]
	}
	a.answering = true
	a.question = &next.by
	return next.index, nil
}

// Rearm lets an alert that is for one time be raised again, because it was not answered.
func (s *Session) Rearm(index int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alerts.all[index].isSpent = false
	if s.frames.whole() {
		s.alerts.check(s)
	}
}

// settlePrompts raises the alerts whose prompt the program waits at. It reports
// whether an alert has been raised, or no prompt is left.
func (s *Session) settlePrompts(o state.Observation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o.AwaitsInput() && s.frames.whole() {
		s.alerts.raisePrompts()
	}
	return len(s.alerts.raised) > 0 || !s.alerts.hasPrompt()
}

// FatalAlert returns a fatal alert that has been raised.
func (s *Session) FatalAlert() (index int, raised bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &s.alerts
	if a.hasFatal() {
		return a.raised[0].index, true
	}
	return 0, false
}

// UntilFatal returns a context that also ends when a fatal alert is raised.
func (s *Session) UntilFatal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alerts.onFatal = cancel
	if s.alerts.hasFatal() {
		cancel()
	}
	return ctx, cancel
}

func (a *alerts) hasFatal() bool { return len(a.raised) > 0 && a.all[a.raised[0].index].Fatal }

// AwaitAnswered returns when no alert is open.
func (s *Session) AwaitAnswered(ctx context.Context) error {
	for {
		s.mu.Lock()
		open := s.alerts.open()
		changed := s.alerts.onChange.next()
		s.mu.Unlock()
		if !open {
			return nil
		}
		accountOf(ctx).note(state.NotYet("a rule is being carried out"))
		select {
		case <-changed:
		case <-s.reading.Done():
			return ErrEnded
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
