package claude

import (
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A layout is a screen divided into its parts. From the top, Claude Code draws a
// banner, the transcript, and then either the input box with a footer, or a dialog.
type layout struct {
	release
	width  int
	styled bool
	// rich means that the theme has more than 16 colours, so that those can only be syntax.
	rich bool
	// marked means that the input has kept its no-break spaces.
	marked bool

	hasBanner  bool
	transcript []row
	hasBox     bool
	dialog     *dialog

	endsTurns bool // every finished turn has an end line
	busy      bool // the footer or the spinner says so
	dimmed    bool // the box's prompt mark is, as it is during a turn
	scrolled  bool // the view is not at the end of the transcript
}

// minRule is the width below which a line is taken for no rule.
const minRule = 10

// isRule allows for a label, such as the name of the conversation.
func isRule(r row) bool {
	return strings.HasPrefix(r.Text, ruleGlyph) && strings.HasSuffix(r.Text, ruleGlyph) && strings.Count(r.Text, ruleGlyph) >= minRule
}

func divide(in *input) layout {
	l := layout{styled: in.styled, transcript: in.rows}
	l.marked = slices.ContainsFunc(in.rows, func(r row) bool { return strings.Contains(r.Text, noBreakSpace) })
	l.rich = slices.ContainsFunc(in.rows, func(r row) bool { return r.some(func(s screen.Style) bool { return s.FG != 0 && !isBasic(s) }) })
	version := l.cutBanner()
	hints := l.cutBox()
	if !l.hasBox {
		l.cutDialog()
	}
	if l.width == 0 {
		for _, r := range in.rows {
			l.width = max(l.width, r.Width())
		}
	}
	l.identify(version, in.rows, hints)
	l.busy = l.busy || l.endsWithSpinner()
	return l
}

// endsWithSpinner finds the hint that older releases put in the transcript, not in the footer.
func (l *layout) endsWithSpinner() bool {
	at := lastIndex(l.transcript, row.atEdge)
	return at > 0 && l.transcript[at-1].blank() && l.transcript[at].markedBy(statusMarks) && busyHint().MatchString(l.transcript[at].Text)
}

// cutBanner drops all that is above the last banner, and returns the version that it gives.
func (l *layout) cutBanner() (version []int) {
	at := lastIndex(l.transcript, func(r row) bool {
		text := strings.TrimPrefix(r.Text, " ")
		return text != "" && r.indent() < textIndent && bannerTitle().MatchString(text) &&
			(strings.ContainsRune(bannerMarks, []rune(text)[0]) || strings.Contains(text, "Welcome to") && !r.startsMessage())
	})
	if top := l.transcript[:min(len(l.transcript), logoHeight)]; at < 0 && !slices.ContainsFunc(top, row.startsMessage) {
		at = slices.IndexFunc(top, func(r row) bool { return movingLogo().MatchString(r.Text) })
	}
	if at < 0 {
		return nil
	}
	for _, part := range bannerTitle().FindStringSubmatch(l.transcript[at].Text)[1:] {
		if n, err := strconv.Atoi(part); err == nil {
			version = append(version, n)
		}
	}
	l.hasBanner, l.transcript = true, l.transcript[at:]
	return version
}

// cutBox finds the input box, and returns the hints that stand around it.
func (l *layout) cutBox() (hints []row) {
	rows := l.transcript
	bottom := lastIndex(rows, isRule)
	prompt := lastIndex(rows[:max(bottom, 0)], row.atEdge)
	top := prompt - 1
	if top < 0 || !rows[prompt].markedBy(promptMarks+localMarks) || !isRule(rows[top]) || rows[top].Width() != rows[bottom].Width() ||
		slices.ContainsFunc(rows[bottom:], row.startsMessage) {
		return nil
	}
	l.hasBox, l.width = true, rows[top].Width()
	l.dimmed = rows[prompt].firstStyle() != screen.Style{}
	hints = slices.Clone(rows[bottom+1:])
	l.busy = busyHint().MatchString(plainText(hints))
	for ; top > 0 && l.isRightAligned(rows[top-1]); top-- {
		hints = append(hints, rows[top-1])
	}
	l.transcript = rows[:top]
	l.scrolled = slices.ContainsFunc(rows[max(top-2, 0):prompt], func(r row) bool { return scrolledHint().MatchString(r.Text) })
	return hints
}

func (l *layout) isRightAligned(r row) bool {
	const slack = 3
	return r.indent() > callIndent && r.Width() >= l.width-slack && r.Width() <= l.width
}

// identify chooses the release from the banner if it is there, and else from the signs of each.
func (l *layout) identify(version []int, rows, hints []row) {
	prompt := lastIndex(rows, func(r row) bool { return r.markedBy(promptMarks) })
	l.endsTurns = slices.Compare(version, endLinesSince) >= 0 || version == nil && modernHint().MatchString(plainText(hints))
	switch {
	case prompt >= 0 && rows[prompt].Text[0] == '>':
		l.release = release1
	case l.endsTurns, slices.Compare(version, []int{2, 1}) >= 0, version == nil && (l.busy || slices.ContainsFunc(rows, isEndLine)):
		l.release = release21
	default:
		l.release = release20
	}
}

func isEndLine(r row) bool {
	return r.markedBy(statusMarks) && endLine().MatchString(r.after(textIndent).Text)
}
