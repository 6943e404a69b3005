package claude

import (
	"errors"
	"slices"
	"strings"
)

var errRedrawn = errors.New("the streamed text differs from the final answer, because Claude Code redrew the answer; " +
	"do not rely on it, and ask for the whole answer at once (claudeparse -z --last)")

// A stream remembers the text that a Follower has returned. That may have been
// printed, so it cannot be taken back.
type stream struct {
	lastText    string // the last Report.Text that was not empty
	sentMessage string // what was sent of the last message, from its start
	sentAll     string // the same of all messages, with Options.Interim and while the prompt is on the screen

	// These tell when the next exchange has begun.
	prompt   string
	position int
	ended    bool
}

// moveTo notes the exchange that is being streamed. If it is another, nothing of it has been sent.
func (s *stream) moveTo(e *exchange, position int) {
	hasOtherPrompt := e.prompt != "" && e.prompt != s.prompt
	startsAgain := s.ended && e.state == Working
	if hasOtherPrompt || startsAgain || position > s.position {
		s.sentMessage = ""
		s.sentAll = ""
	}
	s.prompt = e.prompt
	s.position = position
	s.ended = e.state.ended()
}

// sendSettled returns the text of an unfinished exchange that will not change, and notes it as sent.
func (s *stream) sendSettled(e *exchange, interim bool) string {
	if len(e.messages) == 0 {
		return ""
	}
	m := e.lastMessage()
	switch settled := m.text[:m.settled]; {
	case m.truncated:
		s.sentMessage = ""
	case !strings.HasPrefix(s.sentMessage, settled):
		s.sentMessage = settled
	}
	text := settledText(e.messages, interim)
	if interim && e.prompt != "" && len(text) > len(s.sentAll) {
		s.sentAll = text
	}
	return text
}

// withoutRepeat drops the first line of a truncated text, if that is the rest of
// a line that has been sent. After "● Alpha beta", only "gamma" is new in this:
//
//	beta
//	gamma
func (s *stream) withoutRepeat(text string, truncated bool) string {
	previous := s.lastText
	if text != "" {
		s.lastText = text
	}
	first, rest, _ := strings.Cut(text, "\n")
	if truncated && previous != "" && strings.Contains(letters(previous), letters(first)) {
		return rest
	}
	return text
}

// holdBack is for a report that contradicts what was sent. It has no more text
// while the screen may yet come right, and it does not pass for an answer.
func (r *Report) holdBack() {
	if r.State == Working {
		r.Text = ""
	}
	if !r.IsError {
		r.setProblem(errRedrawn)
	}
}

// isContradicted reports whether no message starts with the text that was sent.
// A later message is no contradiction, and nor is one that has scrolled away.
func (s *stream) isContradicted(e *exchange) bool {
	showsAllMessages := e.prompt != ""
	if showsAllMessages && !strings.HasPrefix(joinMessages(e.messages), s.sentAll) {
		return true
	}
	goesOn := func(m message) bool { return strings.HasPrefix(m.text, s.sentMessage) }
	if s.sentMessage == "" || slices.ContainsFunc(e.messages, goesOn) {
		return false
	}
	if showsAllMessages {
		return true
	}
	// The message has scrolled away, unless one on the screen has the same first line.
	opening := firstLetters(s.sentMessage)
	startsAlike := func(m message) bool { return !m.truncated && firstLetters(m.text) == opening }
	return opening != "" && slices.ContainsFunc(e.messages, startsAlike)
}

// firstLetters returns the letters of the first line.
func firstLetters(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return letters(first)
}

// settledText returns the last message, or all of them, without the tail that
// may yet change. There must be one.
func settledText(messages []message, interim bool) string {
	if !interim {
		messages = messages[len(messages)-1:]
	}
	messages = slices.Clone(messages)
	last := &messages[len(messages)-1]
	last.text = last.text[:last.settled]
	return strings.TrimRight(joinMessages(messages), "\n")
}
