package capture

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terminal-capture/internal/pty/session"
)

// How much of the screen explains a failure.
const (
	shownLines = 10
	shownWidth = 200
)

// An Unfinished error says why a run did not get to its end, and what it was waiting for.
type Unfinished struct {
	Message  string
	TimedOut bool
	Screen   []string // its last lines
}

func (u *Unfinished) Error() string { return u.Message }

type failure struct{ error }

// Failure marks an error as one of the program, which its screen explains, and not one of ours.
func Failure(err error) error { return &failure{err} }

// Explain turns a timeout, an early end or a condition that failed into an Unfinished.
// It returns other errors as they are. pending is what the run was waiting for.
func Explain(s *session.Session, rules *Rules, err error, pending string, timeout time.Duration) error {
	unfinished := &Unfinished{TimedOut: errors.Is(err, ErrTimeout)}
	_, isFailure := errors.AsType[*failure](err)
	status, _ := s.Status()
	switch {
	case unfinished.TimedOut:
		unfinished.Message = fmt.Sprintf("timed out after %v, waiting for %s%s", timeout, pending, rules.Summary())
	case isFailure:
		unfinished.Message = err.Error()
	case errors.Is(err, session.ErrEnded):
		unfinished.Message = fmt.Sprintf("the program ended with status %d before %s was met%s", status, pending, rules.Summary())
	case errors.Is(err, session.ErrNotShown):
		unfinished.Message = fmt.Sprintf("%s was not sent, because the text of its --if is not on the screen", pending)
	default:
		return err
	}
	unfinished.Message = s.Mask(unfinished.Message)
	unfinished.Screen = LastLines(s.Excerpt(context.Background(), true))
	return unfinished
}

// LastLines returns as much of a screen's text as explains a failure: its last lines that are not blank.
func LastLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \n")
		if line != "" {
			lines = append(lines, strings.TrimRight(fmt.Sprintf("%.*s", shownWidth, line), " "))
		}
	}
	return lines[max(len(lines)-shownLines, 0):]
}
