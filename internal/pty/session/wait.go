package session

import (
	"context"
	"strings"
	"time"
)

// A Goal says what to wait for about a pattern.
type Goal uint8

const (
	// Present is met by text on the screen, or scrolled off since the last step.
	Present Goal = iota
	// New is Present, for text that has come since the last input.
	New
	// Gone is met when the text is not on the screen.
	Gone
	// Final is Present, and cuts the capture at the very frame that meets it.
	Final
)

// Wait returns when the goal is met, or ErrEnded as soon as it no longer can be.
func (s *Session) Wait(ctx context.Context, goal Goal, pattern Pattern) error {
	if goal == Gone {
		if err := s.AwaitStart(ctx); err != nil {
			return err
		}
		return s.watch(ctx, s.gone(pattern))
	}
	appears := s.appears(pattern, goal == New)
	return s.watch(ctx, func(now time.Time) (bool, time.Time) {
		m, found := appears(now)
		if found {
			s.waited = true
			s.transcript.forget(m.line)
			if goal == Final {
				s.stopReading()
			}
		}
		return found, time.Time{}
	})
}

// appears returns a search to run on each frame. It reads each line that has scrolled off once.
func (s *Session) appears(pattern Pattern, onlyNew bool) func(now time.Time) (match, bool) {
	var novel *novelty
	from := 0
	return func(now time.Time) (match, bool) {
		current := s.transcript.page(from, s.term.Screen())
		from = s.transcript.top() - pattern.reach()
		if onlyNew {
			if novel == nil {
				novel = newNovelty(pattern, s.transcript.mark)
			}
			return novel.first(current, now)
		}
		for _, m := range pattern.find(current, 1) {
			return m, true
		}
		return match{}, false
	}
}

func (s *Session) gone(pattern Pattern) check {
	var since time.Time
	return func(now time.Time) (bool, time.Time) {
		if len(pattern.find(s.visible(), 1)) > 0 {
			since = time.Time{}
			return false, time.Time{}
		}
		if since.IsZero() {
			since = s.frames.lastOutput
		}
		return s.reading.Err() != nil || now.Sub(since) >= flicker, since.Add(flicker)
	}
}

// WaitStable returns when the screen's text has not changed for d, or the
// program has ended. What the masks match does not count.
func (s *Session) WaitStable(ctx context.Context, d time.Duration, masks []Pattern) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	var last string
	var since time.Time
	return s.watch(ctx, func(now time.Time) (bool, time.Time) {
		if text := masked(s.visible().text(), masks); text != last || since.IsZero() {
			last, since = text, now
		}
		return s.reading.Err() != nil || now.Sub(since) >= d, since.Add(d)
	})
}

// masked removes what masks match, and the white space that this leaves at the ends of lines.
func masked(text string, masks []Pattern) string {
	for _, mask := range masks {
		text = mask.re.ReplaceAllLiteralString(text, "")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}
