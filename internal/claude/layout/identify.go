package layout

import (
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/claude/release"
	"terminal-capture/internal/claude/row"
)

// identify decides which release drew the screen. The banner tells, but that of
// 1.0 has no version, and any banner can scroll away. Then the facts are those
// that are slowest to call an answer complete, of the releases that fit.
func (s *Screen) identify(rows []row.Row) release.Facts {
	switch {
	case hasASCIIPromptMark(rows):
		return release.Of(release.Version{1, 0, 128})
	case s.Version != "":
		return release.Of(parseVersion(s.Version))
	case s.hasSignsOfRecentRelease(rows):
		return release.Of(release.Version{2, 1, 321})
	}
	facts := release.Of(release.Version{2, 0, 77})
	// It may also be an early 2.1 that shows none of its signs.
	facts.StreamsText = true
	facts.HasStaticSpinner = true
	facts.StatusLineHidesHints = true
	return facts
}

// hasASCIIPromptMark reports whether the last prompt is drawn as 1.0 draws it:
//
//	> Tell a story.
func hasASCIIPromptMark(rows []row.Row) bool {
	at := row.LastIndex(rows, hasPromptMark)
	return at >= 0 && rows[at].Text[0] == '>'
}

// hasSignsOfRecentRelease looks for an end line, or for hints that only 2.1 has:
//
//	✻ Baked for 1s
//	────────
//	❯
//	────────
//	  ⏵⏵ auto mode on (shift+tab to cycle) · esc to interrupt · ← for agents
func (s *Screen) hasSignsOfRecentRelease(rows []row.Row) bool {
	hasRecentHint := s.Box != nil && recentHint().MatchString(s.Box.hints)
	return hasRecentHint || s.Busy || slices.ContainsFunc(rows, isEndLine)
}

func parseVersion(text string) release.Version {
	var version release.Version
	for i, part := range strings.SplitN(text, ".", len(version)) {
		version[i], _ = strconv.Atoi(part) // bannerTitle admits only digits
	}
	return version
}
