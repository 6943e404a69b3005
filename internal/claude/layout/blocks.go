package layout

import (
	"slices"
	"unicode"

	"terminal-capture/internal/claude/row"
)

// blocks divides the transcript. A block starts at the left edge, after a blank row.
func (s *Screen) blocks() (all []Block) {
	rows := s.transcript
	for start := 0; start < len(rows); {
		b := Block{Kind: kindOf(rows[start])}
		stop := start + 1
		for stop < len(rows) && !s.startsBlock(rows[stop-1], rows[stop], b.Kind) {
			stop++
		}
		if start == 0 && s.isHeadless(rows[0]) {
			b.Kind, b.Headless = headlessKind(rows[0]), true
		}
		b.rows = row.TrimBlank(rows[start:stop])
		if len(b.rows) > 0 {
			all = append(all, s.split(b, s.placeAbove(rows[stop:]))...)
		}
		start = stop
	}
	for i := range all {
		s.readText(&all[i])
	}
	for i := range all {
		if s.isRefusal(all, i) {
			all[i].Kind, all[i].Text = Refusal, s.flatText(all[i].rows)
		}
	}
	return all
}

// A place is where a block stands in the transcript.
type place struct {
	last         bool
	aboveSpinner bool
	beforeAnswer bool
}

func (s *Screen) placeAbove(below []row.Row) place {
	if len(below) == 0 {
		return place{last: true}
	}
	next := below[0]
	isLast := row.LastIndex(below, row.Row.AtEdge) == 0
	isSpinner := isLast && (next.MarkedBy(statusMarks) || s.Busy) && spinnerText().MatchString(next.After(textIndent).Text)
	return place{aboveSpinner: isSpinner, beforeAnswer: kindOf(next) == Answer}
}

func kindOf(r row.Row) Kind {
	switch {
	case r.MarkedBy(promptMarks):
		return Prompt
	case r.MarkedBy(localMarks):
		return Local
	case r.MarkedBy(answerMarks):
		return Answer
	case r.MarkedBy(noticeMarks):
		return Notice
	case r.MarkedBy(thoughtMark):
		return Thinking
	case isEndLine(r):
		return End
	case r.MarkedBy(statusMarks):
		return Status
	}
	return Unrecognised
}

func isEndLine(r row.Row) bool {
	return r.MarkedBy(statusMarks) && endLine().MatchString(r.After(textIndent).Text)
}

// isHeadless reports whether the first row of the screen is in the middle of a block.
func (s *Screen) isHeadless(first row.Row) bool {
	return !s.HasBanner && kindOf(first) == Unrecognised && (!first.AtEdge() || s.TerminalWraps)
}

// headlessKind tells the rest of a prompt by its background. All else may be an answer.
func headlessKind(first row.Row) Kind {
	if len(first.Runs) > 0 && first.Runs[0].Offset == 0 && first.Runs[0].Style.BG != 0 {
		return Prompt
	}
	return Answer
}

func (s *Screen) startsBlock(above, r row.Row, within Kind) bool {
	switch {
	case !r.AtEdge():
		return false
	case within == Prompt && s.PromptIndent == 0:
		return above.Blank() && s.endsFlatPrompt(r)
	}
	return above.Blank() || s.PacksBlocks && kindOf(r) != Unrecognised
}

// endsFlatPrompt reports whether the row is no part of a prompt whose later
// paragraphs stand at the edge too:
//
//	> First paragraph.
//
//	Second paragraph.
//
//	● The answer.
func (s *Screen) endsFlatPrompt(r row.Row) bool {
	if s.Styled {
		return !r.All(row.IsDim) || r.All(row.IsItalic)
	}
	first := []rune(r.Text)[0]
	isGlyph := first > unicode.MaxASCII && !unicode.IsLetter(first)
	return r.MarkedBy(string(first)) && (isGlyph || busyHint().MatchString(r.Text))
}

func (s *Screen) readText(b *Block) {
	switch b.Kind {
	case Answer:
		b.Lines = s.answerLines(b.rows)
	case Prompt:
		b.Text = s.promptText(b.rows)
	case Call, Summary:
		b.Text = s.callText(b.rows)
	case Output, Notice:
		b.Text = s.outputText(b.rows)
	case Status, End, Hook:
		b.Text = s.flatText(b.rows)
	}
}

// isRefusal reports whether block i says that a slash command does not exist.
// No prompt is drawn above it, and nothing answers it:
//
//	∷ Unknown command: /nosuch
//	● Unknown command: /nosuch
//	❯ Unknown skill: nosuch
func (s *Screen) isRefusal(blocks []Block, i int) bool {
	b := blocks[i]
	if b.Height() > 2 || !unknownCommand().MatchString(s.flatText(b.rows)) {
		return false
	}
	isAlone := !s.Busy
	if i+1 < len(blocks) {
		isAlone = blocks[i+1].Kind == Prompt
	}
	answersPrompt := i > 0 && blocks[i-1].Kind == Prompt && !blocks[i-1].IsCommand()
	switch b.Kind {
	case Notice:
		return true
	case Prompt:
		return isAlone
	}
	return b.Kind == Answer && isAlone && !answersPrompt
}

func isIndented(rows []row.Row, n int) bool {
	return !slices.ContainsFunc(rows, func(r row.Row) bool { return !r.Blank() && r.Indent() < n })
}
