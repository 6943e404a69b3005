package claude

import (
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/vt/screen"
)

type kind uint8

const (
	unrecognised kind = iota
	prompt
	local // a shell command or a note, which Claude does not answer
	answer
	call
	output
	summary // of calls that are folded away
	notice  // an error or an interruption
	thought
	status // the spinner, or any other line in its place
	end
)

// A block is one entry of the transcript.
type block struct {
	kind kind
	rows []row // as drawn, with mark and indent
	// headless means that the block's start has scrolled away.
	headless bool
}

// blocks divides the transcript. A block starts at the left edge, after a blank row.
func (l *layout) blocks() (all []block) {
	rows := l.transcript
	for start := 0; start < len(rows); {
		b := block{kind: kindOf(rows[start])}
		stop := start + 1
		for stop < len(rows) && !l.startsBlock(rows[stop-1], rows[stop], b.kind) {
			stop++
		}
		if start == 0 && b.kind == unrecognised && !l.hasBanner && (!rows[0].atEdge() || l.terminalWraps) {
			b.kind, b.headless = answer, true
		}
		if b.rows = trimBlank(rows[start:stop]); len(b.rows) > 0 {
			all = append(all, l.split(b, stop == len(rows))...)
		}
		start = stop
	}
	return all
}

func kindOf(r row) kind {
	switch {
	case r.markedBy(promptMarks):
		return prompt
	case r.markedBy(localMarks):
		return local
	case r.markedBy(answerMarks):
		return answer
	case r.markedBy(noticeMarks):
		return notice
	case r.markedBy(thoughtMark):
		return thought
	case isEndLine(r):
		return end
	case r.markedBy(statusMarks):
		return status
	}
	return unrecognised
}

func (l *layout) startsBlock(above, r row, within kind) bool {
	switch {
	case !r.atEdge():
		return false
	case within == prompt && l.promptIndent == 0: // its later paragraphs are at the edge too
		if l.styled {
			return above.blank() && (!r.all(isDim) || r.all(isItalic))
		}
		first := []rune(r.Text)[0]
		return above.blank() && r.markedBy(string(first)) && (first > unicode.MaxASCII && !unicode.IsLetter(first) || busyHint().MatchString(r.Text))
	}
	return above.blank() || l.modern && kindOf(r) != unrecognised
}

// split takes off the end of a block what is drawn under it without a mark at
// the edge: results, summaries, and a call whose mark has blinked off. Text
// that only looks like them, and is followed by more text, stays in the answer.
func (l *layout) split(b block, last bool) []block {
	var under []block
	for len(b.rows) > 0 && b.kind != status && b.kind != unrecognised {
		at, kind := l.trailer(b, last || l.busy, len(under) > 0 && under[len(under)-1].kind == output)
		if at < 0 || at == 0 && !b.headless && kind != summary && kind != call {
			break
		}
		under = append(under, block{kind: kind, rows: b.rows[at:]})
		b.rows = trimBlank(b.rows[:at])
	}
	slices.Reverse(under)
	if len(b.rows) == 0 {
		return under
	}
	if b.kind == answer && !b.headless && l.isCall(b.rows, under, last) {
		b.kind = call
	}
	if b.kind == answer && !b.headless && l.isGarbled(b.rows) {
		b.kind = unrecognised
	}
	return append([]block{b}, under...)
}

// trailer finds the last thing under a block, and returns its first row, or -1.
func (l *layout) trailer(b block, live, hasResult bool) (int, kind) {
	rows := b.rows
	if at := lastIndex(rows, func(r row) bool { return !r.blank() && r.indent() < resultIndent-1 && !l.isOverflow(r) }); at >= 0 && l.isResult(rows, at, live) {
		return at, output
	}
	at := lastIndex(rows, row.blank) + 1
	paragraph, unfinished := rows[at:], live && (l.busy || !l.hasBox || !l.modern)
	switch {
	case at == 0 && b.kind != answer || at > 0 && paragraph[0].indent() != textIndent:
	case l.modern && (at > 0 || b.headless || unfinished) && l.isSummary(paragraph, unfinished):
		return at, summary
	case at > 0 && unfinished && (hasResult || b.kind != answer || l.busy && !l.modern) && toolCall().MatchString(l.callText(paragraph)),
		at > 0 && unfinished && hasResult && l.modern && len(paragraph) == 1,
		at > 0 && unfinished && l.styled && isCallStyle(paragraph[0]):
		return at, call
	}
	return -1, unrecognised
}

// isOverflow reports whether the row can only be the rest of one that the terminal wrapped.
func (l *layout) isOverflow(r row) bool {
	return l.terminalWraps && r.indent() < textIndent && kindOf(r) == unrecognised
}

func (l *layout) isResult(rows []row, at int, live bool) bool {
	text, ok := strings.CutPrefix(rows[at].Text, resultHook)
	switch {
	case !ok:
		return false
	case strings.HasPrefix(text, noBreakSpace):
		return !l.styled || !isCodeColor(rows[at].firstStyle())
	case l.modern && l.styled:
		return isGrey(rows[at].firstStyle())
	case l.modern && live && (l.busy || l.dialog != nil): // a call in progress
		return true
	case l.marked && strings.HasPrefix(text, " "):
		return false
	}
	// Older releases squeeze the no-break space out of a result that wraps.
	text = strings.TrimSpace(text)
	return failure().MatchString(text) || interruption().MatchString(text) || toolCall().MatchString(l.callText(rows[:at]))
}

// isSummary goes by colour, except that a summary is not grey until its calls have ended.
func (l *layout) isSummary(rows []row, unfinished bool) bool {
	first, text := rows[0].after(textIndent).firstStyle(), l.callText(rows)
	if inProgress := unfinished && strings.HasSuffix(text, ellipsis); l.styled && (isGrey(first) || first == screen.Style{} && !inProgress) {
		return isGrey(first) && len(rows) <= 2
	}
	_, ok := summaryCalls(text)
	return ok
}

func (l *layout) isCall(rows []row, under []block, last bool) bool {
	text := l.callText(rows)
	switch isCall := toolCall().MatchString(text); {
	case l.styled && isCallStyle(rows[0]) && isCall && !isWhite(rows[0].firstStyle()):
		return true
	case len(under) == 0 || under[0].kind != output:
		return isCall && !l.styled && (last && !l.hasBox || l.busy) && l.isIndented(rows[1:], callIndent)
	case isCall:
		return true
	}
	result := l.outputText(under[0].rows)
	return len(rows) == 1 && !interruption().MatchString(result) && !apiError().MatchString(result) &&
		(toolTitle().MatchString(text) || l.modern && (l.busy || l.dialog != nil || strings.HasPrefix(result, "$ ")))
}

func (l *layout) isIndented(rows []row, n int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return !r.blank() && r.indent() < n })
}

// isCallStyle reports whether a row starts with a bold name and a plain parenthesis.
func isCallStyle(r row) bool {
	r = r.after(textIndent)
	open := strings.IndexByte(r.Text, '(')
	return open > 0 && r.slice(0, open).all(isBold) && !r.slice(open, open+1).some(isBold) && r.Text[open-1] != ' '
}

// isGarbled reports whether an answer has a row outside its indent that no wrapping explains.
func (l *layout) isGarbled(rows []row) bool {
	for i := 1; i < len(rows) && !l.terminalWraps; i++ {
		if !l.isIndented(rows[i:i+1], textIndent) && rows[i-1].Width() < l.width-1 {
			return true
		}
	}
	return false
}
