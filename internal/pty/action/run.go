package action

import (
	"context"
	"time"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// A Runner carries out actions, one after another.
type Runner struct {
	// Session has the Terminal and the Keyboard.
	*session.Session
	// Masks say what does not count in a screen that is compared with another.
	Masks golden.Masks
	// Update means that a check writes its file.
	Update bool
	// HasCheckedExit is set once the program's exit status has been found right.
	HasCheckedExit bool
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// SkipPauses is as in input.Sending.
	SkipPauses bool
	// StepLimit is what the last step-timeout has set, for the caller to apply.
	StepLimit time.Duration
	// ForRule means that the actions are a rule's. Other input is held back until a
	// rule that has fired is done; this runner's is not.
	ForRule bool
	// Resized, if set, is told of a new size just before the program is.
	Resized func(screen.Size) error
	// Notice, if set, is told what is worth knowing, as when input may not arrive as it was meant.
	Notice func(a Action, message string)

	current  Action            // for notices
	met      Met               // of the current action
	guard    *match.Pattern    // what must be on the screen for the next input to go
	where    *screen.Selector  // the cells that the next step which looks for text sees
	updated  map[string]string // the key of each golden file that this run has checked or written, by its path
	fromLine int               // the line of the last match, before which the next wait does not look
}

// Met is what has met a wait: a text, a title or a state.
type Met struct {
	Text string
	// Groups are those of a regular expression, and else nil.
	Groups []string
	// Printed is how many characters the program had printed by then.
	Printed int
}

// Run carries out one action.
func (r *Runner) Run(ctx context.Context, a Action) (Met, error) {
	run, err := a.compile()
	if err != nil {
		return Met{}, err
	}
	if r.where != nil && a.Has(looksForText) {
		size := live.Get(r.Terminal, live.Screen.Size)
		if err := r.where.Check(size); err != nil { // the screen may have been resized since the steps were checked
			return Met{}, err
		}
		r.where = new(r.where.On(size))
	}
	r.current = a
	r.met = Met{}
	err = run(ctx, r)
	if a.IsWait() && r.met.Printed == 0 {
		r.met.Printed = live.Get(r.Terminal, live.Screen.Printed)
	}
	return r.met, err
}

func (r *Runner) notice(message string) {
	if r.Notice != nil {
		r.Notice(r.current, message)
	}
}

func (r *Runner) send(ctx context.Context, inputs ...input.Input) error {
	how := input.Sending{Only: r.guard, TypeDelay: r.TypeDelay, SkipPauses: r.SkipPauses, Answer: r.ForRule, Notice: r.notice}
	r.guard = nil
	return r.Keyboard.Send(ctx, how, inputs...)
}
