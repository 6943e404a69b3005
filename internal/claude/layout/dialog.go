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
}

// AsksPermission reports whether the question is about a tool call.
func (d *Dialog) AsksPermission() bool { return permissionQuestion().MatchString(d.Question) }

// AsksTrust reports whether the question is about trusting the folder.
func (d *Dialog) AsksTrust() bool { return trustQuestion().MatchString(d.Question) }

// IsFromClaude reports whether Claude itself asks the user something, or to approve a plan.
func (d *Dialog) IsFromClaude() bool {
	return slices.ContainsFunc(d.Options, freeAnswer().MatchString) || planQuestion().MatchString(d.Question)
}

// IsOffer reports whether it is the offer of auto mode, which holds nothing up.
func (d *Dialog) IsOffer() bool { return offerQuestion().MatchString(d.Question) }

// IsCopyPicker reports whether /copy asks what to copy.
func (d *Dialog) IsCopyPicker() bool { return d.Question == copyTitle }

// IsLoading reports whether a panel still waits for its content.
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
	hints := findKeyHints(rows)
	cursor := row.LastIndex(rows[:hints], hasCursor)
	if cursor >= 0 && slices.ContainsFunc(rows[cursor+1:], startsMessage) {
		cursor = -1
	}
	if cursor < 0 && hints == len(rows) {
		return
	}
	inside := cursor // a row that is known to be in the dialog
	if cursor < 0 {
		inside = hints
	}
	top := row.LastIndex(rows[:inside], isDialogTop)
	mayLackTop := s.HasBanner && cursor >= 0
	if top < 0 && !mayLackTop || slices.ContainsFunc(rows[top+1:inside], startsMessage) {
		return
	}
	width := s.width
	if top >= 0 {
		width = rows[top].Width()
	}
	d := readDialog(rows[top+1:hints], max(cursor-top-1, -1), width)
	isFooter := top > 1 && isRule(rows[top-2]) && rows[top-1].MarkedBy(promptMarks) // of a box that is half drawn
	isWhole := len(d.Options) >= 2 || hints < len(rows) && d.Question != ""
	if !isWhole || isFooter || !s.isOwnDialog(top) {
		return
	}
	d.Overlay = top >= 0 && isLineOf(rows[top], overlayGlyph)
	s.Dialog, s.transcript, s.width = d, rows[:max(top, 0)], width
}

// isOwnDialog reports whether the dialog under row top is Claude Code's, and not another program's.
func (s *Screen) isOwnDialog(top int) bool {
	hasAnswer := slices.ContainsFunc(s.transcript[:top+1], func(r row.Row) bool { return r.MarkedBy(answerMarks) })
	return s.HasBanner || hasAnswer || dialogSign().MatchString(row.Join(s.transcript[top+1:]))
}

// findKeyHints returns the first of the rows of key hints that end the screen, or len(rows).
func findKeyHints(rows []row.Row) int {
	const maxRows = 3
	end := row.LastIndex(rows, func(r row.Row) bool { return hasWord(r.Text) }) + 1
	for start := max(end-maxRows, 0); start < end; start++ {
		text := strings.Join(strings.Fields(row.Join(unframe(rows[start:end]))), " ")
		if keyHint().MatchString(unframed(rows[start]).Trim().Text) && closeHint().MatchString(text) {
			return start
		}
	}
	return len(rows)
}

func hasCursor(r row.Row) bool {
	text := unframed(r).Text
	option, ok := strings.CutPrefix(strings.TrimLeft(text, " "), optionCursor+" ")
	return ok && (text[0] == ' ' || optionNumber().MatchString(option)) // at the edge, it may be a prompt
}

func isDialogTop(r row.Row) bool {
	return isRule(r) || isLineOf(r, overlayGlyph) || strings.HasPrefix(r.Text, frameTop)
}

func unframed(r row.Row) row.Row {
	if text, ok := strings.CutPrefix(r.Text, frameSide); ok {
		return row.Plain(strings.TrimRight(strings.TrimSuffix(text, frameSide), " "))
	}
	return r
}

func unframe(rows []row.Row) []row.Row {
	inner := make([]row.Row, len(rows))
	for i, r := range rows {
		inner[i] = unframed(r)
	}
	return inner
}

func isBorder(r row.Row) bool { return !r.Blank() && strings.Trim(r.Text, " "+borderGlyphs) == "" }

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// readDialog reads the rows between a dialog's top and its key hints. cursor is -1 if none has it.
func readDialog(rows []row.Row, cursor, width int) *Dialog {
	rows = unframe(rows)
	d := &Dialog{Text: outdented(slices.DeleteFunc(slices.Clone(rows), isBorder))}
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
	d.Question = strings.Join(strings.Fields(row.Join(rows[start:end+1])), " ")
	for _, r := range slices.Concat(rows[:start], rows[end+1:]) {
		if text := strings.Trim(r.Text, " "+borderGlyphs); hasWord(text) {
			d.Details = append(d.Details, text)
		}
	}
}

// findQuestion returns the last row that ends in a question mark, or else the
// start of the paragraph that touches the options or has such a mark in it, or else the title.
func findQuestion(rows []row.Row, hasOptions bool) int {
	if at := row.LastIndex(rows, func(r row.Row) bool { return strings.HasSuffix(r.Text, "?") }); at >= 0 {
		return at
	}
	touching := row.LastIndex(rows, row.Row.Blank) + 1
	if hasOptions && touching < len(rows) {
		return touching
	}
	if at := row.LastIndex(rows, func(r row.Row) bool { return innerQuestion().MatchString(r.Text) }); hasOptions && at >= 0 {
		return at
	}
	return slices.IndexFunc(rows, func(r row.Row) bool { return hasWord(r.Text) })
}
