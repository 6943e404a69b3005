package session

import (
	"context"
	"slices"
	"time"

	"terminal-capture/internal/pty/match"
)

// Find returns every place where a pattern is on the screen.
func (s *Session) Find(pattern match.Pattern) []match.Match {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findVisible(pattern)
}

// findVisible is Find for a caller that holds mu.
func (s *Session) findVisible(pattern match.Pattern) []match.Match {
	return slices.DeleteFunc(pattern.Find(s.visible(), -1), func(m match.Match) bool { return m.Row == match.ScrolledOff })
}

// WaitVisible waits for text that is on the screen now.
func (s *Session) WaitVisible(ctx context.Context, pattern match.Pattern) (m match.Match, err error) {
	err = s.awaitText(ctx, textMissing, textShown, func(time.Time) (bool, time.Time) {
		found := s.findVisible(pattern)
		if len(found) > 0 {
			m = found[0]
		}
		return len(found) > 0, time.Time{}
	})
	return m, err
}
