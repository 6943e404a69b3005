package match

import (
	"slices"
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
// A pager erases its prompt, prints more lines, and prints the same prompt in the same row. That prompt is new:
//
//	1                           2
//	2               Space ->    3
//	--More--█                   --More--█
//
// The rule:
//
//  1. Only what has been printed since the checkpoint can be new. Text that has only stayed, scrolled,
//     been rewrapped or reappeared from behind a pager is not new.
//  2. An old match is a match on the screen at the checkpoint. Each old match accounts for one current match that
//     has the same position or the same text before it. That match is a repaint, as in the menu. A second
//     BUILD OK would have no old match left, and would be new.
//  3. An old match no longer counts once it has been overwritten, has stayed erased or has scrolled off, or once
//     the program has released the terminal. So the last of "Saved", "Saving", "Saved" is new.
//  4. A repaint in the line that ends at the cursor may be a repeated question, as in the pager.
//     The screen alone cannot show that, so the verdict is [NewIfWaiting].
type NewTextSearch struct {
	log     *Log
	pattern Pattern
	from    int // the first line that is still searched
	old     []oldMatch

	// How many of the log's checkpoints, wipes and pauses have been processed.
	checkpoints int
	wipes       int
	pauses      int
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

// An oldMatch is a match that a later match may be a repaint of.
type oldMatch struct {
	Match
	gone     bool
	accepted bool // the match is not from the checkpoint's screen, but has already been reported
}

// SearchNew returns a search that restarts at each new checkpoint.
func (l *Log) SearchNew(pattern Pattern) *NewTextSearch {
	return &NewTextSearch{log: l, pattern: pattern, checkpoints: -1} // so that the first frame reads the checkpoint
}

// Next returns the first match that is New, or else a match that is NewIfWaiting.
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

// Take passes each new match to accept, and makes the match old, until accept returns false. If accept never returns false,
// the result is the match whose verdict is [NewIfWaiting], if any. The frame is searched once, however many matches it has.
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
		case !isCandidate || v.withholds(m):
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

// Skip abandons the lines that have scrolled off, so that they do not accumulate while no match is wanted.
func (s *NewTextSearch) Skip() {
	s.catchUp()
	s.from = max(s.from, s.log.Top())
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return old.accepted && old.Line < s.from })
}

// Accept makes a match old, so that Next continues with the following match.
func (s *NewTextSearch) Accept(m Match) {
	s.old = slices.Insert(s.old, 0, oldMatch{Match: m, accepted: true})
}

// advance moves past the lines that need not be searched again. An old match that accounts for a match in those lines is used up.
func (s *NewTextSearch) advance(matches []Match, sources []*oldMatch) {
	s.from = max(s.from, s.log.reachBack(s.pattern))
	for i, m := range matches {
		if m.Line < s.from && sources[i] != nil {
			sources[i].gone = true
		}
	}
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool { return old.gone })
}

// catchUp processes the events that the log has recorded since the last frame.
func (s *NewTextSearch) catchUp() {
	since := &s.log.sinceCheckpoint
	switch {
	case s.checkpoints != s.log.checkpoints:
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
		s.forgetCheckpointScreen()
	}
}

// restart collects the old matches after a checkpoint or a wipe, and restarts the search there.
func (s *NewTextSearch) restart() {
	l := s.log
	s.checkpoints = l.checkpoints
	s.wipes = l.sinceCheckpoint.wipes
	s.pauses = 0
	s.from = l.checkpoint.first
	before := l.checkpoint
	if s.wipes > 0 { // what had scrolled off may be printed again too
		s.from = l.sinceCheckpoint.wipedAt
		before = l.checkpointWithHistory()
	}
	for _, m := range s.pattern.Find(before, -1) {
		s.old = append(s.old, oldMatch{Match: m})
	}
}

// forgetCheckpointScreen drops the matches of the checkpoint's screen, because what the next program prints is not a repaint.
// Matches in the line that was being edited are kept: a line editor may redraw that line as it releases the terminal.
func (s *NewTextSearch) forgetCheckpointScreen() {
	cursorLine, atEnd := s.log.checkpoint.Cursor()
	s.old = slices.DeleteFunc(s.old, func(old oldMatch) bool {
		wasEdited := atEnd && old.Line == cursorLine
		return !old.accepted && !wasEdited
	})
}

// noteMissing marks an old match as gone if it is missing from a page, and was either overwritten or absent for erasedFor.
func (s *NewTextSearch) noteMissing(p Page, matches []Match, stableFor time.Duration) {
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
	hasAllSinceWipe := isWiped && p.first <= s.log.sinceCheckpoint.wipedAt
	for i := range s.old {
		old := &s.old[i]
		isPresent := present[old.placeKey()] || present[old.prefixKey()]
		isAbovePage := old.Line < p.first && !hasAllSinceWipe
		if isPresent || isAbovePage {
			continue
		}
		isOverwritten := !isWiped && len(p.line(old.Line)) > old.start.offset
		if isOverwritten || stableFor >= erasedFor {
			old.gone = true
		}
	}
}

// noteScrolledOff marks as gone the old matches above the current page, which cannot be repainted unless there has been a wipe.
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
	cursorLine, atEnd := p.Cursor()
	return atEnd && cursorLine == m.LastLine()
}
