package action

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// where only stores its selector, for the next step that searches for text.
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

// narrow applies and clears the pending --where selector, if any.
func (r *Runner) narrow(pattern match.Pattern) match.Pattern {
	if r.where != nil {
		pattern = pattern.Where(*r.where)
	}
	r.where = nil
	return pattern
}

// keyUntil takes KEY TEXT. compileText is literal or regex.
func keyUntil(compileText func(func(match.Pattern) runFunc) compileFunc) compileFunc {
	return func(a Action) (runFunc, error) {
		name, text, hasText := strings.Cut(strings.TrimLeft(string(a.Text), " "), " ")
		if !hasText {
			return nil, errors.New("not a key and a text, such as 'Down Save as'")
		}
		key, err := keys.Parse(name)
		if err != nil {
			return nil, err
		}
		return compileText(func(pattern match.Pattern) runFunc { return pressUntil(key, pattern) })(New(a.Name, text))
	}
}

func pressUntil(key keys.Key, pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		defer func() { r.guard = nil }() // even if no key is sent
		query := wait.Query{Key: r.appearance}
		if selector, hasSelector := pattern.Selector(); hasSelector { // a change in other cells is not the reaction to the key
			query.Key = r.keyBy(golden.Comparison{HasStyles: true, Masks: r.Masks, Where: &selector, Size: live.Get(r.Terminal, live.Screen.Size)})
		}
		isPast := map[[sha256.Size]byte]bool{}
		for {
			shown, err := wait.Screen(ctx, r.Terminal, query)
			if err != nil {
				return err
			}
			switch found := r.find(pattern); {
			case len(found) > 0 && len(isPast) == 0:
				return r.noteMatch(found[0], nil)
			case len(found) > 0:
				return r.confirm(ctx, query, pattern)
			}
			digest := sha256.Sum256([]byte(r.appearance(shown)))
			if isPast[digest] {
				return &Unmet{Reason: fmt.Sprintf("the text did not appear, and key press %d returned to an earlier screen", len(isPast))}
			}
			isPast[digest] = true
			if err := r.send(ctx, input.Key(key)); err != nil {
				return err
			}
		}
	}
}

// confirm fails if the text disappears again, as it does when the program is still processing earlier presses.
func (r *Runner) confirm(ctx context.Context, query wait.Query, pattern match.Pattern) error {
	query.IsLast = true
	if _, err := wait.Screen(ctx, r.Terminal, query); err != nil {
		return err
	}
	found := r.find(pattern)
	if len(found) == 0 {
		return &Unmet{Reason: "the text appeared and then disappeared, because the program responds to keys late; give --ignore for the text that it draws first"}
	}
	return r.noteMatch(found[0], nil)
}

// clickText first lets the program react to the last input, which may remove or move the text.
func clickText(pattern match.Pattern) runFunc {
	return func(ctx context.Context, r *Runner) error {
		if _, err := r.settledScreen(ctx); err != nil {
			return err
		}
		m, err := wait.Visible(ctx, r.Terminal, pattern)
		if err := r.noteMatch(m, err); err != nil {
			return err
		}
		err = r.send(ctx, input.MouseOn(keys.Mouse{}, pattern))
		if errors.Is(err, input.ErrAmbiguous) || errors.Is(err, input.ErrGone) {
			return &Unmet{Reason: err.Error()}
		}
		return err
	}
}

func (r *Runner) find(pattern match.Pattern) []match.Match {
	return live.Get(r.Terminal, func(s live.Screen) []match.Match { return s.Find(pattern) })
}
