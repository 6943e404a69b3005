package session

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
)

// Each wait returns when it is met, or ErrEnded as soon as it no longer can be.

// The reasons of a wait for text.
const (
	textMissing = "the text is not on the screen"
	textShown   = "the text is on the screen"
)

// Wait waits for text that is on the screen, or has scrolled off it since the
// last input. Lines that have scrolled off count from the one numbered from.
func (s *Session) Wait(ctx context.Context, pattern match.Pattern, from int) (m match.Match, err error) {
	s.mu.Lock()
	search := s.log.Search(pattern, from)
	s.mu.Unlock()
	err = s.awaitText(ctx, textMissing, textShown, func(time.Time) (found bool, _ time.Time) {
		m, found = search.Next(s.view())
		if found {
			s.noteTextMet()
		}
		return found, time.Time{}
	})
	return m, err
}

// WaitNew waits for text that is new since the last input; see match.NewTextSearch.
func (s *Session) WaitNew(ctx context.Context, pattern match.Pattern) (match.Match, error) {
	n := &newTextWait{s: s, search: s.log.SearchNew(pattern), verdict: match.NotNew}
	n.watcher = s.startWatch(n.check)
	defer s.endWatch(n.watcher)
	for {
		if err := s.awaitText(ctx, "the text has not been printed since the last input", "the text is new", n.hasCandidate); err != nil {
			return match.Match{}, n.explainOldText(ctx, pattern, err)
		}
		err := n.awaitDecision(ctx)
		if n.met {
			return n.found, nil
		}
		if err != nil {
			return match.Match{}, err
		}
	}
}

// A newTextWait is one call of WaitNew. A prompt that has been repainted is new only
// if the program then waits at it, which takes polling. Meanwhile the watcher
// goes on, so that no frame is missed.
type newTextWait struct {
	s       *Session
	search  *match.NewTextSearch
	watcher *watcher
	met     bool

	// Of the latest frame. The session's mu guards them.
	found   match.Match
	verdict match.Verdict
}

func (n *newTextWait) check(time.Time) (done bool, again time.Time) {
	view := n.s.view()
	n.found, n.verdict = n.search.Next(view)
	for n.verdict == match.New && n.s.echo.CoversEntered(n.found) {
		n.search.Accept(n.found)
		n.found, n.verdict = n.search.Next(view)
	}
	isNew := n.verdict == match.New
	if isNew {
		n.s.noteTextMet()
	}
	return isNew, time.Time{}
}

// hasCandidate is a check for text that is new, or may be.
func (n *newTextWait) hasCandidate(time.Time) (done bool, again time.Time) {
	n.s.catchUp(n.watcher)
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

// explainOldText adds to err the usual reason that such a wait fails, if that holds.
func (n *newTextWait) explainOldText(ctx context.Context, pattern match.Pattern, err error) error {
	n.s.mu.Lock()
	defer n.s.mu.Unlock()
	if len(pattern.Find(n.s.visible(), 1)) == 0 {
		return err
	}
	accountOf(ctx).note(state.NotYet("the text is on the screen, but is not new since the last input"))
	return OldText{err}
}

// awaitDecision returns when the candidate has met the wait, or has gone.
func (n *newTextWait) awaitDecision(ctx context.Context) error {
	if n.decide(false) {
		return nil
	}
	err := n.s.await(ctx, wakeOnOutput, func(o state.Observation) state.Verdict {
		if n.decide(o.AwaitsInput()) {
			return state.Over("the text is new, or is a question that is asked again")
		}
		return state.NotYet("the text has been drawn again, and the program does not wait at it")
	})
	if errors.Is(err, ErrEnded) {
		n.decide(false) // the last frame may have new text
	}
	return err
}

// decide sets met, and reports whether the candidate has met the wait, or has gone.
func (n *newTextWait) decide(awaitsInput bool) bool {
	s := n.s
	s.mu.Lock()
	defer s.mu.Unlock()
	asksAgain := n.verdict == match.NewIfWaiting && awaitsInput && s.frames.whole()
	n.met = n.verdict == match.New || asksAgain
	if n.met {
		delete(s.watchers, n.watcher)
	}
	return n.met || n.verdict == match.NotNew
}

// WaitGone waits until text is not on the screen, and is not just being drawn again.
// If it has gone with a program that has crashed, the error is ErrCrashed.
func (s *Session) WaitGone(ctx context.Context, pattern match.Pattern) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	s.AwaitReaction(ctx)
	if err := s.awaitAbsence(ctx, pattern); err != nil {
		return err
	}
	// A program restores the terminal before it dies. If ctx ends meanwhile, the text has still gone.
	_ = s.observe(ctx, wakeOnOutput, func(o state.Observation) bool {
		return o.FinishedDrawing(state.Flicker).IsOver && !s.isEnding()
	})
	if _, exited := s.Status(); exited && s.Condition().HasCrashed() {
		return ErrCrashed
	}
	return nil
}

