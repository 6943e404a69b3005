// Package delta turns a series of texts into a stream of what each one adds.
//
// Start at [Stream.Next]. If a text does not begin with the one before, align.go
// finds how far it has scrolled. [After] is the plain rule, which does not look for that.
package delta

import (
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

// A Doubt is a reason why the deltas may not have each line once.
type Doubt uint8

// The doubts that a Stream reports.
const (
	None      Doubt = iota
	Gap             // too little of the text before is left
	Ambiguous       // the lines in common repeat, so they do not show how far the text has scrolled
	Repeated        // lines below a rewrite come again
)

// Advice says how to get every line of a program that outruns its snapshots.
const Advice = "capture with a larger --scrollback (up to 16 MiB), or use `ptycap -- CMD | vtrender --follow`"

// A Stream follows the texts of a screen, which may also shrink, scroll or be
// rewritten. For texts that only grow, its deltas add up to the last text.
type Stream struct {
	shown   string // the last text that added something, without its invisible end
	held    string // that end
	aligner aligner
}

// Next returns what text adds.
func (s *Stream) Next(text string) (added string, doubt Doubt) {
	curr := trimInvisible(text)
	switch {
	case strings.HasPrefix(curr, s.shown): // it has grown
		added = curr[len(s.shown):]
	case strings.HasPrefix(s.shown, curr): // it has shrunk
		return "", None
	default:
		added, doubt = s.realign(s.shown, curr)
		if added == "" {
			return "", doubt
		}
	}
	s.shown = curr
	s.held = text[len(curr):]
	return added, doubt
}

// Held returns the end that has been held back, to be written last.
func (s *Stream) Held() string { return s.held }

// trimInvisible cuts off white space, and the sequences with which vtrender's
// ansi format ends a style or a link. Those move along as the line grows.
func trimInvisible(text string) string {
	for {
		trimmed := strings.TrimRightFunc(text, unicode.IsSpace)
		trimmed = strings.TrimSuffix(trimmed, "\x1b[0m")
		trimmed = strings.TrimSuffix(trimmed, "\x1b]8;;\x1b\\")
		if len(trimmed) == len(text) {
			return text
		}
		text = trimmed
	}
}

// Between returns what curr adds to prev, all of which has been shown.
func Between(prev, curr string) (added string, doubt Doubt) {
	var s Stream
	s.Next(prev)
	prevEnd := s.Held() // which the stream holds back, but the reader has
	added, doubt = s.Next(curr)
	return After(prevEnd, added+s.Held()), doubt
}

// Scrolled returns how many lines a Stream would take to have left the top of prev.
func Scrolled(prev, curr string) int {
	if strings.HasPrefix(curr, prev) {
		return 0
	}
	found := new(aligner).align(prev, curr)
	if found.currEnd == 0 {
		return strings.Count(prev, "\n") + 1
	}
	return strings.Count(prev[:found.start], "\n")
}

// realign finds where curr starts in prev, and returns the rest of curr. With a
// space for each newline:
//
//	prev      curr       added
//	1 2 3     2 3 4      4, on a new line      it has scrolled
//	1 2 th    2 three    ree                   and its last line has grown
//	a 10%     a 90%      90%, on a new line    a line has been rewritten
func (s *Stream) realign(prev, curr string) (added string, doubt Doubt) {
	found := s.aligner.align(prev, curr)
	// What each text has after the lines in common.
	old := prev[min(found.prevEnd, len(prev)):]
	rest := curr[min(found.currEnd, len(curr)):]
	if found.start > 0 && s.aligner.isAmbiguous(found) {
		doubt = Ambiguous
	}
	switch {
	case strings.HasPrefix(old, rest):
		return "", doubt
	case old == "":
		return curr[found.currEnd-1:], doubt // with the newline before rest
	case strings.HasPrefix(rest, old):
		return rest[len(old):], doubt
	}
	if doubt == None {
		doubt = judgeRewrite(prev[found.start:found.prevEnd], old, rest)
	}
	return strings.TrimRightFunc(s.held, unicode.IsSpace) + "\n" + rest, doubt
}

// judgeRewrite says what may be wrong when rest has taken the place of old, below the
// lines that were kept. A few lines at the bottom are commonly rewritten; more
// suggest that the texts do not belong together. With a space for each newline:
//
//	kept    old      rest
//	a       10%      90% b    None
//	a       1% b     9% b     Repeated
//	ok      1 2 3    7 8 9    Gap
func judgeRewrite(kept, old, rest string) Doubt {
	const longestStatus = 2000 // the width of the widest screen
	oldLines := strings.Count(old, "\n") + 1
	keptLines := strings.Count(kept, "\n")
	isStatusLine := oldLines == 1 && len(old) <= longestStatus && !strings.Contains(rest, "\n")
	switch {
	case shareLine(old, rest):
		return Repeated
	case isStatusLine:
		return None
	case !hasText(kept), oldLines > max(2, keptLines):
		return Gap
	}
	return None
}

func hasText(line string) bool { return strings.TrimSpace(line) != "" }

// shareLine reports whether a and b have a line in common that is not blank.
// It errs towards yes if a has too many lines to remember.
func shareLine(a, b string) bool {
	const maxLines = 1 << 16
	seen := map[string]bool{}
	for line := range strings.SplitSeq(a, "\n") {
		seen[line] = hasText(line)
		if len(seen) > maxLines {
			return true
		}
	}
	for line := range strings.SplitSeq(b, "\n") {
		if seen[line] {
			return true
		}
	}
	return false
}
