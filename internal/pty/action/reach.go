package action

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// where only notes its selector, for the next step that looks for text.
func where(a Action) (runFunc, error) {
	var selector screen.Selector
	if err := selector.UnmarshalText(a.Text); err != nil {
		return nil, err
	}
	return func(_ context.Context, r *Runner) error {
		r.where = &selector
		return nil
	}, nil
}

// narrow applies a where that has not been used yet.
func (r *Runner) narrow(pattern match.Pattern) match.Pattern {
	if r.where != nil {
		pattern = pattern.Where(*r.where)
	}
	r.where = nil
	return pattern
}

// keyUntil takes KEY TEXT, and looks for the text as twin does: literal or regex.
func keyUntil(twin func(func(match.Pattern) runFunc) compileFunc) compileFunc {
	return func(a Action) (runFunc, error) {
		name, text, hasText := strings.Cut(strings.TrimLeft(string(a.Text), " "), " ")
		if !hasText {
			return nil, errors.New("not a key and a text, such as 'Down Save as'")
		}
		key, err := keys.Parse(name)
		if err != nil {
			return nil, err
		}
		return twin(func(pattern match.Pattern) runFunc { return pressUntil(key, pattern) })(New(a.Name, text))
	}
}

func pressUntil(key keys.Key, pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		defer func() { r.guard = nil }() // also if no key goes
		isPast := map[[sha256.Size]byte]bool{}
		for {
			shown, err := r.settledScreen(ctx)
			if err != nil {
				return err
			}
			if found := r.Session.Find(pattern); len(found) > 0 {
				return r.noteMatch(found[0], nil)
			}
			digest := sha256.Sum256([]byte(r.appearance(shown)))
			if isPast[digest] {
				return &Unmet{Reason: fmt.Sprintf("the screen has come round again after %d presses, without the text", len(isPast))}
			}
			isPast[digest] = true
			if err := r.send(ctx, session.Key(key)); err != nil {
				return err
			}
		}
	}
}

// clickText first lets the program react to the last input, which may take the text away or move it.
func clickText(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		if _, err := r.settledScreen(ctx); err != nil {
			return err
		}
		m, err := r.Session.WaitVisible(ctx, pattern)
		if err := r.noteMatch(m, err); err != nil {
			return err
		}
		err = r.send(ctx, session.MouseOn(keys.Mouse{}, pattern))
		if errors.Is(err, session.ErrAmbiguous) || errors.Is(err, session.ErrGone) {
			return &Unmet{Reason: err.Error()}
		}
		return err
	}
}
