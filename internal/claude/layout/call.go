package layout

import (
	"strings"

	"terminal-capture/internal/claude/row"
)

// A Use is one or more calls of a tool.
type Use struct {
	Name  string
	Text  string // the arguments, or the words that stand for them
	Count int
}

// Uses returns the calls that a Call or a Summary stands for.
func (b Block) Uses() []Use {
	if b.Kind == Summary {
		return foldedUses(b.Text)
	}
	if parts := toolCall().FindStringSubmatch(b.Text); parts != nil {
		return []Use{{Name: parts[1], Text: parts[2], Count: 1}}
	}
	if parts := agentGroup().FindStringSubmatch(b.Text); parts != nil {
		return []Use{{Name: "Agent", Text: b.Text, Count: countIn(parts[1])}}
	}
	return []Use{{Name: b.Text, Count: 1}}
}

// isCall reports whether a block with an answer's mark is a call. It may be
// drawn by its name, or by its description:
//
//	● Bash(seq 3)
//	  ⎿  1
//
//	● Count to three
//	  ⎿  $ seq 3
func (s *Screen) isCall(rows []row.Row, attached []Block, at place) bool {
	hasCallText := s.hasCallText(rows)
	if hasCallText && s.hasCallStyle(rows[0]) && !row.IsWhite(rows[0].FirstStyle()) {
		return true
	}
	if !startsWithResult(attached) {
		return hasCallText && s.mayBePendingCall(rows, at)
	}
	result := s.outputText(attached[0].rows)
	if hasCallText {
		return !stopMessage().MatchString(result) // a Stop hook speaks under an answer
	}
	if len(rows) > 1 || mayFollowAnswer(result) {
		return false
	}
	if toolTitle().MatchString(s.callText(rows)) {
		return true
	}
	mayBeDescription := s.isBusyOrAsking() || strings.HasPrefix(result, "$ ")
	return s.FoldsCalls && mayBeDescription
}

// mayBePendingCall reports whether, in plain text, Name(arguments) with no result
// under it is a call that has none yet. Its later rows hang under the arguments.
func (s *Screen) mayBePendingCall(rows []row.Row, at place) bool {
	aboveDialog := at.last && s.Box == nil
	isPending := aboveDialog || s.Busy
	return !s.Styled && isPending && isIndented(rows[1:], callIndent)
}

// mayFollowAnswer reports whether a result is one that is also drawn under an
// answer, and so is no sign of a call:
//
//	● Done
//	  ⎿  Stop says: Formatted 3 files
func mayFollowAnswer(result string) bool {
	return hookMessage().MatchString(result) || interruption().MatchString(result) || apiError().MatchString(result)
}

// isBlinkedCall reports whether a paragraph under another block is a pending
// call whose mark has blinked off:
//
//	● Looking.
//
//	  Bash(ls)
//	  ⎿  Running…
func (s *Screen) isBlinkedCall(p paragraph) bool {
	endsBusyScreen := s.Busy && p.last
	isLatest := p.aboveSpinner || endsBusyScreen
	mayBePending := p.aboveResult || p.within != Answer || isLatest
	if mayBePending && s.hasCallText(p.rows) {
		return true
	}
	isDescription := s.FoldsCalls && p.aboveResult && len(p.rows) == 1
	return isDescription || s.hasCallStyle(p.rows[0])
}

// hasCallText reports whether the rows read as Name(arguments).
func (s *Screen) hasCallText(rows []row.Row) bool {
	if len(rows) == 0 || !callStart().MatchString(afterMark(rows[0])) {
		return false
	}
	return toolCall().MatchString(s.callText(rows))
}

// hasCallStyle reports whether a row starts with a bold name and a parenthesis that is not bold.
func (s *Screen) hasCallStyle(r row.Row) bool {
	if !s.Styled {
		return false
	}
	r = r.After(textIndent)
	open := strings.IndexByte(r.Text, '(')
	if open <= 0 || r.Text[open-1] == ' ' {
		return false
	}
	return r.Part(0, open).All(row.IsBold) && !r.Part(open, open+1).Some(row.IsBold)
}
