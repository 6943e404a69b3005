package live

import (
	"context"
	"slices"
	"sync"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A Trigger is the text that fires a rule. The terminal searches every frame for it.
type Trigger struct {
	Pattern match.Pattern
	// Fatal gives the trigger priority over all others, even those that are already waiting for an answer.
	Fatal bool
	// Once means that the trigger fires at most once. The text that fires it fires no later trigger, except a fatal trigger.
	Once bool
}

// maxFired is the most triggers that can wait for an answer. While the queue is full, matches that scroll off are lost.
const maxFired = 1024

// triggers are checked on each frame. A trigger is open from when it fires until it has been answered, and other
// input waits meanwhile. The terminal's mu guards the fields.
type triggers struct {
	list      []trigger
	fired     []firing // in the order in which to answer
	answering bool
	checkedTo int // the number of the screen's top line at the last check
	onChange  signal
	onFatal   func()
	claimed   []match.Match // the matches that have fired a Once trigger in this check

	// question is the text that the running rule is answering, until the rule presses Enter; see input/secret.go.
	question *match.Match
}

// A firing is one match of a trigger, which awaits an answer.
type firing struct {
	index int // in list
	by    match.Match
}

type trigger struct {
	Trigger
	search *match.NewTextSearch
	// prompt is a repainted match, which fires the trigger if the program turns out to be waiting there.
	prompt  *match.Match
	isSpent bool // see Once
}

// check fires a trigger for each new match. The caller holds mu.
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
		all.fireMatches(t, view, i)
	}
	if !all.hasRoomFor(current) {
		current.search.Skip()
	}
}

// fireMatches fires trigger i for each new match, while the queue has room.
func (all *triggers) fireMatches(t *Terminal, view match.View, i int) {
	current := &all.list[i]
	isWanted := func() bool { return !current.isSpent && all.hasRoomFor(current) }
	shown := sync.OnceValue(Screen{t}.ForEcho)
	isEcho := func(m match.Match) bool { return t.echo.Covers(m, shown()) }
	prompt, hasPrompt := current.search.Take(view, func(m match.Match) bool {
		if !isWanted() {
			return false
		}
		if !isEcho(m) {
			all.fireUnlessClaimed(i, m)
		}
		return true
	})
	if hasPrompt && isWanted() && !isEcho(prompt) {
		current.prompt = new(prompt)
		all.onChange.raise()
	}
}

// hasRoomFor reports whether the queue has room for the trigger. There is always room for the first fatal trigger.
func (all *triggers) hasRoomFor(current *trigger) bool {
	if len(all.fired) < maxFired {
		return true
	}
	return current.Fatal && !all.hasFatal()
}

func (all *triggers) anyIsFatal() bool {
	return slices.ContainsFunc(all.list, func(current trigger) bool { return current.Fatal })
}

// beforeErasing is called by the emulator, with mu held. A fatal trigger also matches text that is in no complete frame:
//
//	ERROR: no space\r\x1b[Kretrying
func (t *Terminal) beforeErasing(rows []screen.Line) {
	t.checkFatalIn(match.ScreenPage(screen.Screen{Lines: rows}))
}

// beforeWiping is called by the emulator, with mu held. After the scrollback is erased, no search reads the lines that were in it.
func (t *Terminal) beforeWiping() {
	all := &t.triggers
	scrolledOff := t.log.Page(all.checkedTo, match.View{})
	all.checkedTo = t.log.Top()
	t.checkFatalIn(scrolledOff)
}

// checkFatalIn checks the fatal triggers that have a match on a page which is about to be erased. The page is only a
// quick filter: deciding whether the text is new needs the whole screen. The caller holds mu.
func (t *Terminal) checkFatalIn(page match.Page) {
	all := &t.triggers
	isOutput := func(m match.Match) bool { return !t.echo.MayCover(m) } // Covers would need a complete frame
	for i := range all.list {
		current := &all.list[i]
		if !current.Fatal || all.hasFatal() || !slices.ContainsFunc(current.Pattern.Find(page, -1), isOutput) {
			continue
		}
		t.syncLog()
		view := Screen{t}.View()
		view.MidWrite = nil // the program has finished writing this text
		all.checkOne(t, view, i)
	}
}

func (all *triggers) fire(i int, by match.Match) {
	all.list[i].isSpent = all.list[i].Once
	if all.list[i].Fatal {
		all.fired = slices.Insert(all.fired, 0, firing{index: i, by: by})
		if all.onFatal != nil {
			all.onFatal()
		}
	} else {
		all.fired = append(all.fired, firing{index: i, by: by})
	}
	all.onChange.raise()
}

