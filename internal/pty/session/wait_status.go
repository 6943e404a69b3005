package session

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A wait for a status or a title starts at the one that met the wait before, as a wait for text starts at its line:
//
//	"Ready" → "Working" → "Ready": after a wait for Working, only the second Ready counts

// WaitStatus returns when the program has reported one of the states since the
// last input, and the screen that follows the report is whole. Of several, it returns the latest.
func (s *Session) WaitStatus(ctx context.Context, states []screen.State) (met screen.State, err error) {
	isWanted := func(reported screen.State) bool { return slices.Contains(states, reported) }
	err = s.awaitText(ctx, "it has not reported that status", "it has reported that status", func(time.Time) (bool, time.Time) {
		r := &s.reports
		first := slices.IndexFunc(r.inOrder, isWanted)
		if first < 0 {
			return false, time.Time{}
		}
		r.inOrder = r.inOrder[first:]
		for _, reported := range r.inOrder {
			if isWanted(reported) {
				met = reported
			}
		}
		return true, time.Time{}
	})
	if err == nil && met != screen.Working {
		s.AwaitReportedScreen(ctx)
	}
	return met, err
}

// AwaitReportedScreen returns when the screen that follows the last report is whole, or ctx ends.
func (s *Session) AwaitReportedScreen(ctx context.Context) {
	// If the program ends, its screen is whole too.
	_ = s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict { return o.ReportDrawn(o.Elapsed) })
}

// AwaitInputHandled returns when the status and the screen are no longer those from before the last input.
func (s *Session) AwaitInputHandled(ctx context.Context) error {
	return s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict {
		if o.Report.WorkedSinceInput { // any other report may have been on its way before the input
			return state.Over("it has reported work")
		}
		return o.Reacted(state.SlowReaction)
	})
}

// WaitTitle returns a title that matches. One that was set since the last input
// counts at once. An older one counts when the program has dealt with that
// input and kept it, so that a "Ready" from before is not taken for the next.
func (s *Session) WaitTitle(ctx context.Context, re *regexp.Regexp) (title string, err error) {
	decide := func(hasSettled bool) state.Verdict {
		s.mu.Lock()
		defer s.mu.Unlock()
		r := &s.reports
		title = r.title
		if at := slices.IndexFunc(r.titles, re.MatchString); at >= 0 {
			r.titles = r.titles[at:]
			title = r.titles[0]
			return state.Over("it has set such a title")
		}
		switch {
		case !re.MatchString(title):
			return state.NotYet("the title does not match")
		case !hasSettled:
			return state.NotYet("the title is from before the last input")
		}
		return state.Over("it has kept the title from before the last input")
	}
	err = s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict { return decide(o.Reacted(state.Reaction).IsOver) })
	if errors.Is(err, ErrEnded) && decide(true).IsOver {
		return title, nil
	}
	return title, err
}
