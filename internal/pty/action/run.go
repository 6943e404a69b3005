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
	// Masks are the parts of a screen that comparisons ignore.
	Masks golden.Masks
	// Update means that --check writes its golden file.
	Update bool
	// HasCheckedExit is set once a --check-exit has passed.
	HasCheckedExit bool
	// TypeDelay, if set, is a pause after each character that is typed.
	TypeDelay time.Duration
	// SkipPauses is as in input.Sending.
	SkipPauses bool
	// StepLimit is the value of the last --step-timeout. The caller applies it.
	StepLimit time.Duration
	// ForRule means that the actions belong to a rule. Other input waits until a rule that has fired is done,
	// but this runner's input does not.
	ForRule bool
	// Resized, if set, is called just before the terminal is resized.
	Resized func(screen.Size) error
	// Notice, if set, receives warnings, such as that input may not arrive as intended.
	Notice func(a Action, message string)

	current  Action            // for notices
	met      Met               // the result of the current action
	guard    *match.Pattern    // must be on the screen when the next input is sent
	where    *screen.Selector  // limits the next step that searches for text
	updated  map[string]string // by path, the comparison key of each golden file that update has handled
	fromLine int               // the line of the last match, where the next wait starts searching
}

// Met is what a wait matched: a text, a title or a state.
type Met struct {
	Text string
	// Groups are the capture groups of a regular expression, or nil.
	Groups []string
	// Printed is how many characters the program had printed at the time of the match.
	Printed int
}

// Run carries out one action.
func (r *Runner) Run(ctx context.Context, a Action) (Met, error) {
	run, err := a.compile()
	if err != nil {
		return Met{}, err
	}
	if r.where != nil && a.Has(LooksForText) {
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
