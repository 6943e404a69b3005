package action

import (
	"context"
	"regexp"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// A Runner carries out actions, one after another.
type Runner struct {
	Session *session.Session
	// Ignore is what a wait for a stable screen overlooks.
	Ignore []*regexp.Regexp
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// SkipPauses is as in session.Sending.
	SkipPauses bool
	// ForRule means that the actions are a rule's. Other input is held back until a
	// rule that has fired is done; this runner's is not.
	ForRule bool
	// Resized, if set, is told of a new size just before the program is.
	Resized func(screen.Size) error
	// Notice, if set, is told when input may not arrive as it was meant.
	Notice func(a Action, message string)

	current  Action         // for notices
	guard    *match.Pattern // what must be on the screen for the next input to go
	fromLine int            // the line of the last match, before which the next wait does not look
}

// Run carries out one action. For a wait, it returns the text, title or state that met it.
func (r *Runner) Run(ctx context.Context, a Action) (matched string, err error) {
	run, err := a.compile()
	if err != nil {
		return "", err
	}
	r.current = a
	return run(ctx, r)
}

func (r *Runner) send(ctx context.Context, inputs ...session.Input) error {
	how := session.Sending{Only: r.guard, TypeDelay: r.TypeDelay, SkipPauses: r.SkipPauses, Answer: r.ForRule}
	if r.Notice != nil {
		how.Notice = func(message string) { r.Notice(r.current, message) }
	}
	r.guard = nil
	return r.Session.Send(ctx, how, inputs...)
}
