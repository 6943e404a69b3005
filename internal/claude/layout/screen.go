// Package layout divides Claude Code's screen, as vtrender prints it, into its
// parts. From the top those are a banner, the blocks of the transcript, and
// then either the input box with a footer, or a dialog.
//
// The glyphs, phrases and margins that it knows are in vocabulary.go.
package layout

import (
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/claude/release"
	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A Screen is one of vtrender's records, divided.
type Screen struct {
	release.Facts
	// Version is the one in the banner, or "".
	Version   string
	HasBanner bool
	Blocks    []Block
	// Box and Dialog are nil if the screen has none. It never has both.
	Box    *Box
	Dialog *Dialog

	// Busy means that the footer or the spinner offers to interrupt.
	Busy bool
	// Incomplete means that the view has been scrolled up, or the frame is half drawn.
	Incomplete bool

	// Raw means that the input has not been rendered. No other field is set then.
	Raw bool
	// Styled means that the input has styles.
	Styled bool
	// Rich means that the theme has more than 16 colours.
	Rich bool
	// Clipboard is what was last copied, as plain text.
	Clipboard string
	LastLine  string

	width      int
	marked     bool      // the input has kept its no-break spaces
	transcript []row.Row // what is left between the banner and the box or dialog
}

// Read divides a record.
func Read(record []byte) *Screen {
	in := decode(record)
	if in.raw {
		return &Screen{Raw: true}
	}
	s := &Screen{Styled: in.styled, Clipboard: in.clipboard, transcript: in.rows}
	widest := 0
	for _, r := range in.rows {
		s.marked = s.marked || strings.Contains(r.Text, row.NoBreakSpace)
		s.Rich = s.Rich || r.Some(isRich)
		widest = max(widest, r.Width())
	}
	if n := len(in.rows); n > 0 {
		s.LastLine = in.rows[n-1].Trim().Text
	}
	s.width = widest // unless a rule tells better
	s.cutBanner()
	s.cutBox()
	if s.Box == nil {
		s.cutDialog()
	}
	s.Facts = s.identify(in.rows)
	s.Busy = s.Busy || s.endsWithSpinner()
	s.Incomplete = s.Incomplete || s.hasSpinnerRemains()
	s.Blocks = s.blocks()
	return s
}

func isRich(style screen.Style) bool { return style.FG != 0 && !row.IsBasic(style) }

func startsMessage(r row.Row) bool { return r.MarkedBy(promptMarks + answerMarks) }

// isRule allows for a label, such as the name of the conversation.
func isRule(r row.Row) bool { return isLineOf(r, ruleGlyph) }

func isLineOf(r row.Row, glyph string) bool {
	const minLength = 10
	return strings.HasPrefix(r.Text, glyph) && strings.HasSuffix(r.Text, glyph) && strings.Count(r.Text, glyph) >= minLength
}

// cutBanner drops all that is above the last banner.
func (s *Screen) cutBanner() {
	at := row.LastIndex(s.transcript, isBannerTitle)
	top := s.transcript[:min(len(s.transcript), logoHeight)]
	if at < 0 && !slices.ContainsFunc(top, startsMessage) {
		at = slices.IndexFunc(top, func(r row.Row) bool { return movingLogo().MatchString(r.Text) })
	}
	if at >= 0 {
		s.Version = bannerTitle().FindStringSubmatch(s.transcript[at].Text)[1]
		s.HasBanner, s.transcript = true, s.transcript[at:]
	}
}

// isBannerTitle reports whether the row is one of these:
//
//	 ▐▛███▛█   Claude Code v2.1.358
//	╭─── Claude Code v2.0.77 ───
//	│ ✻ Welcome to Claude Code!
func isBannerTitle(r row.Row) bool {
	text := strings.TrimPrefix(r.Text, " ")
	if r.Indent() >= textIndent || !bannerTitle().MatchString(text) {
		return false
	}
	welcomes := strings.Contains(text, "Welcome to") && !startsMessage(r)
	return welcomes || strings.ContainsRune(bannerMarks, []rune(text)[0])
}

// identify chooses the release from the banner if it is there, and else from the signs of each.
func (s *Screen) identify(rows []row.Row) release.Facts {
	prompt := row.LastIndex(rows, func(r row.Row) bool { return r.MarkedBy(promptMarks) })
	switch {
	case prompt >= 0 && rows[prompt].Text[0] == '>':
		return release.Of(release.Version{1, 0, 128})
	case s.Version != "":
		return release.Of(parseVersion(s.Version))
	}
	hasRecentHint := s.Box != nil && recentHint().MatchString(s.Box.hints)
	if hasRecentHint || s.Busy || slices.ContainsFunc(rows, isEndLine) {
		return release.Of(release.Version{2, 1, 321}) // of the recent ones, it leaves the most in doubt
	}
	facts := release.Of(release.Version{2, 0, 77})
	// It may also be an early 2.1 that shows none of its signs.
	facts.StreamsText, facts.StillSpinner, facts.StatusLineHidesHints = true, true, true
	return facts
}

func parseVersion(text string) (version release.Version) {
	for i, part := range strings.SplitN(text, ".", len(version)) {
		version[i], _ = strconv.Atoi(part) // bannerTitle admits only digits
	}
	return version
}

// endsWithSpinner finds the hint that older releases put in the transcript, not in the footer:
//
//	✻ Wibbling… (esc to interrupt)
func (s *Screen) endsWithSpinner() bool {
	at := row.LastIndex(s.transcript, row.Row.AtEdge)
	if at <= 0 || !s.transcript[at-1].Blank() {
		return false
	}
	return s.transcript[at].MarkedBy(statusMarks) && busyHint().MatchString(s.transcript[at].Text)
}

// hasSpinnerRemains finds a frame that was cut while an answer replaced the spinner:
//
//	● The answer is 42.        upt)
func (s *Screen) hasSpinnerRemains() bool {
	at := row.LastIndex(s.transcript, row.Row.AtEdge)
	if !s.OverwritesSpinner || at < 0 || !s.transcript[at].MarkedBy(answerMarks) {
		return false
	}
	return spinnerRemains().MatchString(s.transcript[at].Text)
}
