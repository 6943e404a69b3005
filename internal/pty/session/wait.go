package session

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
)

// Each wait returns when it is met, or ErrEnded as soon as it no longer can be.

// Wait waits for text that is on the screen, or has scrolled off it since the
// last input. Lines that have scrolled off count from the one numbered from.
func (s *Session) Wait(ctx context.Context, pattern match.Pattern, from int) (m match.Match, err error) {
	s.mu.Lock()
	search := s.log.Search(pattern, from)
	s.mu.Unlock()
	err = s.watch(ctx, func(time.Time) (found bool, _ time.Time) {
		m, found = search.Next(s.view())
		s.waited = s.waited || found
		return found, time.Time{}
	})
	return m, err
}

// WaitNew waits for text that is new since the last input; see match.NewSearch.
func (s *Session) WaitNew(ctx context.Context, pattern match.Pattern) (m match.Match, err error) {
	search, verdict := s.log.NewSearch(pattern), match.NotNew
	w := s.keepWatch(func(time.Time) (bool, time.Time) {
		m, verdict = search.Next(s.view())
		s.waited = s.waited || verdict == match.New
		return verdict == match.New, time.Time{}
	})
	defer s.endWatch(w)
	for {
		err = s.watch(ctx, func(time.Time) (bool, time.Time) {
			s.consultOnce(w)
			return verdict != match.NotNew, time.Time{}
		})
		if err != nil {
			return match.Match{}, err
		}
		met := false
		isDecided := func(asks bool) bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			met = verdict == match.New || verdict == match.NewIfWaiting && asks && s.frames.whole()
			if met {
				delete(s.watchers, w)
			}
			return met || verdict == match.NotNew
		}
		if !isDecided(false) {
			err = s.observe(ctx, onOutput, func(o observation) bool { return isDecided(o.asks()) })
		}
		if met || errors.Is(err, ErrEnded) && isDecided(false) && met {
			return m, nil
		}
		if err != nil {
			return match.Match{}, err
		}
	}
}

// asks reports whether the program has stopped to wait for an answer.
func (o observation) asks() bool {
	switch {
	case o.Waiting == child.Yes && !o.Napping && o.isCalm:
		return true
	case o.Waiting == child.Yes && !o.unread && o.silent >= maxRestless: // whatever its other threads are doing
		return true
	}
	return o.mayWait() && o.calm >= unsureBeforeInput
}

// WaitGone waits until text is not on the screen, and is not just being drawn again.
func (s *Session) WaitGone(ctx context.Context, pattern match.Pattern) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	s.AwaitReaction(ctx)
	var since time.Time
	gone := func(now time.Time) (bool, time.Time) {
		if len(pattern.Find(s.visible(), 1)) > 0 {
			since = time.Time{}
			return false, time.Time{}
		}
		if since.IsZero() {
			since = s.frames.lastOutput
		}
		return s.reading.Err() != nil || now.Sub(since) >= flicker, since.Add(flicker)
	}
	err := s.watch(ctx, gone)
	if err == nil || since.IsZero() {
		return err
	}
	// It was gone as the time ran out, which is all that one look can show.
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), flicker+2*maxRepaint)
	defer cancel()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && s.watch(last, gone) == nil {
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
	w := s.keepWatch(func(time.Time) (bool, time.Time) {
		text := without(s.visible().Text(), ignore)
		last, changed = text, changed || text != last
		return false, time.Time{}
	})
	defer s.endWatch(w)
	var stable, held time.Duration
	err := s.observe(ctx, onReport, func(o observation) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		heldBefore := held
		held = s.frames.heldUp()
		stable += max(o.step-(held-heldBefore), 0)
		if changed {
			stable, changed = 0, false
		}
		// A frame that is half-drawn may turn out to differ, unless the program never finishes one.
		isSure := s.frames.whole() && !o.writing || stable >= d+2*maxRepaint
		return stable >= d && isSure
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
// the text. If the text is from before the last input, the reaction to that is drawn first.
func (s *Session) CutAt(ctx context.Context, pattern match.Pattern, from int) error {
	fresh := s.log.NewSearch(pattern)
	for reacted := false; ; {
		s.mu.Lock()
		search := s.log.Search(pattern, from)
		s.mu.Unlock()
		var isNew, isCut bool
		err := s.watch(ctx, func(time.Time) (bool, time.Time) {
			view := s.view()
			_, found := search.Next(view)
			_, verdict := fresh.Next(view)
			isNew = verdict == match.New
			// A frame that the program has declared whole is cut at once, before the next can replace it.
			if isCut = found && (isNew || reacted) && s.frames.declared && !s.alerts.open(); isCut {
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
	_ = s.observe(ctx, onOutput, func(o observation) bool {
		return !o.Busy && !o.writing || o.cpu >= framePause || o.elapsed >= maxRepaint
	})
	_ = s.onFrame(ctx, func() {
		if _, cut = search.Next(s.view()); cut {
			s.stopReading()
		}
	})
	return cut
}

// AwaitText returns when the screen is not blank.
func (s *Session) AwaitText(ctx context.Context) error {
	return s.watch(ctx, func(time.Time) (bool, time.Time) {
		return strings.TrimSpace(s.visible().Text()) != "", time.Time{}
	})
}
