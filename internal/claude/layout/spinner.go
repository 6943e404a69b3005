package layout

import (
	"strings"

	"terminal-capture/internal/claude/row"
)

// endsWithSpinner finds the hint that older releases put in the transcript, not in the footer:
//
//	✻ Wibbling… (esc to interrupt)
func (s *Screen) endsWithSpinner() bool {
	at := row.LastIndex(s.transcript, row.Row.AtEdge)
	if at <= 0 || !s.transcript[at-1].Blank() {
		return false
	}
	last := s.transcript[at]
	return last.MarkedBy(statusMarks) && busyHint().MatchString(last.Text)
}

// hasSpinnerRemains finds a frame that was cut while an answer replaced the spinner:
//
//	● The answer is 42.        upt)
func (s *Screen) hasSpinnerRemains() bool {
	at := row.LastIndex(s.transcript, row.Row.AtEdge)
	if !s.OverwritesSpinner || at < 0 {
		return false
	}
	last := s.transcript[at]
	return hasAnswerMark(last) && spinnerRemains().MatchString(last.Text)
}

// isOnlySpinner reports whether the rest of the transcript is a spinner, and
// what is indented under it. On a busy screen it may have any mark.
//
//	✽ Forming…
func (s *Screen) isOnlySpinner(rest []row.Row) bool {
	if row.LastIndex(rest, row.Row.AtEdge) != 0 {
		return false
	}
	mayBeSpinner := rest[0].MarkedBy(statusMarks) || s.Busy
	return mayBeSpinner && spinnerText().MatchString(afterMark(rest[0]))
}

// isStaticSpinner reports whether the last block is the spinner of reduced
// motion, which has an answer's mark:
//
//	● Skedaddling… (1s · ↓ 5 tokens)
//	  ⎿  Tip: Start small
func (s *Screen) isStaticSpinner(b Block) bool {
	if !s.HasStaticSpinner || s.Dialog != nil {
		return false
	}
	if b.Kind != Answer || b.LacksStart || hasAnswerColour(b.rows) {
		return false
	}
	text := afterMark(b.rows[0])
	isOneRow := len(b.rows) == 1 || strings.HasPrefix(b.rows[1].Text, resultMark)
	isCall := isSummaryText(withoutExpandHint(text)) || toolCall().MatchString(text)
	return isOneRow && !isCall && spinnerText().MatchString(text)
}
