package wait

import (
	"context"
	"errors"
	"regexp"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A wait for a status or a title starts at the previous wait's match, as a wait for text starts at the previous match's line:
//
//	"Ready" → "Working" → "Ready": after a wait for Working, only the second Ready counts

// Status returns when the program has reported one of the states since the last input, and has drawn the screen that
// follows the report. If several of the states were reported, it returns the latest.
func Status(ctx context.Context, t *live.Terminal, states []screen.State) (matched screen.State, err error) {
	err = watch(ctx, t, "the program has not reported that status", "the program has reported that status", func(s live.Screen, _ time.Time) (isFound bool, _ time.Time) {
		matched, isFound = s.TakeStatus(states)
		return isFound, time.Time{}
	})
	if err == nil && matched != screen.Working {
		ReportedScreen(ctx, t)
	}
	return matched, err
}

// ReportedScreen returns when the program has drawn the screen that follows its last report, or ctx ends.
func ReportedScreen(ctx context.Context, t *live.Terminal) {
	// If the program exits, its screen is complete too.
	_ = t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.ReportDrawn(o.Elapsed) })
}

// InputHandled returns when the program has reacted to the last input, so that its status and its screen are up to date.
func InputHandled(ctx context.Context, t *live.Terminal) error {
	return t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if o.Report.WorkedSinceInput { // any other report may have been on its way before the input
			return state.Over("the program has reported that it is working")
		}
		return o.Reacted(state.SlowReaction)
	})
}

// Title waits for a matching title. A title that was set since the last input matches at once. An older title matches only
// after the program has reacted to that input and kept the title, so that an old "Ready" is not mistaken for a new one.
func Title(ctx context.Context, t *live.Terminal, re *regexp.Regexp) (title string, err error) {
	decide := func(hasSettled bool) state.Verdict {
		isNew := false
		t.With(func(s live.Screen) { title, isNew = s.TakeTitle(re) })
		switch {
		case isNew:
			return state.Over("the program has set a matching title")
		case !re.MatchString(title):
			return state.NotYet("the title does not match")
		case !hasSettled:
			return state.NotYet("the title is from before the last input")
		}
		return state.Over("the program has kept the title from before the last input")
	}
	err = t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict { return decide(o.Reacted(state.Reaction).IsOver) })
	if errors.Is(err, live.ErrEnded) && decide(true).IsOver {
		return title, nil
	}
	return title, err
}
