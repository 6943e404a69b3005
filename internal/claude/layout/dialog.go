package layout

import (
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/claude/row"
)

// A Dialog stands in the place of the input box, and waits for a key.
type Dialog struct {
	// Question is the title if nothing is asked.
	Question string
	Options  []string
	// Details are the other text above the options, and then what is said of each option.
	Details []string
	// Text is all of it, without frame, key hints and common indent.
	Text string
	// Overlay means that it is drawn over the transcript of the full-screen mode.
	Overlay bool

	title string // its first row
}

// AsksPermission reports whether the question is about a tool call, as "Do you want to proceed?" is.
func (d *Dialog) AsksPermission() bool { return permissionQuestion().MatchString(d.Question) }

// AsksTrust reports whether the question is about trusting the folder.
func (d *Dialog) AsksTrust() bool { return trustQuestion().MatchString(d.Question) }

// IsFromClaude reports whether Claude itself asks the user something, or to approve a plan:
//
//	Which one?
//
//	❯ 1. Postgres
//	  2. Type something.
//
// The dialog of a question has a row of tabs, or an option that takes a free answer.
func (d *Dialog) IsFromClaude() bool {
	isQuestion := questionTabs().MatchString(d.title) || slices.ContainsFunc(d.Options, freeAnswer().MatchString)
	return isQuestion || planQuestion().MatchString(d.Question)
}

// IsOffer reports whether it is the offer of auto mode, which holds nothing up:
//
//	Make auto mode your default permission mode?
func (d *Dialog) IsOffer() bool { return offerQuestion().MatchString(d.Question) }

// AsksToChoose reports whether it puts a question, with options. A command that draws one has yet to do its work:
//
//	Switch model?
//
//	❯ 1. Yes, switch to Haiku 5.5
//	  2. No, go back
func (d *Dialog) AsksToChoose() bool { return strings.HasSuffix(d.Question, "?") && len(d.Options) > 0 }

// IsCopyPicker reports whether /copy asks what to copy.
func (d *Dialog) IsCopyPicker() bool { return d.Question == copyTitle }

// IsLoading reports whether a panel still waits for its content:
//
//	Loading usage data…
func (d *Dialog) IsLoading() bool { return loading().MatchString(d.Text) }

// cutDialog takes a dialog off the end of the transcript. It is in a frame,
// under a rule, or during set-up straight under the banner. It has a list of
// options, key hints at its end, or both:
//
//	────────────────
//	 Exit plan mode?
//
//	 ❯ 1. Yes
//	   2. No
//
//	 enter to confirm · esc to cancel
func (s *Screen) cutDialog() {
	rows := s.transcript
	at, ok := s.findDialog()
	if !ok {
		return
	}
	width := s.width
	if at.top >= 0 {
		width = rows[at.top].Width()
	}
	cursor := -1
	if at.cursor >= 0 {
		cursor = at.cursor - (at.top + 1)
	}
	d := readDialog(rows[at.top+1:at.hints], cursor, width)
	asksForKey := at.hints < len(rows) && d.Question != ""
	isWhole := len(d.Options) >= 2 || asksForKey
	if !isWhole || isBottomOfBox(rows, at.top) || !s.isOwnDialog(at.top) {
		return
	}
	d.Overlay = at.top >= 0 && isLineOf(rows[at.top], overlayGlyph)
	s.Dialog = d
	s.transcript = rows[:max(at.top, 0)]
	s.width = width
}

// dialogRows says where the parts of a dialog are in the transcript.
type dialogRows struct {
	top    int // its rule or the top of its frame, or -1
	cursor int // the chosen option, or -1
	hints  int // the first row of key hints, or the number of rows
}

// findDialog finds what may be a dialog, by its cursor or its key hints.
func (s *Screen) findDialog() (at dialogRows, ok bool) {
	rows := s.transcript
	at.hints = findKeyHints(rows)
	at.cursor = row.LastIndex(rows[:at.hints], hasCursor)
	if at.cursor >= 0 && slices.ContainsFunc(rows[at.cursor+1:], startsMessage) {
		at.cursor = -1 // the conversation goes on under it
	}

	var inside int // a row that is known to be in the dialog
	switch {
	case at.cursor >= 0:
		inside = at.cursor
	case at.hints < len(rows):
		inside = at.hints
	default:
		return at, false
	}
	at.top = row.LastIndex(rows[:inside], isDialogTop)
	mayBeSetUp := s.HasBanner && at.cursor >= 0
	if at.top < 0 && !mayBeSetUp {
		return at, false
	}
	return at, !slices.ContainsFunc(rows[at.top+1:inside], startsMessage)
}

// isBottomOfBox reports whether row i closes an input box that is half drawn.
// What is under it is then a footer, and no dialog.
func isBottomOfBox(rows []row.Row, i int) bool {
	return i >= 2 && isRule(rows[i-2]) && hasPromptMark(rows[i-1])
}

