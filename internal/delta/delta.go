// Package delta turns a series of texts into a stream of what each one adds.
package delta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// After returns what follows the common prefix in curr. It never starts inside a character.
func After(prev, curr string) string {
	n := 0
	for n < len(prev) && n < len(curr) {
		_, prevSize := utf8.DecodeRuneInString(prev[n:])
		_, size := utf8.DecodeRuneInString(curr[n:])
		if prev[n:n+prevSize] != curr[n:n+size] {
			break
		}
		n += size
	}
	return curr[n:]
}

// A Stream follows the texts of a screen, which may also shrink, scroll or be
// rewritten. For texts that only grow, its deltas add up to the last text.
type Stream struct {
	shown string // the last text that added something, without white space at its end
	held  string // that white space
}

// Next returns what text adds. A gap means that it has nothing in common with
// the text before, so lines may have passed unseen.
func (s *Stream) Next(text string) (added string, gap bool) {
	curr := strings.TrimRightFunc(text, unicode.IsSpace)
	switch {
	case strings.HasPrefix(curr, s.shown):
		added = curr[len(s.shown):]
	case strings.HasPrefix(s.shown, curr):
		return "", false
	default:
		if added, gap = realign(strings.Split(s.shown, "\n"), strings.Split(curr, "\n")); added == "" {
			return "", false
		}
	}
	s.shown, s.held = curr, text[len(curr):]
	return added, gap
}

// Held returns the white space that has been held back, to be written at the end.
func (s *Stream) Held() string { return s.held }

// Between returns what curr adds to prev, all of which has been shown.
func Between(prev, curr string) (added string, gap bool) {
	var s Stream
	s.Next(prev)
	shown := s.Held()
	added, gap = s.Next(curr)
	return After(shown, added+s.Held()), gap
}

// realign finds where curr starts in prev, and returns the rest of curr.
func realign(prev, curr []string) (added string, gap bool) {
	firstText := slices.IndexFunc(curr, hasText)
	start, common := 0, 0
	for i, n := range matchLengths(curr, prev) {
		// Blank lines prove no scrolling. Of two equal matches, one that reaches the end wins.
		if i == 0 || n > firstText && (n > common || n == common && i+n == len(prev)) {
			start, common = i, n
		}
	}
	rest, old := strings.Join(curr[common:], "\n"), strings.Join(prev[start+common:], "\n")
	switch {
	case strings.HasPrefix(old, rest):
		return "", false
	case old != "" && strings.HasPrefix(rest, old):
		return rest[len(old):], false
	}
	return "\n" + rest, common <= firstText && len(prev)+len(curr) > 2 && !shareLine(prev, curr)
}

func hasText(line string) bool { return strings.TrimSpace(line) != "" }

func shareLine(a, b []string) bool {
	seen := make(map[string]bool, len(a))
	for _, line := range a {
		seen[line] = true
	}
	return slices.ContainsFunc(b, func(line string) bool { return seen[line] && hasText(line) })
}

// matchLengths returns, for each position in text, how many lines from there
// equal the first lines of pattern. It is the Z algorithm, so the time is linear.
func matchLengths(pattern, text []string) []int {
	all := slices.Concat(pattern, []string{"\n"}, text) // no line equals the separator
	lengths := make([]int, len(all))
	for i, left, right := 1, 0, 0; i < len(all); i++ {
		n := 0
		if i < right {
			n = min(right-i, lengths[i-left])
		}
		for i+n < len(all) && all[n] == all[i+n] {
			n++
		}
		if lengths[i] = n; i+n > right {
			left, right = i, i+n
		}
	}
	return lengths[len(pattern)+1:]
}
