package layout

import (
	"strconv"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A Use is one or more calls of a tool.
type Use struct {
	Name, Text string
	Count      int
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

// foldedUses reads a summary such as "Read 2 files, ran 1 shell command".
func foldedUses(text string) (uses []Use) {
	for _, part := range summaryParts(text) {
		if thoughtOnly().MatchString(part) {
			continue
		}
		use := Use{Name: part, Count: countIn(part)}
		for _, known := range summaryTools {
			if strings.HasPrefix(strings.ToLower(part), known.verb) {
				use.Name, use.Text = known.tool, part
			}
		}
		uses = append(uses, use)
	}
	return uses
}

func summaryParts(text string) []string {
	return strings.Split(summaryTail().ReplaceAllString(text, ""), ", ")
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

func isSummaryText(text string) bool {
	for _, part := range summaryParts(text) {
		if !summaryPart().MatchString(part) && !thoughtOnly().MatchString(part) {
			return false
		}
	}
	return row.StartsSentence(text)
}

// isSummary reports whether a paragraph stands for calls that are folded away:
//
//	● I will read the code.
//
//	  Read 2 files, called db
//
// It is all grey once its calls have ended. Plain text has only the words, so
// unknown ones count only with the hint to expand, or between two messages.
func (s *Screen) isSummary(rows []row.Row, unfinished, beforeAnswer bool) bool {
	if !isShort(rows) {
		return false
	}
	text, first := s.callText(rows), rows[0].After(textIndent).FirstStyle()
	inProgress := unfinished && strings.HasSuffix(text, ellipsis)
	switch {
	case s.Styled && row.IsGrey(first):
		isLabelledCode := len(rows) > 1 && !strings.Contains(rows[0].Trim().Text, " ")
		return !isLabelledCode && !row.IsItalic(first) && row.StartsSentence(text)
	case s.Rich && first == screen.Style{} && !inProgress:
		return false
	case isSummaryText(text):
		return true
	}
	isExpandable := len(rows) == 1 && expandHint().MatchString(rows[0].Text)
	return (isExpandable || beforeAnswer) && otherSummary().MatchString(text)
}

// isCall reports whether a block with an answer's mark is a call:
//
//	● Bash(seq 3)
//	  ⎿  1
//
//	● Count to three
//	  ⎿  $ seq 3
func (s *Screen) isCall(rows []row.Row, under []Block, last bool) bool {
	hasCallText := s.hasCallText(rows)
	if hasCallText && s.Styled && isCallStyle(rows[0]) && !row.IsWhite(rows[0].FirstStyle()) {
		return true
	}
	if len(under) == 0 || under[0].Kind != Output {
		isPending := last && s.Box == nil || s.Busy
		return hasCallText && !s.Styled && isPending && isIndented(rows[1:], callIndent)
	}
	result := s.outputText(under[0].rows)
	switch {
	case hookMessage().MatchString(result) && !hasCallText, stopMessage().MatchString(result):
		return false
	case hasCallText:
		return true
	case len(rows) > 1 || interruption().MatchString(result) || apiError().MatchString(result):
		return false
	}
	isDescribed := s.Busy || s.Dialog != nil || strings.HasPrefix(result, "$ ")
	return toolTitle().MatchString(s.callText(rows)) || s.FoldsCalls && isDescribed
}

// isBlinkedCall reports whether a paragraph under another block is a pending
// call whose mark has blinked off:
//
//	● Looking.
//
//	  Bash(ls)
//	  ⎿  Running…
func (s *Screen) isBlinkedCall(rows []row.Row, under Kind, at place, hasResult bool) bool {
	mayBePending := hasResult || under != Answer || at.aboveSpinner || s.Busy && at.last
	isDescribed := hasResult && s.FoldsCalls && len(rows) == 1
	return mayBePending && s.hasCallText(rows) || isDescribed || s.Styled && isCallStyle(rows[0])
}

// hasCallText reports whether the rows read as Name(arguments).
func (s *Screen) hasCallText(rows []row.Row) bool {
	return len(rows) > 0 && callStart().MatchString(rows[0].After(textIndent).Text) && toolCall().MatchString(s.callText(rows))
}

// isCallStyle reports whether a row starts with a bold name and a plain parenthesis.
func isCallStyle(r row.Row) bool {
	r = r.After(textIndent)
	open := strings.IndexByte(r.Text, '(')
	if open <= 0 || r.Text[open-1] == ' ' {
		return false
	}
	return r.Part(0, open).All(row.IsBold) && !r.Part(open, open+1).Some(row.IsBold)
}
