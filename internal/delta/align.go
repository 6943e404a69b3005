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
// The zero value means that the texts have nothing in common.
//
//	prev    curr
//	1
//	2       2       <- start
//	3       3
//	4%      9%      <- prevEnd, currEnd
type alignment struct {
	start   int // in prev, of the line in which curr starts
	prevEnd int // of the lines in common
	currEnd int
}

// An aligner finds alignments. It takes linear time, and four bytes of memory
// for each byte of curr, however short the lines are.
type aligner struct {
	first, body string // curr's first line, and the others
	// lengths has, at the start of each line of body, the length of the common prefix
	// of body and the text from there: the Z array.
	lengths []int32
}

// align finds the longest run of lines in prev that curr starts with. Its first
// line may be only the end of one, as a scrollback drops a wrapped line row by row.
func (a *aligner) align(prev, curr string) (best alignment) {
	a.prepare(curr)
	leadingBlanks := len(curr) - len(strings.TrimLeft(curr, " \t\n"))
	var m matcher
	for at, line := range lineEnds(prev) {
		if !strings.HasSuffix(line, a.first) {
			continue
		}
		common := 0
		if at < len(prev) && a.body != "" {
			common = wholeLines(a.body, prev[at:], a.match(&m, prev, at))
		}
		if !a.canStartIn(line, common > 0) {
			continue
		}
		found := alignment{
			start:   at - len(line) - 1,
			prevEnd: at + common,
			currEnd: len(a.first) + 1 + common,
		}
		if found.start > 0 && found.currEnd <= leadingBlanks { // blank lines prove no scrolling
			continue
		}
		isLonger := found.currEnd > best.currEnd
		winsTie := found.currEnd == best.currEnd && found.prevEnd > len(prev) // by reaching the end of prev
		if isLonger || winsTie {
			best = found
		}
	}
	return best
}

// prepare splits curr, and fills in lengths.
func (a *aligner) prepare(curr string) {
	a.first, a.body, _ = strings.Cut(curr, "\n")
	size := len(a.body) + 1
	a.lengths = slices.Grow(a.lengths[:0], size)[:size]
	var m matcher
	for at := range lineEnds(a.body) {
		if at < len(a.body) {
			a.lengths[at] = int32(a.match(&m, a.body, at))
		}
	}
}

// canStartIn reports whether it is more than chance that line ends in curr's
// first line. A short end, as "bbb" of "aaa1 bbb", needs the next line to match too.
func (a *aligner) canStartIn(line string, nextMatches bool) bool {
	if len(line) == len(a.first) || len(a.first) >= minCutLine {
		return true
	}
	return a.first != "" && nextMatches
}

// isAmbiguous reports whether the lines in common repeat themselves, or come
// again in curr. The text may then have scrolled further than it seems. With a
// space for each newline:
//
//	prev        curr
//	go y y y    y y y end       "y" repeats itself
//	start ok    ok 98 ok 99     "ok" comes again
func (a *aligner) isAmbiguous(found alignment) bool {
	common := max(found.currEnd-len(a.first)-2, 0) // in body, without the last newline
	for at, line := range lineEnds(a.body) {
		if !strings.HasSuffix(line, a.first) {
			continue
		}
		if a.first == "" && line != "" { // every line ends in ""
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

// match returns the length of the common prefix of body and text[at:], which starts a line.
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
