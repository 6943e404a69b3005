// Package release says how the releases of Claude Code differ on the screen.
//
// The readers of the screen never compare versions. They ask for one of the
// [Facts], and the table named history says since which release each holds. A
// release that is newer than the last entry has that entry's facts. So a new
// release needs an entry only if it changes a fact, and a new difference needs
// a new fact.
package release

import "slices"

// A Version is the three numbers of a release.
type Version [3]int

// Facts are what a reader of the screen must know of one release.
type Facts struct {
	// PromptMargin is the number of columns that a wrapped prompt leaves free at the right.
	PromptMargin int
	// AnswerMargin is the same for an answer.
	AnswerMargin int
	// PromptIndent is that of a prompt's later rows.
	PromptIndent int
	// TerminalWraps means that answers are left to wrap in mid-word.
	TerminalWraps bool
	// PacksBlocks means that a block may start without a blank row above it.
	PacksBlocks bool

	// HangsLists means that a list keeps the source's indent, and an item's later rows line up under its text.
	HangsLists bool
	// FaintMarkup means that quotes and lesser headings are faint, and no blank row follows a rule.
	FaintMarkup bool
	// ColoursLinks means that an address has the colour of inline code.
	ColoursLinks bool
	// ColoursPlainCode means that a fence with no language has the colour of inline code.
	ColoursPlainCode bool
	// ExpandsTabs means that tab stops are counted from the answer's indent, not from the screen's edge.
	ExpandsTabs bool
	// SkipsSpaces means that the cursor is moved over spaces, so they have no style.
	SkipsSpaces bool

	// FoldsCalls means that calls may be drawn as a summary, or by their description.
	FoldsCalls bool
	// GreyResults means that the mark of a result is always grey.
	GreyResults bool

	// HintInFooter means that "esc to interrupt" can stand under the input box.
	HintInFooter bool
	// StatusLineHidesHints means that it is not drawn if the user has a status line, even an empty one.
	StatusLineHidesHints bool
	// HasAgentsHint means that the hints under an empty input box end with "← for agents".
	HasAgentsHint bool
	// OverwritesSpinner means that an answer is written over the spinner's row, which is erased afterwards.
	OverwritesSpinner bool
	// StreamsText means that an unfinished answer is drawn, with no spinner under it.
	StreamsText bool
	// RespacesRules means that the blank row under a rule goes when the answer is whole.
	RespacesRules bool
	// HasStaticSpinner means that with reduced motion the spinner has an answer's mark.
	HasStaticSpinner bool
	// IdlesEarly means that the box is idle one frame before the last message is drawn.
	IdlesEarly bool
	// EndsTurns means that a turn has an end line, unless the user has turned those off.
	EndsTurns bool

	// SpinsAfterError means that the spinner may stay when a request has failed for good.
	SpinsAfterError bool
	// ErrorsAsAnswers means that an error may have an answer's mark.
	ErrorsAsAnswers bool
	// ErrorsAsResults means that an error may be drawn as a result, under any block.
	ErrorsAsResults bool
}

// A change is what one release does differently from those before it.
type change struct {
	since Version
	apply func(*Facts)
}

// history lists the changes in order. Where the release that made a change is
// not known, the entry has the one with which fewer screens pass for complete.
var history = []change{
	{since: Version{1, 0, 0}, apply: func(f *Facts) {
		f.PromptMargin = 4
		f.AnswerMargin = 4
		f.FaintMarkup = true
		f.ColoursLinks = true
		f.SpinsAfterError = true
		f.ErrorsAsResults = true
	}},
	{since: Version{2, 0, 0}, apply: func(f *Facts) {
		f.PromptMargin = 5
		f.AnswerMargin = 0
		f.PromptIndent = 2
		f.TerminalWraps = true
		f.ColoursLinks = false
		f.SpinsAfterError = false
	}},
	{since: Version{2, 1, 0}, apply: func(f *Facts) {
		f.PromptMargin = 1
		f.TerminalWraps = false
		f.PacksBlocks = true
		f.HangsLists = true
		f.FaintMarkup = false
		f.ExpandsTabs = true
		f.SkipsSpaces = true
		f.FoldsCalls = true
		f.GreyResults = true
		f.HintInFooter = true
		f.StatusLineHidesHints = true
		f.OverwritesSpinner = true
		f.ErrorsAsResults = false
	}},
	{since: Version{2, 1, 21}, apply: func(f *Facts) {
		f.HasStaticSpinner = true
		f.IdlesEarly = true
	}},
	{since: Version{2, 1, 51}, apply: func(f *Facts) {
		f.StreamsText = true
		f.RespacesRules = true
	}},
	{since: Version{2, 1, 90}, apply: func(f *Facts) {
		f.OverwritesSpinner = false
		f.IdlesEarly = false
	}},
	{since: Version{2, 1, 150}, apply: func(f *Facts) {
		f.EndsTurns = true
	}},
	{since: Version{2, 1, 151}, apply: func(f *Facts) {
		f.ErrorsAsAnswers = true
		f.HasAgentsHint = true
	}},
	{since: Version{2, 1, 220}, apply: func(f *Facts) {
		f.RespacesRules = false
	}},
	{since: Version{2, 1, 221}, apply: func(f *Facts) {
		f.ColoursPlainCode = true
	}},
	{since: Version{2, 1, 355}, apply: func(f *Facts) {
		f.ErrorsAsAnswers = false
		f.StatusLineHidesHints = false
	}},
}

// Of returns the facts of a release.
func Of(version Version) Facts {
	var facts Facts
	for _, entry := range history {
		if slices.Compare(entry.since[:], version[:]) <= 0 {
			entry.apply(&facts)
		}
	}
	return facts
}
