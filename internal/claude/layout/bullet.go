package layout

import "terminal-capture/internal/claude/row"

// bulletKind says what a block that starts with ● is, since much besides an
// answer does. Styles tell by the colour of the mark, and plain text by the words.
func (s *Screen) bulletKind(rows []row.Row, attached []Block, at place) Kind {
	switch {
	case s.isTaskEnd(rows):
		return TaskEnd
	case s.isCall(rows, attached, at), isToolReport(rows):
		return Call
	case s.isError(rows):
		return Notice
	case row.HasHue(rows[0].FirstStyle()), s.isGarbled(rows):
		return Unrecognised
	}
	return Answer
}

// hasAnswerColour reports whether the mark's colour shows that Claude wrote the block.
func hasAnswerColour(rows []row.Row) bool {
	mark := rows[0].FirstStyle()
	return mark.FG != 0 && row.IsWhite(mark)
}

// isTaskEnd reports whether the block says that background work has ended:
//
//	● Background command "Long job" completed (exit code 0)
//	● Agent "Explore repo" finished · 2s
func (s *Screen) isTaskEnd(rows []row.Row) bool {
	return !hasAnswerColour(rows) && isShort(rows) && taskEnd().MatchString(s.flatText(rows))
}

// isToolReport reports whether the block is a call that is drawn in words:
//
//	● 2 background agents launched (↓ to manage)
//	   ├ One
//	   └ Other
func isToolReport(rows []row.Row) bool {
	return !hasAnswerColour(rows) && toolReport().MatchString(afterMark(rows[0]))
}

// isError reports whether the block is an error that is drawn as an answer.
// With styles, its whole first row is in colour.
//
//	● Please run /login · API Error: 403 Not allowed.
func (s *Screen) isError(rows []row.Row) bool {
	switch {
	case hasAnswerColour(rows):
		return false
	case row.HasHue(rows[0].FirstStyle()):
		return rows[0].All(row.HasHue)
	case !s.ErrorsAsAnswers:
		return false
	case apiError().MatchString(afterMark(rows[0])):
		return true
	}
	return isShort(rows) && bulletError().MatchString(s.flatText(rows))
}

// isGarbled reports whether an answer has a row outside its indent, under a row
// that was too short to wrap. A screen that is rendered at the wrong size has those.
func (s *Screen) isGarbled(rows []row.Row) bool {
	if s.TerminalWraps {
		return false
	}
	for i := 1; i < len(rows); i++ {
		isOutsideIndent := !rows[i].Blank() && rows[i].Indent() < textIndent
		if isOutsideIndent && rows[i-1].Width() < s.width-1 {
			return true
		}
	}
	return false
}
