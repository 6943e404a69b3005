package layout

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
)

// split returns a block with its final kind, and then the blocks that are
// attached to it: those that are drawn under it with no mark at the edge.
//
//	● Looking.           Answer
//
//	  Read 2 files       Summary
//
//	  Bash(ls)           Call, while its mark has blinked off
//	  ⎿  Running…        Output
func (s *Screen) split(b Block, at place) []Block {
	if at.last && s.isStaticSpinner(b) {
		b.Kind = Status
	}
	b, attached := s.cutAttached(b, at)
	if len(b.rows) == 0 {
		return attached
	}
	if start := s.findInnerResult(b); start > 0 {
		attached = slices.Insert(attached, 0, Block{Kind: Output, rows: b.rows[start:]})
		b.rows = b.rows[:start]
	}
	switch {
	case b.LacksStart: // with no mark, there is no more to tell its kind by
	case isHookReport(b, attached):
		b, attached = mergeHookReport(b, attached)
	case b.Kind == Answer:
		b.Kind = s.bulletKind(b.rows, attached, at)
	}
	return append([]Block{b}, attached...)
}

// cutAttached takes the attached blocks off the end of b. It works upwards, so text
// that only looks like one of them, and is followed by more text, stays in the answer.
func (s *Screen) cutAttached(b Block, at place) (rest Block, attached []Block) {
	if b.Kind == Status || b.Kind == Unrecognised {
		return b, nil
	}
	aboveResult := false
	for len(b.rows) > 0 {
		start, kind := s.findLastAttached(b, at, aboveResult)
		isOwnFirstRow := start == 0 && kind == Output && !b.LacksStart
		if kind == Unrecognised || isOwnFirstRow {
			break
		}
		attached = append(attached, Block{Kind: kind, rows: b.rows[start:]})
		b.rows = row.TrimBlank(b.rows[:start])
		aboveResult = kind == Output
	}
	slices.Reverse(attached)
	return b, attached
}

// findLastAttached returns the first row and the kind of the attached block
// that b ends with. The kind is Unrecognised if there is none.
func (s *Screen) findLastAttached(b Block, at place, aboveResult bool) (int, Kind) {
	mayBeRecent := at.last || at.aboveSpinner || s.Busy
	start := row.LastIndex(b.rows, s.isOutsideResult)
	if start >= 0 && s.startsResult(b.rows, start, mayBeRecent) {
		return start, Output
	}

	start = lastParagraphStart(b.rows)
	p := paragraph{
		rows:        b.rows[start:],
		place:       at,
		within:      b.Kind,
		aboveResult: aboveResult,
		mayBeLive:   mayBeRecent && s.mayBeAtWork(at),
	}
	switch {
	case start > 0:
		return start, s.laterParagraphKind(p)
	case b.Kind != Answer:
		return 0, Unrecognised
	case b.LacksStart:
		return 0, s.summaryKind(p.rows, p.mayBeLive, at.aboveAnswer)
	case p.mayBeLive: // a summary has an answer's mark while its calls run
		return 0, s.summaryKind(p.rows, true, false)
	}
	return 0, Unrecognised
}

// A paragraph is the last one of a block, with what stands around it.
type paragraph struct {
	rows        []row.Row
	place            // of the block
	within      Kind // of the block
	aboveResult bool // a result is attached right under it
	mayBeLive   bool // it may be a part of a turn that is under way
}

// mayBeAtWork reports whether a turn may be under way. Only a footer that lacks
// "esc to interrupt", on a release that would put it there, rules that out.
func (s *Screen) mayBeAtWork(at place) bool {
	footerTells := s.Box != nil && s.HintInFooter
	return s.Busy || at.aboveSpinner || !footerTells
}

