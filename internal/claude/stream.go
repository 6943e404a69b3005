package claude

import (
	"errors"
	"slices"
	"strings"
)

var errRedrawn = errors.New("the streamed text differs from the final answer, because Claude Code drew it anew; do not rely on it, and ask for the whole answer at once (claudeparse -z --last)")

// A stream is the text that a Follower has given out.
type stream struct {
	said  string // the last Text
	given string // of the last message, from its start
	whole string // of all messages, with Options.Interim and while the prompt is on the screen

	// These tell when the next exchange has begun.
	prompt   string
	position int
	ended    bool
}

// pass cuts a report's Text to what may be printed. If strict, text that has
// been given out must stay the start of its message.
func (s *stream) pass(r *Report, e *exchange, position int, interim, strict bool) {
	s.follow(e, position)
	switch {
	case strict && s.isContradicted(e):
		r.holdBack()
	case r.State == Working:
		r.Text = settledText(e.messages, interim)
		s.give(e.messages)
		if interim && e.prompt != "" && len(r.Text) > len(s.whole) {
			s.whole = r.Text
		}
	}
	said := s.said
	if r.Text != "" {
		s.said = r.Text
	}
	// The first line of a truncated text may be the rest of one that has been printed.
	first, rest, _ := strings.Cut(r.Text, "\n")
	if r.Truncated && said != "" && strings.Contains(letters(said), letters(first)) {
		r.Text = rest
	}
}

// holdBack gives out no more while the screen may yet come right, and does not let the report pass for an answer.
func (r *Report) holdBack() {
	if r.State == Working {
		r.Text = ""
	}
	if !r.IsError {
		r.setProblem(errRedrawn)
	}
}

// follow forgets what was given of an exchange when the next one begins.
func (s *stream) follow(e *exchange, position int) {
	hasOtherPrompt := e.prompt != "" && e.prompt != s.prompt
	startsAgain := s.ended && e.state == Working
	if hasOtherPrompt || startsAgain || position > s.position {
		s.given, s.whole = "", ""
	}
	s.prompt, s.position, s.ended = e.prompt, position, e.state.ended()
}

func (s *stream) give(messages []message) {
	if len(messages) == 0 {
		return
	}
	m := messages[len(messages)-1]
	settled := m.text[:m.settled]
	switch {
	case m.truncated:
		s.given = ""
	case !strings.HasPrefix(s.given, settled):
		s.given = settled
	}
}

// isContradicted reports whether no message starts with the text that was given
// out. A later message is no contradiction, and nor is one that has scrolled away.
func (s *stream) isContradicted(e *exchange) bool {
	if e.prompt != "" && !strings.HasPrefix(joinMessages(e.messages), s.whole) {
		return true
	}
	goesOn := func(m message) bool { return strings.HasPrefix(m.text, s.given) }
	if s.given == "" || slices.ContainsFunc(e.messages, goesOn) {
		return false
	}
	opening := firstLetters(s.given)
	startsAlike := func(m message) bool { return !m.truncated && opening != "" && firstLetters(m.text) == opening }
	return e.prompt != "" || slices.ContainsFunc(e.messages, startsAlike)
}

func firstLetters(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return letters(first)
}

// settledText returns the last message, or all of them, without the tail that may yet change.
func settledText(messages []message, interim bool) string {
	if len(messages) == 0 {
		return ""
	}
	if !interim {
		messages = messages[len(messages)-1:]
	}
	messages = slices.Clone(messages)
	last := &messages[len(messages)-1]
	last.text = last.text[:last.settled]
	return strings.TrimRight(joinMessages(messages), "\n")
}
