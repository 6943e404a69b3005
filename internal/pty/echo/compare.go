package echo

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
)

// proofKeys is how many consecutive keys must be echoed to prove that the program treats them as text.
const proofKeys = 3

// An inputLine is text that has been typed or pasted at one place.
type inputLine struct {
	text     string
	keys     string // compact(text)
	isSecret bool
	// isKeyByKey means that the last write had one key.
	isKeyByKey bool

	// These fields are recorded at the first key.
	prompt       string // the text before the cursor
	number       int    // the number of the cursor's line
	screen       string // the compact text of the screen
	updates      int    // the count of synchronized updates
	isRaw        bool
	isTypedAhead bool // typed ahead: the cursor had not left the line of the previous Enter
	followsKey   bool // as in Tracker

	// These fields record what the screen has shown since.
	isProven   bool
	isAccepted bool   // see Tracker.Accept
	isBatched  bool   // a batch is not yet confirmed
	tookBatch  bool   // a batch has been confirmed
	skipped    int    // how many bytes of keys were typed before the echo began, such as vim's i
	printed    []byte // the latest output, limited to the size of one drawing of the line
	otherText  int    // how many bytes of the compact screen are not the echo
}

func (l *inputLine) add(w Write) {
	l.isAccepted = false
	l.text += w.Text
	l.keys += compact(w.Text)
	l.isSecret = l.isSecret || w.IsSecret
	l.isBatched = l.isBatched || w.IsBatched
	l.isKeyByKey = utf8.RuneCountInString(w.Text) == 1
}

// compare returns the state of the echo, and records what the screen has proved.
func (l *inputLine) compare(s Screen) Result {
	result, isAligned := l.compareAtPrompt(s)
	if !isAligned {
		result = l.compareAnywhere(s)
	}
	if result.LacksKeys() && strings.ContainsFunc(l.text, isJoined) {
		result.State = Rewritten
	}
	if result.State != Confirmed && (l.isPrintedToMargin() || s.TakesPastes && l.isPrintedWithWrapMarks()) {
		result.State = Confirmed
	}
	if result.State == Confirmed && l.isBatched {
		l.isBatched, l.tookBatch = false, true
	}
	result.IsOpen = true
	result.IsProven = l.isProven
	result.IsBatched = l.isBatched
	result.IsOnCommandLine = result.AtCursor && s.Alternate && s.IsOnLastRow
	result.IsShorter = result.State == Rewritten && !l.isTallerThan(s) && len(compact(strings.Join(l.rows(s), ""))) < len(compact(l.prompt))+len(l.keys)
	return result
}

// isTallerThan reports whether the line has more rows than the screen, so that an editor shows only its end.
func (l *inputLine) isTallerThan(s Screen) bool {
	return s.IsOnLastRow && strings.Count(l.text, "\n") >= strings.Count(s.Text(), "\n")
}

var sequences = regexp.MustCompile(`\x1b\[[\d;?]*[A-Za-z]|[\r\n]`)

// isPrintedToMargin reports whether readline has printed the line, with a space and CR to force a wrap. The screen may not
// show the line intact: the wrap is misplaced if the prompt did not start a row, and may separate a letter from its accent.
func (l *inputLine) isPrintedToMargin() bool {
	const forcedWrap = " \r"
	printed := string(l.printed)
	return strings.Contains(printed, forcedWrap) && strings.HasSuffix(sequences.ReplaceAllString(strings.ReplaceAll(printed, forcedWrap, ""), ""), l.text)
}

