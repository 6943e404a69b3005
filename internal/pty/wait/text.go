package wait

import (
	"context"
	"errors"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
)

// The reasons that a wait for text gives in a trace.
const (
	textMissing = "the text is not on the screen"
	textShown   = "the text is on the screen"
)

// Text waits for text that is on the screen, or has scrolled off since the last input. Scrolled-off lines before line from are ignored.
func Text(ctx context.Context, t *live.Terminal, pattern match.Pattern, from int) (m match.Match, err error) {
	search := newSearch(t, pattern, from)
	err = watch(ctx, t, textMissing, textShown, func(s live.Screen, _ time.Time) (found bool, _ time.Time) {
		m, found = search.Next(s.View())
		if found {
			m.Printed = s.Printed()
			s.NoteMatch()
		}
		return found, time.Time{}
	})
	return m, err
}

func newSearch(t *live.Terminal, pattern match.Pattern, from int) *match.Search {
	return live.Get(t, func(s live.Screen) *match.Search { return s.Log().Search(pattern, from) })
}

func newTextSearch(t *live.Terminal, pattern match.Pattern) *match.NewTextSearch {
	return live.Get(t, func(s live.Screen) *match.NewTextSearch { return s.Log().SearchNew(pattern) })
}

// NewText waits for text that is new since the last input; see match.NewTextSearch.
func NewText(ctx context.Context, t *live.Terminal, pattern match.Pattern) (match.Match, error) {
	n := &newTextWait{t: t, search: newTextSearch(t, pattern), verdict: match.NotNew}
	n.watcher = t.StartWatch(n.check)
	defer t.EndWatch(n.watcher)
	for {
		if err := watch(ctx, t, "the text has not been printed since the last input", "the text is new", n.hasCandidate); err != nil {
			return match.Match{}, n.explainOldText(ctx, pattern, err)
		}
		err := n.awaitDecision(ctx)
		if n.matched {
			return n.found, nil
		}
		if err != nil {
			return match.Match{}, err
		}
	}
}

// A newTextWait is one call of NewText. A repainted prompt is new only if the program then waits at it, which
// requires polling. Meanwhile the watcher keeps running, so that no frame is missed.
type newTextWait struct {
	t       *live.Terminal
	search  *match.NewTextSearch
	watcher *live.Watcher
	matched bool

	// These fields describe the latest frame. The screen's lock guards them.
	found   match.Match
	verdict match.Verdict
}

func (n *newTextWait) check(s live.Screen, _ time.Time) (done bool, again time.Time) {
	view := s.View()
	n.found, n.verdict = n.search.Next(view)
	for n.verdict == match.New && s.Echo().CoversEntered(n.found) {
		n.search.Accept(n.found)
		n.found, n.verdict = n.search.Next(view)
	}
	n.found.Printed = s.Printed()
	isNew := n.verdict == match.New
	if isNew {
		s.NoteMatch()
	}
	return isNew, time.Time{}
}

// hasCandidate is a check for text that is new, or may be.
func (n *newTextWait) hasCandidate(s live.Screen, _ time.Time) (done bool, again time.Time) {
	s.CatchUp(n.watcher)
	return n.verdict != match.NotNew, time.Time{}
}

// An OldText error is the failure of a wait for new text that is on the screen, but was drawn before the last input.
type OldText struct{ error }

func (e OldText) Unwrap() error { return e.error }

// OldTextRemark is the end of a message about an OldText error. It is "" for any other error.
func OldTextRemark(err error) string {
	if _, isOld := errors.AsType[OldText](err); !isOld {
		return ""
	}
	return "; the text is on the screen, but is not new since the last input, and only --wait matches old text"
}

// explainOldText wraps err in OldText if the text is on the screen, which is the usual reason that this wait fails.
func (n *newTextWait) explainOldText(ctx context.Context, pattern match.Pattern, err error) error {
	if !live.Get(n.t, func(s live.Screen) bool { return len(s.Find(pattern)) > 0 }) {
		return err
	}
	live.Note(ctx, state.NotYet("the text is on the screen, but is not new since the last input"))
	return OldText{err}
}