// isEnding reports whether the program's process has gone, which the session is about to learn.
func (s *Session) isEnding() bool {
	leader := s.program.Tree().Leader
	return leader > 0 && !child.Alive(leader)
}

func (s *Session) awaitAbsence(ctx context.Context, pattern match.Pattern) error {
	var goneSince time.Time
	gone := func(now time.Time) (bool, time.Time) {
		if len(pattern.Find(s.visible(), 1)) > 0 {
			goneSince = time.Time{}
			return false, time.Time{}
		}
		if goneSince.IsZero() {
			goneSince = s.frames.lastOutput
		}
		return s.reading.Err() != nil || now.Sub(goneSince) >= state.Flicker, goneSince.Add(state.Flicker)
	}
	err := s.awaitText(ctx, textShown, textMissing, gone)
	if err == nil || goneSince.IsZero() {
		return err
	}
	// The text was gone as the time ran out. One frame cannot tell that from a flicker, so watch a little longer.
	overtime, cancel := context.WithTimeout(context.WithoutCancel(ctx), state.Flicker+maxFrameWait)
	defer cancel()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && s.watch(overtime, gone) == nil {
		return nil
	}
	return err
}

// WaitStable returns when the screen's text has not changed for d, or the program has
// ended. What ignore matches does not count, and nor does time in which we held the program up.
func (s *Session) WaitStable(ctx context.Context, d time.Duration, ignore []*regexp.Regexp) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	s.AwaitReaction(ctx)
	var last string
	changed := true
	w := s.startWatch(func(time.Time) (bool, time.Time) {
		text := without(s.visible().Text(), ignore)
		changed = changed || text != last
		last = text
		return false, time.Time{}
	})
	defer s.endWatch(w)
	var stillFor, heldUp time.Duration
	err := s.await(ctx, wakeOnTurnEnd, func(o state.Observation) state.Verdict {
		s.mu.Lock()
		defer s.mu.Unlock()
		heldBefore := heldUp
		heldUp = s.frames.heldUp.Total()
		stillFor += max(o.Step-(heldUp-heldBefore), 0)
		if changed {
			stillFor = 0
			changed = false
		}
		switch {
		case stillFor < d:
			return state.NotYet("the screen's text has changed")
		case (!o.IsWhole || o.Writing) && stillFor < d+maxFrameWait: // the frame may turn out to differ
			return state.NotYet("a frame is half drawn")
		}
		return state.Over("the screen's text has stood still")
	})
	if errors.Is(err, ErrEnded) {
		return nil
	}
	return err
}

// without removes what the expressions match, and the white space that this leaves at the ends of lines.
func without(text string, ignore []*regexp.Regexp) string {
	for _, re := range ignore {
		text = re.ReplaceAllLiteralString(text, "")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// CutAt is Wait, and cuts the capture as soon as the program has finished drawing
// the text. If the text is from before the last input, the reaction to that is drawn first:
//
//	"Menu: one" → Down → 500 ms → "Menu: two": a cut at "Menu" keeps this one
func (s *Session) CutAt(ctx context.Context, pattern match.Pattern, from int) error {
	newSearch := s.log.SearchNew(pattern)
	reacted := false
	for {
		s.mu.Lock()
		search := s.log.Search(pattern, from)
		s.mu.Unlock()
		var isNew, isCut bool
		err := s.awaitText(ctx, textMissing, textShown, func(time.Time) (bool, time.Time) {
			view := s.view()
			_, found := search.Next(view)
			_, verdict := newSearch.Next(view)
			isNew = verdict == match.New
			isUpToDate := isNew || reacted
			// The end of a synchronized update is cut at once, before the next can replace it.
			mayCut := s.frames.synchronized && !s.alerts.open()
			isCut = found && isUpToDate && mayCut
			if isCut {
				s.stopReading()
			}
			return found, time.Time{}
		})
		if err != nil || isCut {
			return err
		}
		if !isNew && !reacted {
			s.AwaitReaction(ctx)
			reacted = true
		}
		if s.cutOnceDrawn(ctx, search) {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// cutOnceDrawn cuts when the program next stops, or has gone on for a frame's
// time, provided that the text is still there. It reports whether it has cut.
func (s *Session) cutOnceDrawn(ctx context.Context, search *match.Search) (cut bool) {
	if s.AwaitAnswered(ctx) != nil && s.reading.Err() == nil {
		return false
	}
	// If the program or ctx ends, the screen is taken as it is.
	_ = s.observe(ctx, wakeOnOutput, func(o state.Observation) bool { return o.FinishedDrawing(framePause).IsOver })
	_ = s.onFrame(ctx, func() {
		_, cut = search.Next(s.view())
		if cut {
			s.stopReading()
		}
	})
	return cut
}

// AwaitText returns when the screen is not blank.
func (s *Session) AwaitText(ctx context.Context) error {
	return s.awaitText(ctx, "the screen is blank", "the screen has text", func(time.Time) (bool, time.Time) {
		return strings.TrimSpace(s.visible().Text()) != "", time.Time{}
	})
}