// firePrompts fires each trigger that has a prompt. Call it when the program waits for input.
func (all *triggers) firePrompts() {
	for i := range all.list {
		current := &all.list[i]
		if current.prompt == nil {
			continue
		}
		current.search.Accept(*current.prompt)
		all.fireUnlessClaimed(i, *current.prompt)
		current.prompt = nil
	}
	all.claimed = nil
}

// fireUnlessClaimed fires a trigger, unless the trigger is not fatal and the match has already fired a Once trigger.
func (all *triggers) fireUnlessClaimed(i int, m match.Match) {
	if !all.list[i].Fatal && slices.ContainsFunc(all.claimed, m.Overlaps) {
		return
	}
	all.fire(i, m)
	if all.list[i].Once {
		all.claimed = append(all.claimed, m)
	}
}

func (all *triggers) open() bool { return len(all.fired) > 0 || all.answering }

func (all *triggers) hasPrompt() bool {
	return slices.ContainsFunc(all.list, func(current trigger) bool { return current.prompt != nil })
}

// fireBeforeInput is called when other input is about to be sent, and reports whether a trigger must be answered
// first. The program has finished drawing by then, even if its last frame has not yet been declared complete.
func (all *triggers) fireBeforeInput(t *Terminal) bool {
	if !t.frames.whole() || t.frames.write.withholdsMatch {
		all.check(t)
	}
	all.firePrompts()
	return all.open()
}

// NextTrigger marks the previous trigger as answered, waits for the next trigger to fire, and returns its index.
// After the program has ended, it returns the triggers that are still queued, and then ErrEnded.
func (t *Terminal) NextTrigger(ctx context.Context) (int, error) {
	all := &t.triggers
	t.mu.Lock()
	defer t.mu.Unlock()
	all.answering = false
	all.question = nil
	all.onChange.raise()
	for len(all.fired) == 0 {
		changed := all.onChange.next()
		hasPrompt := all.hasPrompt()
		if t.reading.Err() != nil {
			return 0, ErrEnded
		}
		t.mu.Unlock()
		if hasPrompt {
			_ = t.Observe(ctx, WakeOnOutput, t.settlePrompts) // the loop itself checks ctx and the end of the capture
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
	next := all.fired[0]
	if !all.list[next.index].Fatal { // a fatal trigger stays open permanently
		all.fired = all.fired[1:]
	}
	all.answering = true
	all.question = &next.by
	return next.index, nil
}

// Rearm lets a Once trigger fire again, because it was not answered.
func (t *Terminal) Rearm(index int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.list[index].isSpent = false
	if t.frames.whole() {
		t.triggers.check(t)
	}
}

// settlePrompts fires the triggers at whose prompt the program waits. It reports whether a trigger has fired, or no prompt is left.
func (t *Terminal) settlePrompts(o state.Observation) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if o.AwaitsInput() && t.frames.whole() {
		t.triggers.firePrompts()
	}
	return len(t.triggers.fired) > 0 || !t.triggers.hasPrompt()
}

// FatalTrigger returns the index of a fatal trigger that has fired, if any.
func (t *Terminal) FatalTrigger() (index int, fired bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := &t.triggers
	if all.hasFatal() {
		return all.fired[0].index, true
	}
	return 0, false
}

// UntilFatal returns a context that also ends when a fatal trigger fires.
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
	return len(all.fired) > 0 && all.list[all.fired[0].index].Fatal
}

// AwaitRules returns when no trigger is open.
func (t *Terminal) AwaitRules(ctx context.Context) error {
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
func (s Screen) FireBeforeInput() bool { return s.t.triggers.fireBeforeInput(s.t) }

// HasOpenTrigger reports whether a trigger has fired, and its rule has not finished.
func (s Screen) HasOpenTrigger() bool { return s.t.triggers.open() }

// HasFatalTrigger reports whether a fatal trigger has fired.
func (s Screen) HasFatalTrigger() bool { return s.t.triggers.hasFatal() }

// Question returns the text that the running rule is answering, or nil once the rule has pressed Enter.
func (s Screen) Question() *match.Match { return s.t.triggers.question }

// NoteQuestion records that the running rule now answers m, a match that the rule has waited for.
func (t *Terminal) NoteQuestion(m match.Match) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.triggers.question = &m
}
