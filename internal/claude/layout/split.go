package layout

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
)

// split takes off the end of a block what is drawn under it without a mark at
// the edge: results, summaries, and a call whose mark has blinked off. Text
// that only looks like them, and is followed by more text, stays in the answer.
func (s *Screen) split(b Block, at place) []Block {
	if at.last && s.isStillSpinner(b) {
		b.Kind = Status
	}
	var under []Block
	for len(b.rows) > 0 && b.Kind != Status && b.Kind != Unrecognised {
		hasResult := len(under) > 0 && under[len(under)-1].Kind == Output
		start, kind := s.trailer(b, at, hasResult)
		isOwnMark := start == 0 && kind == Output && !b.Headless
		if start < 0 || isOwnMark {
			break
		}
		under = append(under, Block{Kind: kind, rows: b.rows[start:]})
		b.rows = row.TrimBlank(b.rows[:start])
	}
	slices.Reverse(under)
	if len(b.rows) == 0 {
		return under
	}
	if start := s.innerResult(b); start > 0 {
		under = slices.Insert(under, 0, Block{Kind: Output, rows: b.rows[start:]})
		b.rows = b.rows[:start]
	}
	switch {
	case b.Headless:
	case s.isHookReport(b, under):
		b.Kind = Hook
		b.rows = slices.Clip(b.rows)
		for len(under) > 0 && under[0].Kind == Output {
			b.rows, under = append(b.rows, under[0].rows...), under[1:]
		}
	case b.Kind == Answer:
		b.Kind = s.bulletKind(b.rows, under, at)
	}
	return append([]Block{b}, under...)
}

// trailer finds the last thing under a block, and returns its first row, or -1.
func (s *Screen) trailer(b Block, at place, hasResult bool) (int, Kind) {
	rows, live := b.rows, at.last || at.aboveSpinner || s.Busy
	hook := row.LastIndex(rows, s.isOutsideResult)
	if hook >= 0 && s.isResult(rows, hook, live) {
		return hook, Output
	}
	start := row.LastIndex(rows, row.Row.Blank) + 1
	paragraph, isFirst := rows[start:], start == 0
	if isFirst && b.Kind != Answer || !isFirst && paragraph[0].Indent() != textIndent {
		return -1, Unrecognised
	}
	if !isFirst && at.last && s.isQueued(paragraph[0]) {
		return start, Status
	}
	unfinished := live && (s.Busy || at.aboveSpinner || s.Box == nil || !s.HintInFooter)
	mayLackMark := !isFirst || b.Headless
	if s.FoldsCalls && (mayLackMark || unfinished) && s.isSummary(paragraph, unfinished, mayLackMark && at.beforeAnswer) {
		if thoughtOnly().MatchString(s.callText(paragraph)) {
			return start, Thought
		}
		return start, Summary
	}
	if !isFirst && unfinished && s.isBlinkedCall(paragraph, b.Kind, at, hasResult) {
		return start, Call
	}
	return -1, Unrecognised
}

// isQueued reports whether the row starts a message that Claude has not been given yet:
//
//	  ● Background command "Long job" completed (exit code 0).
//	────────
//	❯ Press up to edit queued messages
func (s *Screen) isQueued(r row.Row) bool {
	return s.Box != nil && s.Box.queued && startsMessage(r.Outdent(textIndent))
}

// isOutsideResult reports whether the row cannot be a later row of a result.
func (s *Screen) isOutsideResult(r row.Row) bool {
	isOverflow := s.TerminalWraps && r.Indent() < textIndent && kindOf(r) == Unrecognised
	return !r.Blank() && r.Indent() < resultIndent-1 && !isOverflow
}

// isResult reports whether a row starts a result, and is not a line of an answer that looks like one:
//
//	● Bash(ls)
//	  ⎿  notes.txt
func (s *Screen) isResult(rows []row.Row, at int, live bool) bool {
	text, ok := strings.CutPrefix(rows[at].Text, resultHook)
	underCommand := at == 1 && rows[0].MarkedBy(promptMarks) && slashCommand().MatchString(rows[0].After(textIndent).Text)
	inProgress := live && (s.Busy || s.Dialog != nil)
	switch {
	case !ok:
		return false
	case strings.HasPrefix(text, row.NoBreakSpace):
		return !s.Styled || !row.IsCodeColor(rows[at].FirstStyle())
	case s.GreyResults && s.Styled:
		return row.IsGrey(rows[at].FirstStyle())
	case s.FoldsCalls && inProgress, underCommand:
		return true
	case s.marked && strings.HasPrefix(text, " "):
		return false
	}
	// Older releases squeeze the no-break space out of a result that wraps.
	text = strings.TrimSpace(text)
	isNotice := failure().MatchString(text) || interruption().MatchString(text) || hookMessage().MatchString(text)
	return isNotice || s.hasCallText(rows[:at])
}

// innerResult finds the result of a call that has a row of its own after it, or returns -1:
//
//	● Agent(Explore repo)
//	  ⎿  Done (0 tool uses · 112 tokens · 2s)
//	  (ctrl+o to expand)
func (s *Screen) innerResult(b Block) int {
	at := slices.IndexFunc(b.rows, func(r row.Row) bool { return r.Blank() || strings.HasPrefix(r.Text, resultHook) })
	if b.Kind != Answer || at <= 0 || !s.isResult(b.rows, at, false) || !s.hasCallText(b.rows[:at]) {
		return -1
	}
	return at
}
