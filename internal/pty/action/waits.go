package action

import (
	"context"
	"errors"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

// literal makes an action that searches for its text literally.
func literal(use func(match.Pattern) runFunc) compileFunc { return withPattern(match.Literal, use) }

// regex makes the same action for a regular expression.
func regex(use func(match.Pattern) runFunc) compileFunc { return withPattern(match.Regexp, use) }

func withPattern(parse func(string) (match.Pattern, error), use func(match.Pattern) runFunc) compileFunc {
	return func(a Action) (runFunc, error) {
		pattern, err := parse(string(a.Text))
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, r *Runner) error { return use(r.narrow(pattern))(ctx, r) }, nil
	}
}

func waitFor(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		return r.noteMatch(wait.Text(ctx, r.Terminal, pattern, r.fromLine))
	}
}

func waitNew(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		return r.noteMatch(wait.NewText(ctx, r.Terminal, pattern))
	}
}

// noteMatch records the result of a wait, so that the next wait starts at the matched line.
func (r *Runner) noteMatch(m match.Match, err error) error {
	if err != nil {
		return err
	}
	r.fromLine = m.Line
	r.met = Met{Text: m.Text, Groups: m.Groups, Printed: m.Printed}
	if r.ForRule {
		r.Terminal.NoteQuestion(m)
	}
	return nil
}

func waitGone(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		return r.noteFailure(wait.Gone(ctx, r.Terminal, pattern))
	}
}

// noteFailure warns if a step succeeded but the program has exited with a non-zero status. It returns err.
func (r *Runner) noteFailure(err error) error {
	if status, ended := r.Terminal.ExitStatus(); err == nil && ended && status != 0 {
		r.notice(r.Terminal.Condition().LastScreenNotice())
	}
	return err
}

func until(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		return wait.Cut(ctx, r.Terminal, pattern, r.fromLine)
	}
}

func waitStable(a Action) (runFunc, error) {
	d, err := cli.ParseDuration(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		return r.noteFailure(wait.Stable(ctx, r.Terminal, d, r.Masks))
	}, nil
}

// untilStable first waits for some text, because a screen that is still blank is stable too.
func untilStable(a Action) (runFunc, error) {
	d, err := cli.ParseDuration(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		if err := wait.AnyText(ctx, r.Terminal); err != nil && !errors.Is(err, live.ErrEnded) {
			return err
		}
		return wait.Stable(ctx, r.Terminal, d, r.Masks)
	}, nil
}

func sleep(a Action) (runFunc, error) {
	d, err := cli.ParseDuration(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		return r.Terminal.Sleep(ctx, d)
	}, nil
}

func stepTimeout(a Action) (runFunc, error) {
	d, err := cli.ParseDuration(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(_ context.Context, r *Runner) error {
		r.StepLimit = d
		return nil
	}, nil
}

func waitStatus(a Action) (runFunc, error) {
	states, err := screen.ParseStates(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		state, err := wait.Status(ctx, r.Terminal, states)
		r.met.Text = string(state)
		return err
	}, nil
}

func waitTitle(a Action) (runFunc, error) {
	re, err := match.CompileRegexp(string(a.Text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, r *Runner) error {
		title, err := wait.Title(ctx, r.Terminal, re)
		if err == nil {
			r.met = Met{Text: title, Groups: re.FindStringSubmatch(title)[1:]}
		}
		return err
	}, nil
}

func waitInput(Action) (runFunc, error) {
	return func(ctx context.Context, r *Runner) (err error) {
		r.met.Text, err = wait.Input(ctx, r.Terminal)
		return err
	}, nil
}

func waitExit(Action) (runFunc, error) { return awaitExit, nil }

func awaitExit(ctx context.Context, r *Runner) error {
	select {
	case <-r.Terminal.Ended():
	case <-ctx.Done():
	}
	if _, ended := r.Terminal.ExitStatus(); ended && r.Terminal.Condition().HasEnded {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return live.ErrEnded // the program is being killed
}
