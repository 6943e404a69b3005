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

// Gone waits until text is absent from the screen, and is not just being redrawn. If the text disappeared because the
// program crashed, the error is live.ErrCrashed.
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
	// A crashing program restores the terminal before it exits, so wait for that exit. If ctx ends meanwhile, the wait still succeeds.
	_ = t.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool {
		return o.FinishedDrawing(state.Flicker).IsOver && !isEnding(t)
	})
	if _, exited := t.Status(); exited && t.Condition().HasCrashed() {
		return live.ErrCrashed
	}
	return nil
}

// isEnding reports whether the program's process has exited, even if the terminal has not yet received its status.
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
	// The text was absent at the deadline. One frame cannot distinguish that from a flicker, so watch a little longer.
	overtime, cancel := context.WithTimeout(context.WithoutCancel(ctx), state.Flicker+live.MaxFrameWait)
	defer cancel()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && t.Watch(overtime, gone) == nil {
		return nil
	}
	return err
}

// Stable returns when the screen's text has not changed for d, or the program has ended. Masked text is ignored, and
// so is time in which live.Options.Output blocked the program.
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
	var stableFor, blocked time.Duration
	err := t.Await(ctx, live.WakeOnTurnEnd, func(o state.Observation) state.Verdict {
		t.With(func(s live.Screen) {
			blockedBefore := blocked
			blocked = s.HeldUp()
			stableFor += max(o.Step-(blocked-blockedBefore), 0)
			if changed {
				stableFor = 0
				changed = false
			}
		})
		switch {
		case stableFor < d:
			return state.NotYet("the screen's text has changed")
		case (!o.IsWhole || o.Writing) && stableFor < d+live.MaxFrameWait: // the frame may turn out to differ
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
