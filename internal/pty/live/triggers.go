package live

import (
	"context"
	"slices"
	"sync"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A Trigger is text to look out for, whatever else is going on.
type Trigger struct {
	Pattern match.Pattern
	// Fatal puts it before all others, even those that are already waiting for an answer.
	Fatal bool
	// Once means that it is raised no more than one time. The text that raises it raises no later trigger, but for a fatal one.
	Once bool
}

// maxRaised bounds the triggers that wait for an answer. While there are so many, matches that scroll off raise none.
const maxRaised = 1024

// triggers are checked on each frame. One is open from when it is raised until it
// has been answered, and meanwhile other input waits. The terminal's mu guards them.
type triggers struct {
	all       []trigger
	raised    []raising // in the order in which to answer
	answering bool
	checkedTo int // the number of the screen's top line at the last check
	onChange  signal
	onFatal   func()
	claimed   []match.Match // have raised a trigger that is for one time, in this check

	// question is the text that the rule at work is answering, until it has pressed Enter; see input/secret.go.
	question *match.Match
}

// A raising is one time that a trigger has been raised.
type raising struct {
	index int // in all
	by    match.Match
}

type trigger struct {
	Trigger
	search *match.NewTextSearch
	// prompt is a repainted match, which raises the trigger if the program turns out to be waiting there.
	prompt  *match.Match
	isSpent bool // see Once
}

// check raises a trigger for each new match. The caller holds mu.
func (a *triggers) check(t *Terminal) {
	if len(a.all) == 0 {
		return
	}
	a.checkedTo = t.log.Top()
	view := Screen{t}.View()
	for i := range a.all {
		a.checkOne(t, view, i)
	}
	a.claimed = nil
}

func (a *triggers) checkOne(t *Terminal, view match.View, i int) {
	one := &a.all[i]
	one.prompt = nil
	if one.isSpent {
		return
	}
	if a.hasRoomFor(one) {
		a.raiseMatches(t, view, i)
	}
	if !a.hasRoomFor(one) {
		one.search.Skip()
	}
}

// raiseMatches raises a trigger for each new match, as far as there is room.
func (a *triggers) raiseMatches(t *Terminal, view match.View, i int) {
	one := &a.all[i]
	isWanted := func() bool { return !one.isSpent && a.hasRoomFor(one) }
	shown := sync.OnceValue(Screen{t}.ForEcho)
	isEcho := func(m match.Match) bool { return t.echo.Covers(m, shown()) }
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

// hasRoomFor reports whether the trigger can be raised. There is always room for the first fatal one.
func (a *triggers) hasRoomFor(one *trigger) bool {
	if len(a.raised) < maxRaised {
		return true
	}
	return one.Fatal && !a.hasFatal()
}

func (a *triggers) anyIsFatal() bool {
	return slices.ContainsFunc(a.all, func(one trigger) bool { return one.Fatal })
}

// beforeErasing is called by the terminal, with mu held. A fatal trigger counts text that is in no whole frame:
//
//	ERROR: no space\r\x1b[Kretrying
func (t *Terminal) beforeErasing(rows []screen.Line) {
	t.checkFatalIn(match.ScreenPage(screen.Screen{Lines: rows}))
}

// beforeWiping is called by the terminal, with mu held. After a wipe, no search reads what has scrolled off.
func (t *Terminal) beforeWiping() {
	a := &t.triggers
	scrolledOff := t.log.Page(a.checkedTo, match.View{})
	a.checkedTo = t.log.Top()
	t.checkFatalIn(scrolledOff)
}

// checkFatalIn checks the fatal triggers that have a match on a page which is about to be lost.
// The page is only a quick test: whether the text is new takes the whole screen. The caller holds mu.
func (t *Terminal) checkFatalIn(page match.Page) {
	a := &t.triggers
	isOutput := func(m match.Match) bool { return !t.echo.MayCover(m) } // only a whole frame can tell an echo
	for i := range a.all {
		one := &a.all[i]
		if !one.Fatal || a.hasFatal() || !slices.ContainsFunc(one.Pattern.Find(page, -1), isOutput) {
			continue
		}
		t.syncLog()
		view := Screen{t}.View()
		view.MidWrite = nil // the program has done with this text
		a.checkOne(t, view, i)
	}
}

func (a *triggers) raise(i int, by match.Match) {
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

// raisePrompts raises each trigger that has a prompt. Call it when the program waits for input.
func (a *triggers) raisePrompts() {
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

// raiseUnlessClaimed raises a trigger, unless the match has raised a trigger that is for one time.
func (a *triggers) raiseUnlessClaimed(i int, m match.Match) {
	if !a.all[i].Fatal && slices.ContainsFunc(a.claimed, m.Overlaps) {
		return
	}
	a.raise(i, m)
	if a.all[i].Once {
		a.claimed = append(a.claimed, m)
	}
}

func (a *triggers) open() bool { return len(a.raised) > 0 || a.answering }

func (a *triggers) hasPrompt() bool {
	return slices.ContainsFunc(a.all, func(one trigger) bool { return one.prompt != nil })
}

// raiseBeforeInput is called when other input is about to go, and reports whether a trigger comes first.
// The program has finished drawing by then, even if its last frame has not yet paused.
func (a *triggers) raiseBeforeInput(t *Terminal) bool {
	if !t.frames.whole() || t.frames.write.holdsMatch {
		a.check(t)
	}
	a.raisePrompts()
	return a.open()
}

// NextTrigger takes the last trigger as answered, and returns the index of the next.
// After the program has ended it returns those that are left, and then ErrEnded.
func (t *Terminal) NextTrigger(ctx context.Context) (int, error) {
	a := &t.triggers
	t.mu.Lock()
	defer t.mu.Unlock()
	a.answering = false
	a.question = nil
	a.onChange.raise()
	for len(a.raised) == 0 {
		changed := a.onChange.next()
		hasPrompt := a.hasPrompt()
		if t.reading.Err() != nil {
			return 0, ErrEnded
		}
		t.mu.Unlock()
		if hasPrompt {
			_ = t.Observe(ctx, WakeOnOutput, t.settlePrompts) // the loop checks ctx and the session itself
		} else {
			select {
			case <-changed:
			case <-t.reading.Done():
			case <-ctx.Done():
			}
		}
		t.mu.Lock()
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

// Rearm lets a trigger that is for one time be raised again, because it was not answered.
func (t *Terminal) Rearm(index int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.all[index].isSpent = false
	if t.frames.whole() {
		t.triggers.check(t)
	}
}

// settlePrompts raises the triggers whose prompt the program waits at. It reports
// whether a trigger has been raised, or no prompt is left.
func (t *Terminal) settlePrompts(o state.Observation) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if o.AwaitsInput() && t.frames.whole() {
		t.triggers.raisePrompts()
	}
	return len(t.triggers.raised) > 0 || !t.triggers.hasPrompt()
}

// FatalTrigger returns a fatal trigger that has been raised.
func (t *Terminal) FatalTrigger() (index int, raised bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := &t.triggers
	if a.hasFatal() {
		return a.raised[0].index, true
	}
	return 0, false
}

// UntilFatal returns a context that also ends when a fatal trigger is raised.
func (t *Terminal) UntilFatal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.onFatal = cancel
	if t.triggers.hasFatal() {
		cancel()
	}
	return ctx, cancel
}

func (a *triggers) hasFatal() bool { return len(a.raised) > 0 && a.all[a.raised[0].index].Fatal }

// AwaitAnswered returns when no trigger is open.
func (t *Terminal) AwaitAnswered(ctx context.Context) error {
	for {
		t.mu.Lock()
		open := t.triggers.open()
		changed := t.triggers.onChange.next()
		t.mu.Unlock()
		if !open {
			return nil
		}
		accountOf(ctx).note(state.NotYet("a rule is being carried out"))
		select {
		case <-changed:
		case <-t.reading.Done():
			return ErrEnded
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// FireBeforeInput is called when input is about to be written, and reports whether a trigger must be answered first.
func (s Screen) FireBeforeInput() bool { return s.t.triggers.raiseBeforeInput(s.t) }

// HasOpenTrigger reports whether a trigger has fired, and its rule has not finished.
func (s Screen) HasOpenTrigger() bool { return s.t.triggers.open() }

// HasFatalTrigger reports whether a fatal trigger has fired.
func (s Screen) HasFatalTrigger() bool { return s.t.triggers.hasFatal() }

// Question returns the text that the rule at work is answering, or nil once the rule has pressed Enter.
func (s Screen) Question() *match.Match { return s.t.triggers.question }

// NoteQuestion makes a match that a rule has waited for the text that the rule answers.
func (t *Terminal) NoteQuestion(m match.Match) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.question = &m
}
