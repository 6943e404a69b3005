package action

import (
	"context"
	"errors"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// literal and regex make the twins of an action that looks for something.
func literal(look func(match.Pattern) step) func(Action) (step, error) {
	return func(a Action) (step, error) {
		pattern, err := match.Literal(string(a.Text))
		return look(pattern), err
	}
}

func regex(look func(match.Pattern) step) func(Action) (step, error) {
	return func(a Action) (step, error) {
		pattern, err := match.Regexp(string(a.Text))
		return look(pattern), err
	}
}

func present(pattern match.Pattern) step {
	return func(ctx context.Context, r *Runner) (string, error) {
		return r.found(r.Session.Wait(ctx, pattern, r.from))
	}
}

func fresh(pattern match.Pattern) step {
	return func(ctx context.Context, r *Runner) (string, error) {
		return r.found(r.Session.WaitNew(ctx, pattern))
	}
}

func (r *Runner) found(m match.Match, err error) (string, error) {
	if err == nil {
		r.from = m.Line
	}
	return m.Text, err
}

func gone(pattern match.Pattern) step {
	return func(ctx context.Context, r *Runner) (string, error) { return "", r.Session.WaitGone(ctx, pattern) }
}

func final(pattern match.Pattern) step {
	return func(ctx context.Context, r *Runner) (string, error) { return "", r.Session.CutAt(ctx, pattern, r.from) }
}

func duration(a Action) (time.Duration, error) {
	d, err := time.ParseDuration(string(a.Text))
	if err != nil || d < 0 {
		return 0, errors.New("not a duration such as 600ms or 4s")
	}
	return d, nil
}

func stable(a Action) (step, error) {
	d, err := duration(a)
	return func(ctx context.Context, r *Runner) (string, error) {
		return "", r.Session.WaitStable(ctx, d, r.Ignore)
	}, err
}

// finallyStable does not take a screen that has yet to be drawn on for a stable one.
func finallyStable(a Action) (step, error) {
	wait, err := stable(a)
	return func(ctx context.Context, r *Runner) (string, error) {
		if err := r.Session.AwaitText(ctx); err != nil && !errors.Is(err, session.ErrEnded) {
			return "", err
		}
		return wait(ctx, r)
	}, err
}

func sleep(a Action) (step, error) {
	d, err := duration(a)
	return func(ctx context.Context, r *Runner) (string, error) { return "", r.Session.Sleep(ctx, d) }, err
}

func status(a Action) (step, error) {
	states, err := screen.ParseStates(string(a.Text))
	return func(ctx context.Context, r *Runner) (string, error) {
		state, err := r.Session.WaitStatus(ctx, states)
		return string(state), err
	}, err
}

func title(a Action) (step, error) {
	re, err := match.CompileRegexp(string(a.Text))
	return func(ctx context.Context, r *Runner) (string, error) { return r.Session.WaitTitle(ctx, re) }, err
}

func exit(Action) (step, error) {
	return func(ctx context.Context, r *Runner) (string, error) {
		select {
		case <-r.Session.Ended():
		case <-ctx.Done():
		}
		if _, ended := r.Session.ExitStatus(); ended {
			return "", nil
		}
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		return "", session.ErrEnded // it is being killed
	}, nil
}
