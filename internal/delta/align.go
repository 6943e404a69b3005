package delta

import (
	"iter"
	"slices"
	"strings"
)

// minCutLine is how long the end of a line must be to show, by itself, where a text starts.
const minCutLine = 16

// An alignment says where a text starts in the one before, and how far they agree.
// Its offsets are at the starts of lines, or one past the end of their text.
type alignment struct {
	start   int // in prev, of the line in which curr starts
	prevEnd int // of the lines in common
	currEnd int
}

// An aligner takes time in proportion to the texts, and four bytes of memory for
// each of theirs, however short the lines are.
type aligner struct {
	first, body string // curr's first line, and the others
	// lengths has, at the start of each line of body, how many bytes from there equal body's first.
	lengths []int32
}

// align finds the longest run of lines in prev that curr starts with. Its first
// line may be only the end of one, as a scrollback drops a wrapped line row by row.
func (a *aligner) align(prev, curr string) (best alignment) {
	a.first, a.body, _ = strings.Cut(curr, "\n")
	a.lengths = slices.Grow(a.lengths[:0], len(a.body)+1)[:len(a.body)+1]
	var own matcher
	for at := range lineEnds(a.body) {
		if at < len(a.body) {
			a.lengths[at] = int32(a.match(&own, a.body, at))
		}
	}

	blankStart := len(curr) - len(strings.TrimLeft(curr, " \t\n"))
	var m matcher
	for at, line := range lineEnds(prev) {
		if !strings.HasSuffix(line, a.first) {
			continue
		}
		common := 0
		if at < len(prev) && a.body != "" {
			common = wholeLines(a.body, prev[at:], a.match(&m, prev, at))
		}
		found := alignment{start: at - len(line) - 1, prevEnd: at + common, currEnd: len(a.first) + 1 + common}
		isWhole := len(line) == len(a.first)
		isProof := isWhole || len(a.first) >= minCutLine || a.first != "" && common > 0
		isBlank := found.currEnd <= blankStart && found.start > 0 // which proves no scrolling
		isBetter := found.currEnd > best.currEnd || found.currEnd == best.currEnd && found.prevEnd > len(prev)
		if isProof && !isBlank && isBetter {
			best = found
		}
	}
	return best
}

// isAmbiguous reports whether the lines in common repeat themselves, or come
// again in curr. The text may then have scrolled further than it seems.
func (a *aligner) isAmbiguous(found alignment) bool {
	common := max(found.currEnd-len(a.first)-2, 0) // in body, without the last newline
	for at, line := range lineEnds(a.body) {
		if !strings.HasSuffix(line, a.first) || a.first == "" && line != "" {
			continue
		}
		again := 0
		if at < len(a.body) {
			again = int(a.lengths[at])
		}
		isPeriodic := 2*at <= found.currEnd && at+again >= common
		if again >= common || isPeriodic {
			return true
		}
	}
	return false
}

// A matcher remembers the match that reaches furthest in a text.
type matcher struct{ from, to int }

// match returns how many bytes of text, from the start of a line, equal body's first.
// Calls must go forward in the text. It is the Z algorithm, so together they take linear time.
func (a *aligner) match(m *matcher, text string, at int) (n int) {
	if at < m.to {
		n = min(m.to-at, int(a.lengths[at-m.from]))
	}
	if at+n >= m.to {
		n += commonPrefix(a.body[n:], text[at+n:])
		m.from, m.to = at, at+n
	}
	return n
}

// lineEnds yields each line, with the offset at which the next would start.
func lineEnds(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for line := range strings.SplitSeq(text, "\n") {
			at += len(line) + 1
			if !yield(at, line) {
				return
			}
		}
	}
}

// wholeLines cuts a common prefix of n bytes down to whole lines. It counts a newline for each.
func wholeLines(a, b string, n int) int {
	endsLine := func(text string) bool { return n == len(text) || text[n] == '\n' }
	if endsLine(a) && endsLine(b) {
		return n + 1
	}
	return strings.LastIndexByte(a[:n], '\n') + 1
}

func commonPrefix(a, b string) (n int) {
	const step = 64
	limit := min(len(a), len(b))
	for n+step <= limit && a[n:n+step] == b[n:n+step] {
		n += step
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