// isPrintedWithWrapMarks reports whether an editor that ends each full row with a backslash has printed the line. The screen may not show
// the line intact: the editor of Python 3.14 draws over a key if its prompt did not start a row, and may draw the last row only at Enter.
func (l *inputLine) isPrintedWithWrapMarks() bool {
	printed := sequences.ReplaceAllString(string(l.printed), "")
	if strings.Count(printed, `\`) <= strings.Count(l.text, `\`) {
		return false
	}
	lacksLastRow := strings.HasSuffix(printed, `\`)
	printed, typed := strings.ReplaceAll(printed, `\`, ""), strings.ReplaceAll(l.text, `\`, "")
	if tail := lastKeys(printed, tailKeys); lacksLastRow && strings.Contains(typed, tail) {
		typed = typed[:strings.Index(typed, tail)+len(tail)]
	}
	return strings.Contains(printed, typed)
}

// rows returns the lines from the prompt's line up to the cursor. Text after the cursor is omitted, because it may be a suggestion.
func (l *inputLine) rows(s Screen) []string {
	if s.Line <= l.number {
		return []string{s.Before}
	}
	return append(s.Lines(l.number, s.Line), s.Before)
}

// compareAtPrompt compares the keys with the cells after the prompt. isAligned is false if those cells are inconclusive.
func (l *inputLine) compareAtPrompt(s Screen) (result Result, isAligned bool) {
	rows := l.rows(s)
	if s.CursorHidden || s.Alternate || !strings.HasPrefix(rows[0], l.prompt) {
		return result, false
	}
	a := align(rows, s.Line-len(rows)+1, len(l.prompt), l.text, !state.IsContinuation(l.prompt))
	result.cells = a.cells

	// A router treats ? as a help key: it lists the completions, and redraws the prompt and the line without the ?.
	redrawn, hasPrompt := strings.CutPrefix(s.Before, l.prompt)
	if len(rows) > 1 && hasPrompt && compact(l.prompt) != "" && redrawn != "" && !strings.ContainsFunc(l.text, isLineEnd) {
		rows = []string{s.Before}
		a = align(rows, s.Line, len(l.prompt), l.text, false)
		result.cells = append(result.cells, a.cells...)
	}

	shown := compact(strings.Join(rows, "")[len(l.prompt):])
	isTall := strings.Count(l.text, "\n") >= len(rows) && len(rows) > 1 && a.matched > 0 && !a.endsAtCursor // readline piles the rest on one row
	hasScrolled := strings.HasSuffix(l.keys, shown) && (l.followsKey || l.isTallerThan(s) || s.IsCropped() || isAtBorder(s))
	switch {
	case a.matched == len(l.keys) && a.lacksSpace:
		result.State = Partial
	case a.matched == len(l.keys):
		result.State, result.AtCursor = Confirmed, a.endsAtCursor
	case shown == "":
		result.State = Hidden
	case isTall || l.isTypedAhead || compact(s.Before) == "" && len(rows) > 1 && !l.isBatched:
		return result, false
	case a.endsAtCursor:
		result.State = Pending
		result.HasStopped = a.matched <= proofKeys && len(l.keys)-a.matched > proofKeys && l.isKeyByKey && !l.isBatched && !s.TakesPastes
	case isSubsequence(shown, l.keys) && !hasScrolled:
		result.State = Partial
	default:
		return result, false
	}
	if result.State == Partial && l.keys == "" && s.Before == l.prompt {
		result.State = Hidden // only spaces have been typed
	}
	l.isProven = l.isProven || utf8.RuneCountInString(l.keys[:a.matched]) >= proofKeys
	return result, true
}

// isAtBorder reports whether the cursor has reached the right border of a box, whose text then scrolls.
//
//	│over the lazy dog█│
func isAtBorder(s Screen) bool {
	line := strings.Join(s.Lines(s.Line, s.Line+1), "")
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(line, s.Before), " "))
	return isFiller(next) && !unicode.IsSpace(next)
}

// A span is the part of one line that contains a part of the echo.
type span struct {
	line       int
	start, end int // in bytes
	keys       string
}

func covers(cells []span, m match.Match) bool {
	start := m.End() - len(m.Text)
	return slices.ContainsFunc(cells, func(c span) bool {
		return c.line == m.Line && c.start <= start && start < c.end && compact(m.LineText[min(c.end, len(m.LineText)):min(max(c.end, m.End()), len(m.LineText))]) == ""
	})
}

// An alignment says how much of a typed text the rows of a screen match.
type alignment struct {
	cells   []span
	matched int // how many bytes of the compact text the rows match
	// endsAtCursor means that the rows have no other text after those keys.
	endsAtCursor bool
	lacksSpace   bool
}

// align compares the rows with the typed text, starting at a byte offset (column) in the first row. A later row may start with a gutter
// or a continuation prompt. An editor may reindent, so indentation is checked only in the first row, and only with checksIndent.
//
//	In [1]: print("a long te
//	   ...: xt")█
func align(rows []string, firstLine, column int, typed string, checksIndent bool) (a alignment) {
	for i, row := range rows {
		start := column
		if i > 0 {
			if start = gutterOf(row, typed); start < 0 {
				return a
			}
		}
		end := start
		for {
			shownGap, typedGap := leadingFiller(row[end:]), leadingFiller(typed)
			nextShown, nextTyped := row[end+len(shownGap):], typed[len(typedGap):]
			_, size := utf8.DecodeRuneInString(nextTyped)
			isSameKey := size > 0 && strings.HasPrefix(nextShown, nextTyped[:size])
			endsBoth := nextShown == "" && nextTyped == "" && i == len(rows)-1
			isInRow := end > start || i == 0 && checksIndent
			if (isSameKey || endsBoth) && isInRow && !strings.ContainsAny(typedGap, "\r\n\t") {
				a.lacksSpace = a.lacksSpace || utf8.RuneCountInString(shownGap) < strings.Count(typedGap, " ")
			}
			if !isSameKey {
				break
			}
			end += len(shownGap) + size
			typed = nextTyped[size:]
			a.matched += size
		}
		if end > start {
			a.cells = append(a.cells, span{line: firstLine + i, start: start, end: end, keys: compact(row[start:end])})
		}
		if leadingFiller(row[end:]) != row[end:] {
			return a
		}
	}
	a.endsAtCursor = true
	return a
}

// gutterOf returns the offset in a row at which the rest of the typed text continues, or -1.
func gutterOf(row, rest string) int {
	const longestPrompt = 64
	limit := longestGutter
	if strings.ContainsAny(leadingFiller(rest), "\r\n") {
		limit = longestPrompt
	}
	if leadingFiller(row) == row {
		return 0
	}
	for at := range row {
		if len(compact(row[:at])) > limit {
			break
		}
		if startsAlike(row[at:], rest) {
			return at
		}
	}
	return -1
}
