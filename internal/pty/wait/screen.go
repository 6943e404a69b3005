package wait

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A Query says which screen to wait for. It is always one that has followed the program's reaction to the last input.
type Query struct {
	// Key returns what counts in a screen. It must not use the terminal.
	Key func(screen.Screen) string
	// Want, if set, is the key to wait for.
	Want *string
	// IsToKeep means that the screen must have stood still for long enough to be stored as the right one.
	IsToKeep bool
	// AwaitsRead means that the program must be waiting for its terminal again, unless that takes too long.
	AwaitsRead bool
	// IsLast means that a program with a timer running gets the time to react to earlier inputs too.
	IsLast bool
}

// screenWait has the facts by which a screen is taken or not.
type screenWait struct {
	state.Observation
	query Query

	isWanted bool
	// isCurrent means that the program has written nothing since the frame that has the key.
	isCurrent bool
	behindFor time.Duration // since it last was
	stillFor  time.Duration // since the key last changed
	// isOld means that the key is that of the screen before the last input.
	isOld    bool
	mayRelay bool // known only if it matters
	// readsAgain means that two polls in a row found the program idle in a plain read. A single poll may catch the read that takes the input.
	readsAgain bool
}

// decide says whether the screen is the one to take.
func (l screenWait) decide() state.Verdict {
	isIdle := l.IsIdle && l.WaitsWithoutTimer() && !l.mayRelay
	isWaitedFor := l.query.Want != nil
	hasLasted := l.stillFor >= state.Flicker && l.IsIdle
	if isWaitedFor { // any thread or process may have a timer that replaces the screen
		isIdle, hasLasted = isIdle && l.ReadsAlone, l.stillFor >= stillToKeep
	}
	isWorking := !l.MayWait() || l.Report.State == screen.Working
	if l.query.IsLast {
		hasLasted = l.stillFor >= state.Reaction
	}
	staysBusy := l.Elapsed >= state.MaxAnimation
	if l.query.IsToKeep || isWaitedFor {
		staysBusy = l.stillFor >= state.MaxBusy
	}
	neverStopsDrawing := l.behindFor >= state.MaxBusy
	switch {
	case l.Unread:
		return state.NotYet(l.WhyNotIdle())
	case !l.isWanted:
		return state.NotYet("the screen differs")
	case l.isOld && !l.reacted().IsOver:
		return state.NotYet("the screen is as it was before the last input, and " + l.reacted().Reason)
	case isWorking && (l.query.IsToKeep || l.query.AwaitsRead && l.Elapsed < state.MaxReaction):
		return state.NotYet("it is not waiting for its terminal")
	case l.query.IsToKeep && l.stillFor < stillToKeep:
		return state.NotYet("the screen has changed")
	case l.isCurrent && (hasLasted || isIdle):
		return state.Over("it has drawn the screen, and has stopped")
	case staysBusy && (l.isCurrent || neverStopsDrawing):
		return state.Over("limit: it has drawn the screen, and goes on drawing or computing")
	}
	return state.NotYet("it may be about to draw more")
}

// reacted decides whether a screen that has not changed is the program's reaction to the last input.
func (l screenWait) reacted() state.Verdict {
	switch {
	case l.mayRelay:
		return l.Reacted(state.SlowReaction)
	case l.readsAgain:
		return state.Over("it has read the input, and waits for more")
	}
	return l.Reacted(state.Reaction)
}

// Screen returns the screen that query asks for. If it fails, it returns the last that it saw.
// The last screen of a program that has ended will do, unless that has crashed.
func Screen(ctx context.Context, t *live.Terminal, query Query) (shown screen.Screen, err error) {
	if showsStart := query.Want != nil && *query.Want != ""; !showsStart {
		err = Start(ctx, t)
	}
	l := screenWait{query: query}
	var key, oldKey string
	version := -1
	before := live.Get(t, live.Screen.BeforeInput)
	if before != nil {
		oldKey = query.Key(*before)
	}
	take := func(now screen.Screen) {
		shown = now
		if next := query.Key(now); next != key {
			key = next
			l.stillFor = 0
		}
		l.isWanted = query.Want == nil || key == *query.Want
		l.isOld = before != nil && key == oldKey
	}
	if err == nil {
		latest, stop := followFrames(t)
		defer stop()
		t.AwaitAnswer()
		err = t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
			l.follow(o)
			if frame := latest(); frame != nil && frame.version != version {
				version = frame.version
				take(frame.screen)
			}
			if l.isCurrent = version == o.Version && !o.Writing; l.isCurrent {
				l.behindFor = 0
			}
			needsReaction := l.isOld || query.IsLast
			l.mayRelay = needsReaction && l.isWanted && o.Raw && t.MayRelay(o)
			return l.decide()
		})
	}
	if err == nil {
		t.With(live.Screen.NoteStart)
		return shown, nil
	}
	take(t.Frame(ctx, false).Screen)
	switch ended := errors.Is(err, live.ErrEnded); {
	case ended && t.Condition().HasCrashed():
		return shown, live.ErrCrashed
	case ended && l.isWanted && t.Condition().HasEnded:
		return shown, nil
	}
	return shown, err
}

// follow carries the times on to another poll.
func (l *screenWait) follow(o state.Observation) {
	l.readsAgain = l.OnlyReads && o.OnlyReads && o.Idle > 0
	l.Observation = o
	l.stillFor += o.Step
	l.behindFor += o.Step
}

// followFrames returns a function that gives the latest whole frame, or nil before the first, until stop is called.
func followFrames(t *live.Terminal) (latest func() *pastScreen, stop func()) {
	var frame atomic.Pointer[pastScreen]
	w := t.StartWatch(func(s live.Screen, _ time.Time) (bool, time.Time) {
		frame.Store(&pastScreen{screen: s.Shown(), version: s.Version()})
		return false, time.Time{}
	})
	return frame.Load, func() { t.EndWatch(w) }
}

// A pastScreen is the screen at some moment.
type pastScreen struct {
	screen  screen.Screen
	version int
}

// stillToKeep is how long a screen must stand still to become a golden one, or to pass as one unless the program is blocked:
//
//	it draws a frame → 200 ms → it fills the list in → stillToKeep → that is stored
const stillToKeep = 300 * time.Millisecond