// awaitDecision returns when the candidate has been accepted as new, or has disappeared.
func (n *newTextWait) awaitDecision(ctx context.Context) error {
	if n.decide(false) {
		return nil
	}
	err := n.t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		if n.decide(o.AwaitsInput()) {
			return state.Over("the text is new, or is a question that is asked again")
		}
		return state.NotYet("the text has been drawn again, and the program does not wait at it")
	})
	if errors.Is(err, live.ErrEnded) {
		n.decide(false) // the last frame may have new text
	}
	return err
}

// decide sets matched, and reports whether the candidate has been accepted as new, or has disappeared.
func (n *newTextWait) decide(awaitsInput bool) bool {
	return live.Get(n.t, func(s live.Screen) bool {
		asksAgain := n.verdict == match.NewIfWaiting && awaitsInput && s.IsWhole()
		n.matched = n.verdict == match.New || asksAgain
		if asksAgain {
			s.NoteMatch()
		}
		if n.matched {
			s.EndWatch(n.watcher)
		}
		return n.matched || n.verdict == match.NotNew
	})
}

// Cut is like Text, but also ends the capture as soon as the program has finished drawing the text. If the text is
// from before the last input, Cut first waits for the reaction to that input:
//
//	"Menu: one" → Down → 500 ms → "Menu: two": a Cut at "Menu" keeps the second screen
func Cut(ctx context.Context, t *live.Terminal, pattern match.Pattern, from int) error {
	newText := newTextSearch(t, pattern)
	reacted := false
	for {
		search := newSearch(t, pattern, from)
		var isNew, isCut bool
		err := watch(ctx, t, textMissing, textShown, func(s live.Screen, _ time.Time) (bool, time.Time) {
			view := s.View()
			_, found := search.Next(view)
			_, verdict := newText.Next(view)
			isNew = verdict == match.New
			isUpToDate := isNew || reacted
			// At the end of a synchronized update, end the capture at once, before the next update can replace the frame.
			mayCut := s.IsSynchronized() && !s.HasOpenTrigger()
			isCut = found && isUpToDate && mayCut
			if isCut {
				s.Freeze()
			}
			return found, time.Time{}
		})
		if err != nil || isCut {
			return err
		}
		if !isNew && !reacted {
			Reaction(ctx, t)
			reacted = true
		}
		if cutOnceDrawn(ctx, t, search) {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// cutOnceDrawn waits until the program stops drawing, or has computed for live.FramePause. It then ends the capture
// if the text is still there, and reports whether it did.
func cutOnceDrawn(ctx context.Context, t *live.Terminal, search *match.Search) (cut bool) {
	if t.AwaitRules(ctx) != nil && t.Context().Err() == nil {
		return false
	}
	// If the program or ctx ends, the screen is taken as it is.
	_ = t.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool { return o.FinishedDrawing(live.FramePause).IsOver })
	_ = t.OnFrame(ctx, func(s live.Screen) {
		_, cut = search.Next(s.View())
		if cut {
			s.Freeze()
		}
	})
	return cut
}

// AnyText returns when the screen is not blank.
func AnyText(ctx context.Context, t *live.Terminal) error {
	return watch(ctx, t, "the screen is blank", "the screen has text", func(s live.Screen, _ time.Time) (bool, time.Time) {
		return s.HasText(), time.Time{}
	})
}

// Visible waits for text that is on the screen now.
func Visible(ctx context.Context, t *live.Terminal, pattern match.Pattern) (m match.Match, err error) {
	err = watch(ctx, t, textMissing, textShown, func(s live.Screen, _ time.Time) (bool, time.Time) {
		found := s.Find(pattern)
		if len(found) > 0 {
			m = found[0]
		}
		return len(found) > 0, time.Time{}
	})
	return m, err
}
