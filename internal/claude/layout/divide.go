package layout

import (
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/claude/row"
)

// divide cuts the transcript into blocks, and gives each its kind and its text.
func (s *Screen) divide() []Block {
	var blocks []Block
	rows := s.transcript
	for start := 0; start < len(rows); {
		end := start + s.blockHeight(rows[start:])
		b := Block{Kind: kindOf(rows[start]), rows: row.TrimBlank(rows[start:end])}
		if start == 0 && s.startsInMidBlock(rows[0]) {
			b.Kind = kindWithoutMark(rows[0])
			b.LacksStart = true
		}
		if len(b.rows) > 0 {
			blocks = append(blocks, s.split(b, s.placeAbove(rows[end:]))...)
		}
		start = end
	}
	for i := range blocks {
		s.readText(&blocks[i])
	}
	for i := range blocks {
		if s.isUnknownCommand(blocks, i) {
			blocks[i].Kind = UnknownCommand
			blocks[i].Text = s.flatText(blocks[i].rows)
		}
	}
	return blocks
}

// blockHeight returns the number of rows before the next block starts.
func (s *Screen) blockHeight(rows []row.Row) int {
	kind := kindOf(rows[0])
	height := 1
	for height < len(rows) && !s.startsBlock(rows[height-1], rows[height], kind) {
		height++
	}
	return height
}

// startsBlock reports whether r ends a block of the given kind, and starts the
// next. That takes text at the left edge, and in most cases a blank row above it.
func (s *Screen) startsBlock(above, r row.Row, within Kind) bool {
	switch {
	case !r.AtEdge():
		return false
	case within == Prompt && s.PromptIndent == 0:
		return above.Blank() && s.endsUnindentedPrompt(r)
	case above.Blank():
		return true
	}
	return s.PacksBlocks && kindOf(r) != Unrecognised
}

// endsUnindentedPrompt reports whether the row is no part of a prompt whose later
// paragraphs stand at the edge too. Such a prompt is faint, and not italic.
//
//	> First paragraph.
//
//	Second paragraph.
//
//	● The answer.
func (s *Screen) endsUnindentedPrompt(r row.Row) bool {
	if s.Styled {
		return !r.All(row.IsDim) || r.All(row.IsItalic)
	}
	first, _ := utf8.DecodeRuneInString(r.Text)
	if !r.MarkedBy(string(first)) {
		return false
	}
	isGlyph := first > unicode.MaxASCII && !unicode.IsLetter(first)
	return isGlyph || busyHint().MatchString(r.Text)
}

// kindOf tells a block's kind from the mark of its first row. [Screen.split] may revise it.
func kindOf(r row.Row) Kind {
	switch {
	case r.MarkedBy(PromptMarks):
		return Prompt
	case r.MarkedBy(LocalMarks):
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

// isEndLine reports whether the row ends a turn:
//
//	✻ Baked for 0s · done 5:39 AM
func isEndLine(r row.Row) bool {
	return r.MarkedBy(statusMarks) && endLine().MatchString(afterMark(r))
}

// startsInMidBlock reports whether the first row of the screen belongs to a
// block whose start has scrolled away:
//
//	  the rest of one message.
//
//	● Another.
func (s *Screen) startsInMidBlock(first row.Row) bool {
	mayBeLaterRow := !first.AtEdge() || s.TerminalWraps
	return !s.HasBanner && kindOf(first) == Unrecognised && mayBeLaterRow
}

// kindWithoutMark tells the rest of a prompt by its background. All else may be an answer.
func kindWithoutMark(first row.Row) Kind {
	if len(first.Runs) == 0 {
		return Answer
	}
	if run := first.Runs[0]; run.Offset == 0 && run.Style.BG != 0 {
		return Prompt
	}
	return Answer
}

// A place says what follows a block in the transcript.
type place struct {
	last         bool // nothing
	aboveSpinner bool // only the spinner
	aboveAnswer  bool // a block with an answer's mark
}

func (s *Screen) placeAbove(rest []row.Row) place {
	if len(rest) == 0 {
		return place{last: true}
	}
	return place{aboveSpinner: s.isOnlySpinner(rest), aboveAnswer: kindOf(rest[0]) == Answer}
}

// isUnknownCommand reports whether block i says that a slash command does not
// exist. Releases draw that in three ways. The command itself is not drawn as a
// prompt, and nothing answers it.
//
//	∷ Unknown command: /nosuch
//	● Unknown command: /nosuch
//	❯ Unknown skill: nosuch
func (s *Screen) isUnknownCommand(blocks []Block, i int) bool {
	b := blocks[i]
	if b.Height() > 2 || !unknownCommand().MatchString(s.flatText(b.rows)) {
		return false
	}
	isUnanswered := !s.Busy
	if i+1 < len(blocks) {
		isUnanswered = blocks[i+1].Kind == Prompt
	}
	switch b.Kind {
	case Notice:
		return true
	case Prompt:
		return isUnanswered
	case Answer:
		answersPrompt := i > 0 && blocks[i-1].Kind == Prompt && !blocks[i-1].IsCommand()
		return isUnanswered && !answersPrompt
	}
	return false
}
