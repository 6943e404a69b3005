package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terminal-capture/internal/pty/action"
)

// maxClearings bounds the rounds of keys that empty the box. Each takes at least one row away.
const maxClearings = 500

// takeBack deletes what has been typed of a prompt that cannot be sent, even if the run's time is up.
func (r *run) takeBack(ctx context.Context, kept *keptSession) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxTakingBack)
	defer cancel()
	if kept.awaitReaction(ctx) != nil {
		return
	}
	r.look(ctx)
	if r.showsBox() {
		_, _ = r.clearDraft(ctx, kept) // the next prompt tries again
	}
}

// clearDraft empties the input box, or else what is in it would be sent as a part of the prompt.
func (r *run) clearDraft(ctx context.Context, kept *keptSession) (hadDraft bool, err error) {
	rows := draft(kept.lines())
	if rows == nil {
		return false, nil
	}
	for range maxClearings {
		err := r.deleteRows(ctx, kept, rows)
		isStuck := errors.Is(err, errScreenChanged) || err == nil && slices.Equal(draft(kept.lines()), rows)
		if isStuck && r.hasLostBoxTop(kept) {
			err = r.repaint(ctx, kept)
		}
		left := draft(kept.lines())
		if left == nil || err != nil {
			return true, err
		}
		if slices.Equal(left, rows) {
			if isUnstyledHint(rows) {
				return false, nil
			}
			break
		}
		rows = left
	}
	return true, refusef("nothing was sent: the input box holds text that Ctrl+K and Ctrl+U do not delete; "+
		"empty it with ptyctl -s %s", r.Keep)
}

// deleteRows deletes rows of a draft around the cursor, and waits for that to show.
func (r *run) deleteRows(ctx context.Context, kept *keptSession, before []string) error {
	// The keys delete to the end and to the start of the row, and then the line break before it.
	keys := []action.Action{keyStep("Ctrl+K"), keyStep("Ctrl+U")}
	for range min(len(before)-1, inputsPerCall/2) {
		keys = append(keys, keyStep("Backspace"), keyStep("Ctrl+U"))
	}
	if err := sendToBox(ctx, kept, anyBox, keys, false); err != nil {
		r.look(ctx)
		return err
	}
	_, err := r.lookUntil(ctx, maxKeyEffect, func() bool { return !slices.Equal(draft(kept.lines()), before) })
	return err
}

// hasLostBoxTop reports whether the top of the box is only in the scrollback. When
// a tall box shrinks, 2.1.220 leaves it there, and cannot change what it has in it.
func (r *run) hasLostBoxTop(kept *keptSession) bool {
	return len(kept.frame.Scrollback) > 0 && !r.view.showsDialog() && !shows(r.view.text, boxTop)
}

// repaint has Claude Code draw everything anew, as it does for another width.
func (r *run) repaint(ctx context.Context, kept *keptSession) error {
	resize := func(cols int) error {
		step := action.New("resize", fmt.Sprintf("%dx%d", kept.frame.Rows, cols))
		if err := kept.Act(ctx, step); err != nil {
			return err
		}
		_, err := r.lookUntil(ctx, maxKeyEffect, func() bool { return r.showsBox() && hasRuleOf(kept.frame.Lines, cols) })
		return err
	}
	cols := kept.frame.Cols
	return errors.Join(resize(cols-1), resize(cols))
}
