package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
)

// cutBanner drops all that is above the last banner, such as the shell's prompt.
func (s *Screen) cutBanner() {
	at := findBanner(s.transcript)
	if at < 0 {
		return
	}
	s.HasBanner = true
	s.Version = bannerTitle().FindStringSubmatch(s.transcript[at].Text)[1]
	s.transcript = s.transcript[at:]
}

// findBanner returns the row with the title of the last banner, or -1.
func findBanner(rows []row.Row) int {
	if at := row.LastIndex(rows, isBannerTitle); at >= 0 {
		return at
	}
	// A logo that is still moving may be indented like an answer, so it counts only at the very top.
	top := rows[:min(len(rows), logoHeight)]
	if slices.ContainsFunc(top, startsMessage) {
		return -1
	}
	return slices.IndexFunc(top, matching(movingLogo))
}

// isBannerTitle reports whether the row is one of these:
//
//	 ▐▛███▛█   Claude Code v2.1.358
//	╭─── Claude Code v2.0.77 ───
//	│ ✻ Welcome to Claude Code!
func isBannerTitle(r row.Row) bool {
	text := strings.TrimPrefix(r.Text, " ")
	if r.Indent() >= textIndent || !bannerTitle().MatchString(text) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	welcomes := strings.Contains(text, "Welcome to") && !startsMessage(r)
	return welcomes || strings.ContainsRune(bannerMarks, first)
}
