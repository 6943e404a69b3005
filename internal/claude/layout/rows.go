package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
)

func hasPromptMark(r row.Row) bool { return r.MarkedBy(PromptMarks) }

func hasAnswerMark(r row.Row) bool { return r.MarkedBy(answerMarks) }

// startsMessage reports whether the row has the mark of a prompt or an answer.
func startsMessage(r row.Row) bool { return r.MarkedBy(PromptMarks + answerMarks) }

// afterMark returns the text of a block's first row, without the mark.
func afterMark(r row.Row) string { return r.After(textIndent).Text }

func isRule(r row.Row) bool { return isLineOf(r, RuleGlyph) }

// isLineOf reports whether the row is a horizontal line. It may have a label
// inside it, such as the name of the conversation.
func isLineOf(r row.Row, glyph string) bool {
	const minLength = 10
	return strings.HasPrefix(r.Text, glyph) &&
		strings.HasSuffix(r.Text, glyph) &&
		strings.Count(r.Text, glyph) >= minLength
}

// isIndented reports whether each row is blank, or indented by n or more.
func isIndented(rows []row.Row, n int) bool {
	return !slices.ContainsFunc(rows, func(r row.Row) bool { return !r.Blank() && r.Indent() < n })
}

// isShort reports whether the rows are one paragraph, of no more rows than a notice takes.
func isShort(rows []row.Row) bool {
	const maxRows = 12
	return len(rows) <= maxRows && !slices.ContainsFunc(rows, row.Row.Blank)
}

// lastParagraphStart returns the index after the last blank row, or 0.
func lastParagraphStart(rows []row.Row) int { return row.LastIndex(rows, row.Row.Blank) + 1 }

// matching returns a test for rows whose text has a phrase.
func matching(phrase func() *regexp.Regexp) func(row.Row) bool {
	return func(r row.Row) bool { return phrase().MatchString(r.Text) }
}

// oneLine returns the words of the rows, with one space between them.
func oneLine(rows []row.Row) string { return strings.Join(strings.Fields(row.Join(rows)), " ") }

// outdented returns the text of the rows without the indent that they share.
func outdented(rows []row.Row) string {
	rows = row.TrimBlank(rows)
	shared := math.MaxInt
	for _, r := range rows {
		if !r.Blank() {
			shared = min(shared, r.Indent())
		}
	}
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.Text[min(shared, len(r.Text)):]
	}
	return strings.Join(lines, "\n")
}
