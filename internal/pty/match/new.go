package match

import (
	"slices"
	"time"
)

// erasedFor is how long text must stay erased to count as gone, and not as being drawn again.
const erasedFor = 150 * time.Millisecond

// A Verdict says whether a match is new.
type Verdict uint8

// The verdicts.
const (
	NotNew Verdict = iota
	// NewIfWaiting is for a prompt: it is new if the program now waits for an answer to it.
	NewIfWaiting
	New
)

// A NewSearch looks for text that is new since the mark.
//
// New text has been printed since the mark. So text that has stayed, scrolled,
// been wrapped anew or come back from behind a pager is not new. Of the text
// that has been printed, a repaint is not new either: each match that was on the
// marked screen accounts for one in its place, or with the same text before it.
//
//	BUILD OK                      BUILD OK      printed again, and not new
//	> one              Down  ->     one
//	  two                         > two
//
// It stops doing so once it has been seen to go, or the program has handed the terminal over.
// And a repainted match that the cursor waits after is a question asked again, as a pager's is:
//
//	line 23            Space ->   line 46
//	--More--█                     --More--█     new
type NewSearch struct {
	log     *Log
	pattern Pattern

	marks, wipes, paused int // the log's counts that have been taken into account
	from                 int
	old                  []oldMatch
}

type oldMatch struct {
	Match
	gone     bool
	accepted bool // it is not from the marked screen, but has been reported
}

// NewSearch returns a search that follows the log's mark when that moves.
func (l *Log) NewSearch(pattern Pattern) *NewSearch {
	return &NewSearch{log: l, pattern: pattern, marks: -1}
}

// Next returns the first match that is new, or else one that may be.
func (s *NewSearch) Next(v View) (Match, Verdict) {
	s.catchUp()
	current := s.log.Page(s.from, v)
	matches := s.pattern.Find(current, -1)
	s.noteGone(pause{Page: current}, matches)
	sources := s.pair(current, matches)
	prompt, verdict := Match{}, NotNew
	for i, m := range matches {
		switch source := sources[i]; {
		case !m.written:
		case source == nil:
			return m, New
		case !source.accepted && current.isPrompt(m):
			prompt, verdict = m, NewIfWaiting
		}
	}
	s.from = max(s.from, s.log.Top()-s.pattern.reach())
	for i, m := range matches {
		if m.Line < s.from && sources[i] != nil { // it will not be looked at again
			sources[i].gone = true
		}
	}
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return old.gone })
	return prompt, verdict
}

// Accept makes a match old, so that Next goes on to the one after it.
func (s *NewSearch) Accept(m Match) {
	s.old = slices.Insert(s.old, 0, oldMatch{Match: m, accepted: true})
}

// catchUp takes in what the log has noted since the last frame.
func (s *NewSearch) catchUp() {
	l := s.log
	if s.marks != l.marks || s.wipes != l.wipes {
		if s.marks != l.marks {
			s.old = nil
		}
		s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return !old.accepted })
		s.marks, s.wipes, s.paused, s.from = l.marks, l.wipes, 0, l.mark.first
		before := l.mark
		if l.wipes > 0 && l.first <= l.mark.first { // what had scrolled off may be printed again too
			before = Page{first: l.first, lines: slices.Concat(l.lines[:l.mark.first-l.first], l.mark.lines), cursorGap: -1}
		}
		if l.wipes > 0 {
			s.from = l.wiped
		}
		for _, m := range s.pattern.Find(before, -1) {
			s.old = append(s.old, oldMatch{Match: m})
		}
	}
	for _, p := range l.pauses[max(len(l.pauses)-(l.paused-s.paused), 0):] {
		s.noteGone(p, s.pattern.Find(p.Page, -1))
	}
	s.paused = l.paused
	if l.handedOver { // a line editor may have drawn its line again as it let go
		edited, _, atEnd := l.mark.Cursor()
		s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return !old.accepted && (old.Line != edited || !atEnd) })
	}
}

// noteGone marks the old matches that a screen is without.
func (s *NewSearch) noteGone(p pause, matches []Match) {
	present := map[key]bool{}
	for _, m := range matches {
		present[m.place()], present[m.wording()] = true, true
	}
	showsAll := s.wipes > 0 && p.first <= s.log.wiped
	for i := range s.old {
		old := &s.old[i]
		if present[old.place()] || present[old.wording()] || old.Line < p.first && !showsAll {
			continue
		}
		overwritten := len(p.line(old.Line)) > old.col && s.wipes == 0
		old.gone = old.gone || overwritten || p.length >= erasedFor
	}
}

// pair returns the old match that accounts for each current one, or nil. Those
// that have not been printed choose first, and then those that have not moved.
func (s *NewSearch) pair(current Page, matches []Match) []*oldMatch {
	free := map[key][]*oldMatch{}
	for i := range s.old {
		old := &s.old[i]
		old.gone = old.gone || old.Line < current.first && s.wipes == 0 // it has scrolled off, in its place
		if !old.gone {
			free[old.place()] = append(free[old.place()], old)
			free[old.wording()] = append(free[old.wording()], old)
		}
	}
	sources, taken := make([]*oldMatch, len(matches)), map[*oldMatch]bool{}
	for _, written := range []bool{false, true} {
		for _, keyOf := range []func(Match) key{Match.place, Match.wording} {
			for i, m := range matches {
				k := keyOf(m)
				for m.written == written && sources[i] == nil && len(free[k]) > 0 {
					if old := free[k][0]; !taken[old] {
						sources[i], taken[old] = old, true
					}
					free[k] = free[k][1:]
				}
			}
		}
	}
	return sources
}

// A key is what two matches share if one may be a repaint of the other.
type key struct {
	line, col    int
	before, text string
}

// place is the same for text that has not moved, whatever has changed around it.
// It counts characters, because a spinner's do not all have the same length.
func (m Match) place() key {
	const near = 256 // bytes; further along a line, counting them all would take quadratic time
	if m.col > near {
		return key{line: m.Line, col: m.col, text: m.Text}
	}
	return key{line: m.Line, col: len([]rune(m.before)), text: m.Text}
}

// wording is the same for text that has moved with the start of its line.
func (m Match) wording() key {
	const enough = 64
	return key{line: -1, col: m.col, before: m.before[max(m.col-enough, 0):], text: m.Text}
}

// isPrompt reports whether the cursor is at the end of the line that m ends in.
func (p Page) isPrompt(m Match) bool {
	number, _, atEnd := p.Cursor()
	last := m.Line
	for _, r := range m.Text {
		if r == '\n' {
			last++
		}
	}
	return atEnd && number == last
}
