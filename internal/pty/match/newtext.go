package match

import (
	"slices"
	"strings"
	"time"
)

// A NewTextSearch looks for text that is new since the checkpoint, which is the last input.
// Two cases shape the rule. In both, the program prints a text that was on the screen.
//
// A menu repaints the whole screen for each key. BUILD OK is printed again, but is not new:
//
//	BUILD OK                    BUILD OK
//	> one           Down ->       one
//	  two                       > two
//
// A pager erases its prompt, prints on, and prints the same prompt in the same row. That is new:
//
//	1                           2
//	2               Space ->    3
//	--More--█                   --More--█
//
// The rule:
//
//  1. Only what has been printed since the checkpoint can be new. Text that has stayed,
//     scrolled, been rewrapped or come back from behind a pager is not.
//  2. Each old match, one that was on the marked screen, accounts for one match that
//     is in its place or has the same text before it. That is a repaint, as in the
//     menu. A second BUILD OK would have no old match left, and would be new.
//  3. An old match accounts for none once it has gone: it was overwritten, stayed
//     erased, or scrolled off, or the program handed the terminal over. So the last
//     of "Saved", "Saving", "Saved" is new.
//  4. A repaint in the line that the cursor stands after may be a question that is asked
//     again, as in the pager. The screen cannot tell, so the verdict is [NewIfWaiting].
type NewTextSearch struct {
	log     *Log
	pattern Pattern
	from    int // the first line that is still searched
	old     []oldMatch

	// How many of the log's marks, wipes and pauses have been taken into account.
	marks  int
	wipes  int
	pauses int
}

// A Verdict says whether a match is new.
type Verdict uint8

// The verdicts.
const (
	NotNew Verdict = iota
	// NewIfWaiting is for a prompt: it is new if the program now waits for an answer to it.
	NewIfWaiting
	New
)

// erasedFor is how long text must stay erased to count as gone. A repaint also
// erases it, but only for a moment: it clears the screen, and draws it again.
const erasedFor = 150 * time.Millisecond

// An oldMatch is one that a later match may be a repaint of.
type oldMatch struct {
	Match
	gone     bool
	accepted bool // it is not from the marked screen, but has been reported
}

// SearchNew returns a search that follows the log's mark when that moves.
func (l *Log) SearchNew(pattern Pattern) *NewTextSearch {
	return &NewTextSearch{log: l, pattern: pattern, marks: -1} // so that the first frame reads the checkpoint
}

// Next returns the first match that is new, or else one that may be.
func (s *NewTextSearch) Next(v View) (first Match, verdict Verdict) {
	prompt, hasPrompt := s.Take(v, func(m Match) bool {
		first, verdict = m, New
		return false
	})
	if hasPrompt {
		return prompt, NewIfWaiting
	}
	return first, verdict
}

// Take passes each new match to accept, and makes it old, until accept refuses one. If it
// refuses none, the result is the match whose verdict is [NewIfWaiting], if there is one.
// The frame is searched once, however many matches it has.
func (s *NewTextSearch) Take(v View, accept func(Match) bool) (prompt Match, hasPrompt bool) {
	s.catchUp()
	current := s.log.Page(s.from, v)
	matches := s.pattern.Find(current, -1)
	s.noteMissing(current, matches, 0)
	s.noteScrolledOff(current)
	sources := findSources(matches, s.old)

	var accepted []oldMatch
	for i, m := range matches {
		isNew := sources[i] == nil
		asksAgain := !isNew && !sources[i].accepted && current.isPrompt(m)
		isCandidate := m.written && (isNew || asksAgain)
		switch {
		case !isCandidate || v.holdsBack(m):
		case asksAgain:
			prompt, hasPrompt = m, true
		case accept(m):
			accepted = append(accepted, oldMatch{Match: m, accepted: true})
		default:
			s.old = slices.Insert(s.old, 0, accepted...)
			return Match{}, false
		}
	}
	s.advance(matches, sources)
	accepted = slices.DeleteFunc(accepted, func(old oldMatch) bool { return old.Line < s.from })
	s.old = slices.Insert(s.old, 0, accepted...)
	return prompt, hasPrompt
}

