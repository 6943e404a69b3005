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
	list      []trigger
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
	index int // in list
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
func (all *triggers) check(t *Terminal) {
	if len(all.list) == 0 {
		return
	}
	all.checkedTo = t.log.Top()
	view := Screen{t}.View()
	for i := range all.list {
		all.checkOne(t, view, i)
	}
	all.claimed = nil
}

func (all *triggers) checkOne(t *Terminal, view match.View, i int) {
	current := &all.list[i]
	current.prompt = nil
	if current.isSpent {
		return
	}
	if all.hasRoomFor(current) {
		all.raiseMatches(t, view, i)
	}
	if !all.hasRoomFor(current) {
		current.search.Skip()
	}
}

// raiseMatches raises a trigger for each new match, as far as there is room.
func (all *triggers) raiseMatches(t *Terminal, view match.View, i int) {
	current := &all.list[i]
	isWanted := func() bool { return !current.isSpent && all.hasRoomFor(current) }
	shown := sync.OnceValue(Screen{t}.ForEcho)
	isEcho := func(m match.Match) bool { return t.echo.Covers(m, shown()) }
	prompt, hasPrompt := current.search.Take(view, func(m match.Match) bool {
		if !isWanted() {
			return false
		}
		if !isEcho(m) {
			all.raiseUnlessClaimed(i, m)
		}
		return true
	})
	if hasPrompt && isWanted() && !isEcho(prompt) {
		current.prompt = new(prompt)
		all.onChange.raise()
	}
}

// hasRoomFor reports whether the trigger can be raised. There is always room for the first fatal one.
func (all *triggers) hasRoomFor(current *trigger) bool {
	if len(all.raised) < maxRaised {
		return true
	}
	return current.Fatal && !all.hasFatal()
}

func (all *triggers) anyIsFatal() bool {
	return slices.ContainsFunc(all.list, func(current trigger) bool { return current.Fatal })
}

// beforeErasing is called by the terminal, with mu held. A fatal trigger counts text that is in no whole frame:
//
//	ERROR: no space\r\x1b[Kretrying
func (t *Terminal) beforeErasing(rows []screen.Line) {
	t.checkFatalIn(match.ScreenPage(screen.Screen{Lines: rows}))
}

// beforeWiping is called by the terminal, with mu held. After a wipe, no search reads what has scrolled off.
func (t *Terminal) beforeWiping() {
	all := &t.triggers
	scrolledOff := t.log.Page(all.checkedTo, match.View{})
	all.checkedTo = t.log.Top()
	t.checkFatalIn(scrolledOff)
}

// checkFatalIn checks the fatal triggers that have a match on a page which is about to be lost.
// The page is only a quick test: whether the text is new takes the whole screen. The caller holds mu.
func (t *Terminal) checkFatalIn(page match.Page) {
	all := &t.triggers
	isOutput := func(m match.Match) bool { return !t.echo.MayCover(m) } // only a whole frame can tell an echo
	for i := range all.list {
		current := &all.list[i]
		if !current.Fatal || all.hasFatal() || !slices.ContainsFunc(current.Pattern.Find(page, -1), isOutput) {
			continue
		}
		t.syncLog()
		view := Screen{t}.View()
		view.MidWrite = nil // the program has done with this text
		all.checkOne(t, view, i)
	}
}

func (all *triggers) raise(i int, by match.Match) {
	all.list[i].isSpent = all.list[i].Once
	if all.list[i].Fatal {
		all.raised = slices.Insert(all.raised, 0, raising{index: i, by: by})
		if all.onFatal != nil {
			all.onFatal()
		}
	} else {
		all.raised = append(all.raised, raising{index: i, by: by})
	}
	all.onChange.raise()
}

// raisePrompts raises each trigger that has a prompt. Call it when the program waits for input.
func (all *triggers) raisePrompts() {
	for i := range all.list {
		current := &all.list[i]
		if current.prompt == nil {
			continue
		}
		current.search.Accept(*current.prompt)
		all.raiseUnlessClaimed(i, *current.prompt)
		current.prompt = nil
	}
	all.claimed = nil
}

// raiseUnlessClaimed raises a trigger, unless the match has raised a trigger that is for one time.
func (all *triggers) raiseUnlessClaimed(i int, m match.Match) {
	if !all.list[i].Fatal && slices.ContainsFunc(all.claimed, m.Overlaps) {
		return
	}
	all.raise(i, m)
	if all.list[i].Once {
		all.claimed = append(all.claimed, m)
	}
}

func (all *triggers) open() bool { return len(all.raised) > 0 || all.answering }

func (all *triggers) hasPrompt() bool {
	return slices.ContainsFunc(all.list, func(current trigger) bool { return current.prompt != nil })
}

// raiseBeforeInput is called when other input is about to go, and reports whether a trigger comes first.
// The program has finished drawing by then, even if its last frame has not yet paused.
func (all *triggers) raiseBeforeInput(t *Terminal) bool {
	if !t.frames.whole() || t.frames.write.holdsMatch {
		all.check(t)
	}
	all.raisePrompts()
	return all.open()
}

// NextTrigger takes the last trigger as answered, and returns the index of the next.
// After the program has ended it returns those that are left, and then ErrEnded.
func (t *Terminal) NextTrigger(ctx context.Context) (int, error) {
	all := &t.triggers
	t.mu.Lock()
	defer t.mu.Unlock()
	all.answering = false
	all.question = nil
	all.onChange.raise()
	for len(all.raised) == 0 {
		changed := all.onChange.next()
		hasPrompt := all.hasPrompt()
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
	next := all.raised[0]
	if !all.list[next.index].Fatal { // that one stays open for good
		all.raised = all.raised[1:]
	}
	all.answering = true
	all.question = &next.by
	return next.index, nil
}

// Rearm lets a trigger that is for one time be raised again, because it was not answered.
func (t *Terminal) Rearm(index int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.list[index].isSpent = false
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
	all := &t.triggers
	if all.hasFatal() {
		return all.raised[0].index, true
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

func (all *triggers) hasFatal() bool {
	return len(all.raised) > 0 && all.list[all.raised[0].index].Fatal
}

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
		accountOf(ctx).note(state.NotYet("a rule is still running"))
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
