package layout

import (
	"strings"

	"terminal-capture/internal/claude/row"
)

// Much besides an answer starts with ●. Styles tell by the colour of the mark,
// and plain text by the whole of the words.

// bulletKind says what a block with an answer's mark is.
func (s *Screen) bulletKind(rows []row.Row, under []Block, at place) Kind {
	switch {
	case s.isTaskEnd(rows):
		return TaskEnd
	case s.isCall(rows, under, at.last), s.isToolReport(rows):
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

// flatText returns a block's words on one line, without its mark.
func (s *Screen) flatText(rows []row.Row) string {
	return strings.Join(strings.Fields(row.Join(s.body(rows, textIndent, textIndent))), " ")
}

// isShort reports whether the rows are one paragraph, of no more rows than a notice takes.
func isShort(rows []row.Row) bool {
	const maxRows = 12
	return len(rows) <= maxRows && row.LastIndex(rows, row.Row.Blank) < 0
}

// isStillSpinner reports whether the last block is the spinner of reduced motion:
//
//	● Skedaddling… (1s · ↓ 5 tokens)
//	  ⎿  Tip: Start small
func (s *Screen) isStillSpinner(b Block) bool {
	if !s.StillSpinner || b.Kind != Answer || b.Headless || hasAnswerColour(b.rows) {
		return false
	}
	text := b.rows[0].After(textIndent).Text
	isOneRow := len(b.rows) == 1 || strings.HasPrefix(b.rows[1].Text, resultHook)
	isCall := isSummaryText(expandHint().ReplaceAllString(text, "")) || toolCall().MatchString(text)
	return isOneRow && !isCall && s.Dialog == nil && spinnerText().MatchString(text)
}

// isError reports whether the block is an error that is drawn as an answer:
//
//	● Please run /login · API Error: 403 Not allowed.
func (s *Screen) isError(rows []row.Row) bool {
	switch {
	case hasAnswerColour(rows):
		return false
	case row.HasHue(rows[0].FirstStyle()):
		return rows[0].All(row.HasHue)
	}
	isKnown := apiError().MatchString(rows[0].After(textIndent).Text) || isShort(rows) && bulletError().MatchString(s.flatText(rows))
	return s.ErrorsAsAnswers && isKnown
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
func (s *Screen) isToolReport(rows []row.Row) bool {
	return !hasAnswerColour(rows) && toolReport().MatchString(rows[0].After(textIndent).Text)
}

// isHookReport reports whether the block tells of the hooks that ran at the end of a turn:
//
//	● Ran 1 stop hook (ctrl+o to expand)
//	  ⎿  Stop hook error: Run the tests first.
func (s *Screen) isHookReport(b Block, under []Block) bool {
	if len(b.rows) > 1 || !hookReport().MatchString(b.rows[0].After(textIndent).Text) {
		return false
	}
	hasDetails := len(under) > 0 && under[0].Kind == Output
	return b.Kind == Notice || b.Kind == Answer && hasDetails
}

// isGarbled reports whether an answer has a row outside its indent that no wrapping explains.
func (s *Screen) isGarbled(rows []row.Row) bool {
	for i := 1; i < len(rows) && !s.TerminalWraps; i++ {
		if !isIndented(rows[i:i+1], textIndent) && rows[i-1].Width() < s.width-1 {
			return true
		}
	}
	return false
}
