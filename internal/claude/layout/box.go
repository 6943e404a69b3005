package layout

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A Box is the input box, with the footer under it:
//
//	────────────────
//	❯ typed text
//	────────────────
//	  main | 12%                 (the user's status line, if there is one)
//	  ⏵⏵ auto mode on (shift+tab to cycle) · esc to interrupt · ← for agents
type Box struct {
	// OffersInterrupt means that the footer says "esc to interrupt".
	OffersInterrupt bool
	// CountsTasks means that the footer counts background work, as in "· 1 shell".
	CountsTasks bool
	// HidesHints means that a notice or a status line has taken the place of the footer's own hints.
	HidesHints bool

	footer   []row.Row
	hints    string // the footer, and what stands at the right above the box
	empty    bool   // nothing is typed or suggested in it
	queued   bool   // a message waits above the box
	coloured bool   // its rules have a colour, so a dimmed mark would show
	dimmed   bool   // its prompt mark is dimmed, as it is during a turn
}

// cutBox takes the input box off the end of the transcript.
func (s *Screen) cutBox() {
	rows := s.transcript
	top, bottom, ok := findBox(rows)
	if !ok {
		return
	}
	s.width = rows[top].Width()
	end := top // of the transcript
	for end > 0 && s.isRightAligned(rows[end-1]) {
		end--
	}
	prompt := rows[top+1]
	typed := strings.TrimSpace(prompt.After(1).Text)
	footer := row.Join(rows[bottom+1:])
	s.Box = &Box{
		OffersInterrupt: busyHint().MatchString(footer),
		CountsTasks:     taskCount().MatchString(footer),
		HidesHints:      !modeHint().MatchString(footer) && !shortcutsHint().MatchString(footer),
		footer:          rows[bottom+1:],
		hints:           footer + "\n" + row.Join(rows[end:top]),
		empty:           typed == "" && bottom == top+2,
		queued:          queuedHint().MatchString(typed),
		coloured:        rows[top].FirstStyle().FG != 0,
		dimmed:          prompt.FirstStyle() != screen.Style{},
	}
	s.Busy = s.Box.OffersInterrupt || s.Box.queued
	// A view that is scrolled up says "Jump to bottom" just above the box.
	s.Incomplete = slices.ContainsFunc(rows[max(end-2, 0):top+1], matching(scrolledHint))
	s.transcript = rows[:end]
}

// findBox returns the rules above and below the input box. They are of one
// width, a prompt mark follows the first, and no message follows the second.
func findBox(rows []row.Row) (top, bottom int, ok bool) {
	bottom = row.LastIndex(rows, isRule)
	prompt := row.LastIndex(rows[:max(bottom, 0)], row.Row.AtEdge)
	top = prompt - 1
	if top < 0 || !rows[prompt].MarkedBy(PromptMarks+LocalMarks) {
		return 0, 0, false
	}
	isFramed := isRule(rows[top]) && rows[top].Width() == rows[bottom].Width()
	return top, bottom, isFramed && !slices.ContainsFunc(rows[bottom:], startsMessage)
}

// isRightAligned reports whether the row is a hint at the right edge:
//
//	              ◐ medium · /effort
//	────────────────────────────────
//	❯
func (s *Screen) isRightAligned(r row.Row) bool {
	const slack = 3
	return r.Indent() > callIndent && r.Width() >= s.width-slack && r.Width() <= s.width
}

// Idle reports whether the box shows that no turn is under way. It is false
// where the screen cannot tell. busyHintSeen says that an earlier screen of the
// same run had Box.OffersInterrupt, so that no setting hides that hint.
func (s *Screen) Idle(busyHintSeen bool) bool {
	b := s.Box
	switch {
	case b == nil:
		return s.Dialog == nil // the program has exited
	case s.Busy || b.dimmed:
		return false
	case !s.StreamsText: // a turn always has its spinner
		return true
	case manageHint().MatchString(b.hints): // "↓ to manage": a sub-agent may be at work
		return false
	case b.coloured: // and not dimmed
		return true
	case vimMode().MatchString(b.hints): // "-- INSERT --": Esc leaves that mode, so it is not offered
		return false
	case shortcutsHint().MatchString(b.hints): // "? for shortcuts"
		return true
	}
	return s.lacksBusyHint(busyHintSeen)
}

// lacksBusyHint reports whether "esc to interrupt" is missing from a place
// where a turn would put it:
//
//	⏵⏵ auto mode on (shift+tab to cycle) · ← for agents
//
// Typed text and a narrow screen hide that hint, and on some releases a status line does.
func (s *Screen) lacksBusyHint(busyHintSeen bool) bool {
	at := row.LastIndex(s.Box.footer, matching(modeHint))
	if at < 0 {
		return false
	}
	// A status line stands above the hints, but an empty one takes no row. Releases
	// with end lines can allow for that, and wait for the line. The others cannot.
	mayHaveStatusLine := at > 0 || s.EndsTurns
	if s.StatusLineHidesHints && mayHaveStatusLine && !busyHintSeen {
		return false
	}
	hints := s.Box.footer[at]
	if s.HasAgentsHint { // it comes after the busy hint, and is hidden with it
		return agentsHint().MatchString(hints.Text)
	}
	left, _, _ := strings.Cut(hints.Trim().Text, "  ")
	hasRoom := textIndent+screen.Width(left)+busyHintWidth <= s.width
	return s.Box.empty && hasRoom && cycleHint().MatchString(left)
}
