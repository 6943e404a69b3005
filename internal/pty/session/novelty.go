package session

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// flicker is how long text must stay erased to count as gone, not as being redrawn.
const flicker = 40 * time.Millisecond

// A novelty tells matches that are new since the last input from those that
// were there before it, and may have been repainted or moved since.
type novelty struct {
	pattern Pattern
	before  page
	old     []oldMatch
}

type oldMatch struct {
	match
	erased   time.Time // since when its place has been blank, or zero
	replaced bool      // its place has shown something else
}

func newNovelty(pattern Pattern, before page) *novelty {
	matches := pattern.find(before, -1)
	n := &novelty{pattern: pattern, before: before, old: make([]oldMatch, len(matches))}
	for i, m := range matches {
		n.old[i].match = m
	}
	return n
}

// first returns the first new match. Each old match accounts for one current
// match: the one in its place, or else one in a line with the same start.
func (n *novelty) first(current page, now time.Time) (match, bool) {
	matches := n.pattern.find(current, -1)
	placed := make([]bool, len(matches))
	var moved []match
	for i := range n.old {
		old := &n.old[i]
		at, inPlace := slices.BinarySearchFunc(matches, old.match, func(a, b match) int { return cmp.Or(a.line-b.line, a.col-b.col) })
		old.replaced = old.replaced || !old.erased.IsZero() && now.Sub(old.erased) >= flicker
		switch index := old.line - current.first; {
		case index < 0: // it has scrolled off, in its place
		case inPlace:
			placed[at], old.erased = !old.replaced, time.Time{}
		case index < len(current.lines) && len(current.lines[index]) > old.col:
			old.replaced, moved = true, append(moved, old.match)
		default:
			if moved = append(moved, old.match); old.erased.IsZero() {
				old.erased = now
			}
		}
	}
	for i, m := range matches {
		if n.isFreshPrompt(m, current) || !placed[i] && !claim(moved, m) {
			return m, true
		}
	}
	return match{}, false
}

// claim uses up the old match that m is a moved copy of, if there is one.
func claim(moved []match, m match) bool {
	for i, old := range moved {
		if old.col == m.col && strings.HasPrefix(m.text, old.text) {
			moved[i].col = -1
			return true
		}
	}
	return false
}

// isFreshPrompt reports whether the cursor waits right after m, in a row that
// has lost text. That is a new prompt in an old one's place, as
// after "clear".
func (n *novelty) isFreshPrompt(m match, current page) bool {
	y := current.cursorRow
	return current.cursorGap >= 0 && m.line-current.first == current.cursorLine &&
		m.end >= len(strings.TrimRight(m.text, " ")) && y < len(n.before.rows) &&
		len(n.before.rows[y].Trimmed()) > len(current.rows[y].Trimmed())
}
