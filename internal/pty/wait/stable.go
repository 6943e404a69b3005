package wait

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// Gone waits until text is not on the screen, and is not just being drawn again.
// If it has gone with a program that has crashed, the error is live.ErrCrashed.
func Gone(ctx context.Context, t *live.Terminal, pattern match.Pattern) error {
	if err := Settled(ctx, t); err != nil {
		return err
	}
	awaitsReaction := ctx.Err() == nil && !live.Get(t, live.Screen.LastInput).At.IsZero() // with no time left, one frame decides
	isShown := func(shown screen.Screen) string {
		return strconv.FormatBool(len(pattern.Find(match.ScreenPage(shown), 1)) > 0)
	}
	for isThere := true; isThere; {
		if err := awaitAbsence(ctx, t, pattern); err != nil {
			return err
		}
		if !awaitsReaction {
			break
		}
		// The program may be about to draw the text, in its reaction to the last input.
		shown, err := Screen(ctx, t, Query{Key: isShown, AwaitsRead: true})
		if err != nil {
			return err
		}
		isThere = isShown(shown) == "true"
	}
	// A program restores the terminal before it dies. If ctx ends meanwhile, the text has still gone.
	_ = t.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool {
		return o.FinishedDrawing(state.Flicker).IsOver && !isEnding(t)
	})
	if _, exited := t.Status(); exited && t.Condition().HasCrashed() {
		return live.ErrCrashed
	}
	return nil
}

// isEnding reports whether the program's process has gone, which the session is about to learn.
func isEnding(t *live.Terminal) bool {
	leader := t.Program().Tree().Leader
	return leader > 0 && !child.Alive(leader)
}

func awaitAbsence(ctx context.Context, t *live.Terminal, pattern match.Pattern) error {
	var goneSince time.Time
	gone := func(s live.Screen, now time.Time) (bool, time.Time) {
		if len(pattern.Find(s.Visible(), 1)) > 0 {
			goneSince = time.Time{}
			return false, time.Time{}
		}
		if goneSince.IsZero() {
			goneSince = s.LastOutput()
		}
		return s.HasEnded() || now.Sub(goneSince) >= state.Flicker, goneSince.Add(state.Flicker)
	}
	err := watch(ctx, t, textShown, textMissing, gone)
	if err == nil || goneSince.IsZero() {
		return err
	}
	// The text was gone as the time ran out. One frame cannot tell that from a flicker, so watch a little longer.
	overtime, cancel := context.WithTimeout(context.WithoutCancel(ctx), state.Flicker+live.MaxFrameWait)
	defer cancel()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && t.Watch(overtime, gone) == nil {
		return nil
	}
	return err
}

// Stable returns when the screen's text has not changed for d, or the program has
// ended. What is masked does not count, and nor does time in which we held the program up.
func Stable(ctx context.Context, t *live.Terminal, d time.Duration, masks golden.Masks) error {
	if err := Settled(ctx, t); err != nil {
		return err
	}
	var last string
	changed := true
	w := t.StartWatch(func(s live.Screen, _ time.Time) (bool, time.Time) {
		text := s.Visible().Text()
		if len(masks.Cells) > 0 {
			text = golden.Comparison{Masks: masks, Size: s.Size()}.Text(s.Shown())
		}
		text = without(text, masks.Text)
		changed = changed || text != last
		last = text
		return false, time.Time{}
	})
	defer t.EndWatch(w)
	var stillFor, heldUp time.Duration
	err := t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
		t.With(func(s live.Screen) {
			heldBefore := heldUp
			heldUp = s.HeldUp()
			stillFor += max(o.Step-(heldUp-heldBefore), 0)
			if changed {
				stillFor = 0
				changed = false
			}
		})
		switch {
		case stillFor < d:
			return state.NotYet("the screen's text has changed")
		case (!o.IsWhole || o.Writing) && stillFor < d+live.MaxFrameWait: // the frame may turn out to differ
			return state.NotYet("a frame is half drawn")
		}
		return state.Over("the screen's text is stable")
	})
	return unlessEnded(err)
}

// without removes what the expressions match, and the white space that this leaves at the ends of lines.
// It leaves no placeholder, unlike [golden.Comparison.Key], because a spinner that comes and goes must not count as a change.
func without(text string, ignore []*regexp.Regexp) string {
	for _, re := range ignore {
		text = re.ReplaceAllLiteralString(text, "")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}
