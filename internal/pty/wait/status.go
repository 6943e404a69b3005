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

// A wait for a status or a title starts at the one that met the wait before, as a wait for text starts at its line:
//
//	"Ready" → "Working" → "Ready": after a wait for Working, only the second Ready counts

// Status returns when the program has reported one of the states since the
// last input, and the screen that follows the report is whole. Of several, it returns the latest.
func Status(ctx context.Context, t *live.Terminal, states []screen.State) (met screen.State, err error) {
	err = watch(ctx, t, "the program has not reported that status", "the program has reported that status", func(s live.Screen, _ time.Time) (isFound bool, _ time.Time) {
		met, isFound = s.TakeStatus(states)
		return isFound, time.Time{}
	})
	if err == nil && met != screen.Working {
		ReportedScreen(ctx, t)
	}
	return met, err
}

// ReportedScreen returns when the screen that follows the last report is whole, or ctx ends.
func ReportedScreen(ctx context.Context, t *live.Terminal) {
	// If the program ends, its screen is whole too.
	_ = t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.ReportDrawn(o.Elapsed) })
}

// InputHandled returns when the status and the screen are no longer those from before the last input.
func InputHandled(ctx context.Context, t *live.Terminal) error {
	return t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if o.Report.WorkedSinceInput { // any other report may have been on its way before the input
			return state.Over("the program has reported that it is working")
		}
		return o.Reacted(state.SlowReaction)
	})
}

// Title returns a title that matches. One that was set since the last input
// counts at once. An older one counts when the program has dealt with that
// input and kept it, so that a "Ready" from before is not taken for the next.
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
