package action

import (
	"context"
	"regexp"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// A step is an action that has been checked. It returns what it has matched, if it is a wait.
type step func(ctx context.Context, r *Runner) (matched string, err error)

// A Runner carries out actions, one after another.
type Runner struct {
	Session *session.Session
	// Ignore is what a wait for a stable screen overlooks.
	Ignore []*regexp.Regexp
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// Brisk is as in session.Sending.
	Brisk bool
	// Answers means that the actions are a rule's, so that their input does not wait for it.
	Answers bool
	// Resized, if set, is told of a new size just before the program is.
	Resized func(screen.Size) error
	// Notice, if set, is told when input may not arrive as it was meant.
	Notice func(a Action, message string)

	current Action
	only    *match.Pattern // the condition on the next input
	from    int            // the line of the last match, before which the next wait does not look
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
	how := session.Sending{Only: r.only, TypeDelay: r.TypeDelay, Brisk: r.Brisk, Answer: r.Answers}
	if r.Notice != nil {
		how.Notice = func(message string) { r.Notice(r.current, message) }
	}
	r.only = nil
	return r.Session.Send(ctx, how, inputs...)
}
