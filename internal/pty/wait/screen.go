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

// A Query says which screen to wait for. A screen is accepted only after the program has reacted to the last input.
type Query struct {
	// Key returns the part of a screen that is compared. It must not use the terminal.
	Key func(screen.Screen) string
	// Want, if set, is the key to wait for.
	Want *string
	// ForUpdate means that the screen must be stable for long enough to be stored as a golden screen.
	ForUpdate bool
	// AwaitsRead means that the program must be waiting for its terminal again, unless that takes too long.
	AwaitsRead bool
	// IsLast gives a program with a running timer the time to react to earlier inputs too.
	IsLast bool
}

// screenWait has the facts that decide whether a screen is accepted.
type screenWait struct {
	state.Observation
	query Query

	isWanted bool
	// isCurrent means that the program has written nothing since the frame that has the key.
	isCurrent bool
	behindFor time.Duration // since isCurrent was last true
	stableFor time.Duration // since the key last changed
	// isOld means that the key is the same as before the last input.
	isOld    bool
	mayRelay bool // set only if the decision needs it
	// readsAgain means that two consecutive polls found the program idle in a plain read. One poll may see the read that gets the input.
	readsAgain bool
}

// decide says whether to accept the screen.
func (w screenWait) decide() state.Verdict {
	isIdle := w.IsIdle && w.WaitsWithoutTimer() && !w.mayRelay
	isWaitedFor := w.query.Want != nil
	hasLasted := w.stableFor >= state.Flicker && w.IsIdle
	if isWaitedFor { // any thread or process may have a timer that replaces the screen
		isIdle, hasLasted = isIdle && w.ReadsAlone, w.stableFor >= minStableTime
	}
	isWorking := !w.MayWait() || w.Report.State == screen.Working
	if w.query.IsLast {
		hasLasted = w.stableFor >= state.Reaction
	}
	staysBusy := w.Elapsed >= state.MaxAnimation
	if w.query.ForUpdate || isWaitedFor {
		staysBusy = w.stableFor >= state.MaxBusy
	}
	neverStopsDrawing := w.behindFor >= state.MaxBusy
	switch {
	case w.Unread:
		return state.NotYet(w.WhyNotIdle())
	case !w.isWanted:
		return state.NotYet("the screen differs")
	case w.isOld && !w.reacted().IsOver:
		return state.NotYet("the screen is as it was before the last input, and " + w.reacted().Reason)
	case isWorking && (w.query.ForUpdate || w.query.AwaitsRead && w.Elapsed < state.MaxReaction):
		return state.NotYet("the program is not waiting for its terminal")
	case w.query.ForUpdate && w.stableFor < minStableTime:
		return state.NotYet("the screen has changed")
	case w.isCurrent && (hasLasted || isIdle):
		return state.Over("the program has drawn the screen, and has stopped")
	case staysBusy && (w.isCurrent || neverStopsDrawing):
		return state.Over("limit: the program has drawn the screen, and is still drawing or computing")
	}
	return state.NotYet("the program may be about to draw more")
}

// reacted decides whether a screen that has not changed is the program's reaction to the last input.
func (w screenWait) reacted() state.Verdict {
	switch {
	case w.mayRelay:
		return w.Reacted(state.SlowReaction)
	case w.readsAgain:
		return state.Over("the program has read the input, and waits for more")
	}
	return w.Reacted(state.Reaction)
}

// Screen returns the screen that query asks for. On failure it returns the current screen with the error. The last
// screen of a program that has exited is accepted too, unless the program crashed.
func Screen(ctx context.Context, t *live.Terminal, query Query) (shown screen.Screen, err error) {
	if showsStart := query.Want != nil && *query.Want != ""; !showsStart {
		err = Start(ctx, t)
	}
	w := screenWait{query: query}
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
			w.stableFor = 0
		}
		w.isWanted = query.Want == nil || key == *query.Want
		w.isOld = before != nil && key == oldKey
	}
	if err == nil {
		latest, stop := followFrames(t)
		defer stop()
		t.AwaitOutput()
		err = t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
			w.follow(o)
			if frame := latest(); frame != nil && frame.version != version {
				version = frame.version
				take(frame.screen)
			}
			if w.isCurrent = version == o.Version && !o.Writing; w.isCurrent {
				w.behindFor = 0
			}
			needsReaction := w.isOld || query.IsLast
			w.mayRelay = needsReaction && w.isWanted && o.Raw && t.MayRelay(o)
			return w.decide()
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
	case ended && w.isWanted && t.Condition().HasEnded:
		return shown, nil
	}
	return shown, err
}

// follow updates the facts and the durations for a new poll.
func (w *screenWait) follow(o state.Observation) {
	w.readsAgain = w.OnlyReads && o.OnlyReads && o.Idle > 0
	w.Observation = o
	w.stableFor += o.Step
	w.behindFor += o.Step
}

// followFrames returns a function that gives the latest complete frame, or nil before the first, until stop is called.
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

// minStableTime is how long a screen must be unchanged to be stored as golden, or to match a golden screen unless the program is blocked:
//
//	the program draws a frame → 200 ms → it fills in the list → minStableTime → that screen is stored
const minStableTime = 300 * time.Millisecond
