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
	empty    bool
	queued   bool // a message waits above the box
	coloured bool
	dimmed   bool // the prompt mark is, as it is during a turn
}

// cutBox takes the input box off the end of the transcript.
func (s *Screen) cutBox() {
	rows := s.transcript
	bottom := row.LastIndex(rows, isRule)
	prompt := row.LastIndex(rows[:max(bottom, 0)], row.Row.AtEdge)
	top := prompt - 1
	if top < 0 || !rows[prompt].MarkedBy(promptMarks+localMarks) {
		return
	}
	isFramed := isRule(rows[top]) && rows[top].Width() == rows[bottom].Width()
	if !isFramed || slices.ContainsFunc(rows[bottom:], startsMessage) {
		return
	}
	s.width = rows[top].Width()
	end := top
	for end > 0 && s.isRightAligned(rows[end-1]) {
		end--
	}
	footer := row.Join(rows[bottom+1:])
	typed := strings.TrimSpace(rows[prompt].After(1).Text)
	s.Box = &Box{
		OffersInterrupt: busyHint().MatchString(footer),
		CountsTasks:     taskCount().MatchString(footer),
		HidesHints:      !modeHint().MatchString(footer) && !shortcutsHint().MatchString(footer),
		footer:          rows[bottom+1:],
		hints:           footer + "\n" + row.Join(rows[end:top]),
		empty:           typed == "" && bottom == prompt+1,
		queued:          queuedHint().MatchString(typed),
		coloured:        rows[top].FirstStyle().FG != 0,
		dimmed:          rows[prompt].FirstStyle() != screen.Style{},
	}
	s.Busy = s.Box.OffersInterrupt || s.Box.queued
	s.Incomplete = slices.ContainsFunc(rows[max(end-2, 0):prompt], func(r row.Row) bool { return scrolledHint().MatchString(r.Text) })
	s.transcript = rows[:end]
}

func (s *Screen) isRightAligned(r row.Row) bool {
	const slack = 3
	return r.Indent() > callIndent && r.Width() >= s.width-slack && r.Width() <= s.width
}

// Idle reports whether the box shows that no turn is under way. It is false
// where the screen cannot tell. hintSeen says that an earlier screen of the
// same run had Box.OffersInterrupt, so that no setting hides that hint.
func (s *Screen) Idle(hintSeen bool) bool {
	b := s.Box
	switch {
	case b == nil:
		return s.Dialog == nil // the program has exited
	case s.Busy || b.dimmed:
		return false
	case !s.StreamsText: // a turn always has its spinner
		return true
	case manageHint().MatchString(b.hints): // a sub-agent may be at work
		return false
	case b.coloured:
		return true
	case vimMode().MatchString(b.hints): // Esc leaves that mode, so it is not offered
		return false
	case shortcutsHint().MatchString(b.hints):
		return true
	}
	return s.lacksBusyHint(hintSeen)
}

// lacksBusyHint reports whether "esc to interrupt" is missing from a place
// where a turn would put it:
//
//	⏵⏵ auto mode on (shift+tab to cycle) · ← for agents
//
// Typed text and a narrow screen hide that hint, and on some releases a status line does.
func (s *Screen) lacksBusyHint(hintSeen bool) bool {
	b := s.Box
	at := row.LastIndex(b.footer, func(r row.Row) bool { return modeHint().MatchString(r.Text) })
	if at < 0 {
		return false
	}
	// A status line may be empty. Without end lines to wait for, only one that shows is counted.
	mayHaveStatusLine := at > 0 || s.EndsTurns
	if s.StatusLineHidesHints && mayHaveStatusLine && !hintSeen {
		return false
	}
	if s.HasAgentsHint { // it comes after the busy hint, and is hidden with it
		return agentsHint().MatchString(b.footer[at].Text)
	}
	left, _, _ := strings.Cut(b.footer[at].Trim().Text, "  ")
	hasRoom := textIndent+screen.Width(left)+busyHintWidth <= s.width
	return b.empty && hasRoom && cycleHint().MatchString(left)
}