// isOwnDialog reports whether the dialog under row top is Claude Code's, and not another program's.
func (s *Screen) isOwnDialog(top int) bool {
	hasAnswer := slices.ContainsFunc(s.transcript[:top+1], hasAnswerMark)
	return s.HasBanner || hasAnswer || dialogSign().MatchString(row.Join(s.transcript[top+1:]))
}

// findKeyHints returns the first of the rows of key hints that end the screen,
// or len(rows). One of the hints must be for a key that closes the dialog:
//
//	tab to amend · esc to cancel
func findKeyHints(rows []row.Row) int {
	const maxRows = 3
	end := row.LastIndex(rows, hasWord) + 1
	for start := max(end-maxRows, 0); start < end; start++ {
		hints := withoutFrame(rows[start:end])
		if keyHint().MatchString(hints[0].Trim().Text) && closeHint().MatchString(oneLine(hints)) {
			return start
		}
	}
	return len(rows)
}

// hasCursor reports whether the row is the chosen option. At the edge it needs
// a number, or it may be a prompt.
//
//	 ❯ No, exit
//	❯ 1. Postgres
func hasCursor(r row.Row) bool {
	r = withoutSides(r)
	option, ok := strings.CutPrefix(strings.TrimLeft(r.Text, " "), optionCursor+" ")
	if !ok {
		return false
	}
	return !r.AtEdge() || optionNumber().MatchString(option)
}

func isDialogTop(r row.Row) bool {
	return isRule(r) || isLineOf(r, overlayGlyph) || strings.HasPrefix(r.Text, frameTop)
}

// withoutSides returns what is inside a row of a frame, and any other row as it is:
//
//	│ Do you want to proceed?     │
func withoutSides(r row.Row) row.Row {
	text, ok := strings.CutPrefix(r.Text, frameSide)
	if !ok {
		return r
	}
	return row.Plain(strings.TrimRight(strings.TrimSuffix(text, frameSide), " "))
}

func withoutFrame(rows []row.Row) []row.Row {
	inner := make([]row.Row, len(rows))
	for i, r := range rows {
		inner[i] = withoutSides(r)
	}
	return inner
}

func isBorder(r row.Row) bool { return !r.Blank() && strings.Trim(r.Text, " "+borderGlyphs) == "" }

func hasWord(r row.Row) bool {
	return strings.ContainsFunc(r.Text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

// readDialog reads the rows between a dialog's top and its key hints. cursor is -1 if none has it.
func readDialog(rows []row.Row, cursor, width int) *Dialog {
	rows = withoutFrame(rows)
	d := &Dialog{Text: outdented(slices.DeleteFunc(slices.Clone(rows), isBorder))}
	if body := row.TrimBlank(rows); len(body) > 0 {
		d.title = body[0].Trim().Text
	}
	if cursor < 0 {
		d.readQuestion(rows, false)
		return d
	}
	first, options := readOptions(rows, cursor, width)
	d.readQuestion(rows[:first], true)
	for _, o := range options {
		label := strings.Join(o.label, " ")
		d.Options = append(d.Options, label)
		if len(o.description) > 0 {
			d.Details = append(d.Details, label+": "+strings.Join(o.description, " "))
		}
	}
	return d
}

// readQuestion divides the text above the options into the question and the details.
func (d *Dialog) readQuestion(rows []row.Row, hasOptions bool) {
	end := findQuestion(rows, hasOptions)
	if end < 0 {
		return
	}
	start := end
	// A question that was wrapped goes on in lower case.
	for start > 0 && !rows[start-1].Blank() && !row.StartsSentence(rows[start].Trim().Text) {
		start--
	}
	d.Question = oneLine(rows[start : end+1])
	for _, r := range slices.Concat(rows[:start], rows[end+1:]) {
		if hasWord(r) {
			d.Details = append(d.Details, strings.Trim(r.Text, " "+borderGlyphs))
		}
	}
}

// findQuestion returns the row that serves best as the question, or -1. It is the first of these that there is:
//
//   - the last row that ends in a question mark
//   - the start of a paragraph that touches the options
//   - above options, the last row with a question mark inside it
//   - the title
func findQuestion(rows []row.Row, hasOptions bool) int {
	endsInQuestionMark := func(r row.Row) bool { return strings.HasSuffix(r.Text, "?") }
	if at := row.LastIndex(rows, endsInQuestionMark); at >= 0 {
		return at
	}
	if hasOptions {
		if at := lastParagraphStart(rows); at < len(rows) {
			return at
		}
		if at := row.LastIndex(rows, matching(innerQuestion)); at >= 0 {
			return at
		}
	}
	return slices.IndexFunc(rows, hasWord)
}
