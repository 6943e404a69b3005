// Package release says how the releases of Claude Code differ on the screen.
package release

import "slices"

// A Version is the three numbers of a release.
type Version [3]int

// Facts are what a reader of the screen must know of one release.
type Facts struct {
	// Margins are the columns that wrapping leaves free at the right.
	PromptMargin, AnswerMargin int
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

// history lists the changes in order. Where the release that made a change is
// not known, the entry has the one that leaves the reader more in doubt.
var history = []struct {
	since  Version
	change func(*Facts)
}{
	{Version{1, 0, 0}, func(f *Facts) {
		f.PromptMargin, f.AnswerMargin = 4, 4
		f.FaintMarkup = true
		f.ColoursLinks = true
		f.SpinsAfterError = true
		f.ErrorsAsResults = true
	}},
	{Version{2, 0, 0}, func(f *Facts) {
		f.PromptMargin, f.AnswerMargin = 5, 0
		f.PromptIndent = 2
		f.TerminalWraps = true
		f.ColoursLinks = false
		f.SpinsAfterError = false
	}},
	{Version{2, 1, 0}, func(f *Facts) {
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
	{Version{2, 1, 21}, func(f *Facts) {
		f.HasStaticSpinner = true
		f.IdlesEarly = true
	}},
	{Version{2, 1, 51}, func(f *Facts) {
		f.StreamsText = true
		f.RespacesRules = true
	}},
	{Version{2, 1, 90}, func(f *Facts) {
		f.OverwritesSpinner = false
		f.IdlesEarly = false
	}},
	{Version{2, 1, 150}, func(f *Facts) { f.EndsTurns = true }},
	{Version{2, 1, 151}, func(f *Facts) {
		f.ErrorsAsAnswers = true
		f.HasAgentsHint = true
	}},
	{Version{2, 1, 220}, func(f *Facts) { f.RespacesRules = false }},
	{Version{2, 1, 221}, func(f *Facts) { f.ColoursPlainCode = true }},
	{Version{2, 1, 355}, func(f *Facts) {
		f.ErrorsAsAnswers = false
		f.StatusLineHidesHints = false
	}},
}

// Of returns the facts of a release.
func Of(version Version) (facts Facts) {
	for _, entry := range history {
		if slices.Compare(entry.since[:], version[:]) <= 0 {
			entry.change(&facts)
		}
	}
	return facts
}
