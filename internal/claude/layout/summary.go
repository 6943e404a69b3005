package layout

import (
	"strconv"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// summaryKind returns Summary for a paragraph that stands for calls, Thought for
// one that stands for thinking alone, and Unrecognised for any other.
func (s *Screen) summaryKind(rows []row.Row, mayBeLive, aboveAnswer bool) Kind {
	switch {
	case !s.FoldsCalls || !s.isSummary(rows, mayBeLive, aboveAnswer):
		return Unrecognised
	case thoughtOnly().MatchString(s.callText(rows)):
		return Thought
	}
	return Summary
}

// isSummary reports whether a paragraph stands for calls that are folded away:
//
//	● I will read the code.
//
//	  Read 2 files, called db
//
// It is all grey once its calls have ended. Plain text has only the words, so
// unknown ones count only with the hint to expand, or between two messages.
func (s *Screen) isSummary(rows []row.Row, mayBeLive, aboveAnswer bool) bool {
	if !isShort(rows) {
		return false
	}
	text := s.callText(rows)
	style := rows[0].After(textIndent).FirstStyle()
	inProgress := mayBeLive && strings.HasSuffix(text, ellipsis)
	isOrdinaryText := s.ManyColours && style == screen.Style{}
	switch {
	case s.Styled && row.IsGrey(style):
		return !isLabelledCode(rows) && !row.IsItalic(style) && row.StartsSentence(text)
	case isOrdinaryText && !inProgress:
		return false
	case isSummaryText(text):
		return true
	}
	isExpandable := len(rows) == 1 && expandHint().MatchString(rows[0].Text)
	mayHaveOtherWords := isExpandable || aboveAnswer
	return mayHaveOtherWords && otherSummary().MatchString(text)
}

// isLabelledCode reports whether a paragraph that starts in grey is code under the name of its language:
//
//	Procfile
//	web: go
func isLabelledCode(rows []row.Row) bool {
	return len(rows) > 1 && !strings.Contains(rows[0].Trim().Text, " ")
}

// isSummaryText reports whether every part of the text is in the known words of a summary.
func isSummaryText(text string) bool {
	for _, part := range summaryParts(text) {
		if !summaryPart().MatchString(part) && !thoughtOnly().MatchString(part) {
			return false
		}
	}
	return row.StartsSentence(text)
}

func summaryParts(text string) []string {
	return strings.Split(summaryTail().ReplaceAllString(text, ""), ", ")
}

// foldedUses reads a summary such as "Read 2 files, ran 1 shell command".
func foldedUses(text string) []Use {
	var uses []Use
	for _, part := range summaryParts(text) {
		if !thoughtOnly().MatchString(part) {
			uses = append(uses, foldedUse(part))
		}
	}
	return uses
}

// foldedUse reads one part of a summary. If its verb is not known, its words stand for the tool's name.
func foldedUse(part string) Use {
	for _, known := range summaryTools {
		if strings.HasPrefix(strings.ToLower(part), known.verb) {
			return Use{Name: known.tool, Text: part, Count: countIn(part)}
		}
	}
	return Use{Name: part, Count: countIn(part)}
}

// countIn returns the first number among the words, or 1.
func countIn(text string) int {
	for word := range strings.FieldsSeq(text) {
		if n, err := strconv.Atoi(word); err == nil && n > 0 {
			return n
		}
	}
	return 1
}