// Skip gives up on the lines that have scrolled off, so that they do not pile up while no match is wanted.
func (s *NewTextSearch) Skip() {
	s.catchUp()
	s.from = max(s.from, s.log.Top())
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return old.accepted && old.Line < s.from })
}

// Accept makes a match old, so that Next goes on to the one after it.
func (s *NewTextSearch) Accept(m Match) {
	s.old = slices.Insert(s.old, 0, oldMatch{Match: m, accepted: true})
}

// advance moves past the lines that need not be searched again. An old match
// that accounts for one in those lines is used up.
func (s *NewTextSearch) advance(matches []Match, sources []*oldMatch) {
	s.from = max(s.from, s.log.reachBack(s.pattern))
	for i, m := range matches {
		if m.Line < s.from && sources[i] != nil {
			sources[i].gone = true
		}
	}
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return old.gone })
}

// catchUp takes in what the log has noted since the last frame.
func (s *NewTextSearch) catchUp() {
	since := &s.log.sinceMark
	switch {
	case s.marks != s.log.marks:
		s.old = nil
		s.restart()
	case s.wipes != since.wipes:
		s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return !old.accepted })
		s.restart()
	}
	for _, p := range since.pausesAfter(s.pauses) {
		s.noteMissing(p.Page, s.pattern.Find(p.Page, -1), p.length)
	}
	s.pauses = since.pauseCount
	if since.released {
		s.forgetMarkedScreen()
	}
}

// restart collects the old matches, after a mark or a wipe, and searches from there.
func (s *NewTextSearch) restart() {
	l := s.log
	s.marks = l.marks
	s.wipes = l.sinceMark.wipes
	s.pauses = 0
	s.from = l.mark.first
	before := l.mark
	if s.wipes > 0 { // what had scrolled off may be printed again too
		s.from = l.sinceMark.wipedAt
		before = l.markWithHistory()
	}
	for _, m := range s.pattern.Find(before, -1) {
		s.old = append(s.old, oldMatch{Match: m})
	}
}

// forgetMarkedScreen drops its matches, because what the next program prints is
// no repaint. Those in the line that was being edited stay: a line editor may
// draw that line once more as it hands the terminal over.
func (s *NewTextSearch) forgetMarkedScreen() {
	cursorLine, _, atEnd := s.log.mark.Cursor()
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool {
		wasEdited := atEnd && old.Line == cursorLine
		return !old.accepted && !wasEdited
	})
}

// noteMissing marks as gone the old matches that are not among a page's, if they
// have been overwritten, or the page has stood still for long enough without them.
func (s *NewTextSearch) noteMissing(p Page, matches []Match, stoodFor time.Duration) {
	if len(s.old) == 0 {
		return
	}
	present := map[repaintKey]bool{}
	for _, m := range matches {
		present[m.placeKey()] = true
		present[m.prefixKey()] = true
	}
	// After a wipe everything is printed again, under other line numbers.
	isWiped := s.wipes > 0
	hasAllSinceWipe := isWiped && p.first <= s.log.sinceMark.wipedAt
	for i := range s.old {
		old := &s.old[i]
		isPresent := present[old.placeKey()] || present[old.prefixKey()]
		isAbovePage := old.Line < p.first && !hasAllSinceWipe
		if isPresent || isAbovePage {
			continue
		}
		isOverwritten := !isWiped && len(p.line(old.Line)) > old.start.offset
		if isOverwritten || stoodFor >= erasedFor {
			old.gone = true
		}
	}
}

// noteScrolledOff marks as gone the old matches above the current page, where
// nothing can repaint them. After a wipe, something can.
func (s *NewTextSearch) noteScrolledOff(current Page) {
	if s.wipes > 0 {
		return
	}
	for i := range s.old {
		if s.old[i].Line < current.first {
			s.old[i].gone = true
		}
	}
}

// isPrompt reports whether the cursor is at the end of the line that m ends in, as for "Name" in:
//
//	Name: █
func (p Page) isPrompt(m Match) bool {
	cursorLine, _, atEnd := p.Cursor()
	lastLine := m.Line + strings.Count(m.Text, "\n")
	return atEnd && cursorLine == lastLine
}