// laterParagraphKind returns the kind of a paragraph that is not the first of
// its block, or Unrecognised if it is just more of the block's text.
func (s *Screen) laterParagraphKind(p paragraph) Kind {
	if p.rows[0].Indent() != textIndent {
		return Unrecognised
	}
	if p.last && s.isQueued(p.rows[0]) {
		return Status
	}
	if kind := s.summaryKind(p.rows, p.mayBeLive, p.aboveAnswer); kind != Unrecognised {
		return kind
	}
	if p.mayBeLive && s.isBlinkedCall(p) {
		return Call
	}
	return Unrecognised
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
// Those are blank, indented, or wrapped to the edge by the terminal:
//
//	● Bash(seq 3)     outside
//	  ⎿  1            outside
//	     2
func (s *Screen) isOutsideResult(r row.Row) bool {
	isOverflow := s.TerminalWraps && r.Indent() < textIndent && kindOf(r) == Unrecognised
	return !r.Blank() && r.Indent() < resultIndent-1 && !isOverflow
}

// startsResult reports whether row i starts a result, and is not a line of an
// answer that looks like one. The surest sign is a no-break space after the mark.
//
//	● Bash(ls)
//	  ⎿  notes.txt
func (s *Screen) startsResult(rows []row.Row, i int, mayBeRecent bool) bool {
	text, ok := strings.CutPrefix(rows[i].Text, resultMark)
	if !ok {
		return false
	}
	inProgress := mayBeRecent && s.isBusyOrAsking()
	switch {
	case strings.HasPrefix(text, row.NoBreakSpace): // unless an answer quotes one, as code
		return !s.Styled || !row.IsCodeColour(rows[i].FirstStyle())
	case s.GreyResults && s.Styled:
		return row.IsGrey(rows[i].FirstStyle())
	case s.FoldsCalls && inProgress: // "⎿  $ touch new.txt" has plain spaces
		return true
	case i == 1 && isSlashCommand(rows[0]): // and so may "⎿  Total: $0" under "❯ /cost"
		return true
	case s.hasNoBreakSpaces && strings.HasPrefix(text, " "):
		return false
	}
	// Older releases squeeze the no-break space out of a result that wraps.
	return isNoticeText(strings.TrimSpace(text)) || s.hasCallText(rows[:i])
}

// isBusyOrAsking reports whether a call can be pending: Claude is at work, or waits at a dialog.
func (s *Screen) isBusyOrAsking() bool { return s.Busy || s.Dialog != nil }

func isSlashCommand(r row.Row) bool {
	return hasPromptMark(r) && slashCommand().MatchString(afterMark(r))
}

// isNoticeText reports whether text is one that Claude Code draws as a result, with no call above it:
//
//	> Tell a story.
//	  ⎿  Interrupted · What should Claude do instead?
func isNoticeText(text string) bool {
	return failure().MatchString(text) || interruption().MatchString(text) || hookMessage().MatchString(text)
}

// findInnerResult finds the result of a call that has a row of its own after it, or returns -1:
//
//	● Agent(Explore repo)
//	  ⎿  Done (0 tool uses · 112 tokens · 2s)
//	  (ctrl+o to expand)
func (s *Screen) findInnerResult(b Block) int {
	endsCall := func(r row.Row) bool { return r.Blank() || strings.HasPrefix(r.Text, resultMark) }
	at := slices.IndexFunc(b.rows, endsCall)
	if b.Kind != Answer || at <= 0 {
		return -1
	}
	if !s.startsResult(b.rows, at, false) || !s.hasCallText(b.rows[:at]) {
		return -1
	}
	return at
}

// startsWithResult reports whether the first of the attached blocks is a result.
func startsWithResult(attached []Block) bool { return len(attached) > 0 && attached[0].Kind == Output }

// isHookReport reports whether the block tells of the hooks that ran at the end
// of a turn. With an answer's mark, it must have details under it.
//
//	● Ran 1 stop hook (ctrl+o to expand)
//	  ⎿  Stop hook error: Run the tests first.
func isHookReport(b Block, attached []Block) bool {
	if len(b.rows) > 1 || !hookReport().MatchString(afterMark(b.rows[0])) {
		return false
	}
	if b.Kind == Answer {
		return startsWithResult(attached)
	}
	return b.Kind == Notice
}

// mergeHookReport makes one block of a hook's report and its details, which are no tool's results.
func mergeHookReport(b Block, attached []Block) (hook Block, rest []Block) {
	b.Kind = Hook
	b.rows = slices.Clip(b.rows) // so that append does not write over the transcript
	for startsWithResult(attached) {
		b.rows = append(b.rows, attached[0].rows...)
		attached = attached[1:]
	}
	return b, attached
}
