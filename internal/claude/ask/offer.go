package ask

import (
	"context"
	"errors"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/pty/action"
)

// Claude Code offers auto mode by itself, just after its start or after a turn.
// Until that dialog is closed, no prompt can be typed and no other dialog is shown.
//
//	Make auto mode your default permission mode?
//	❯ Yes, set auto mode as my default permission mode
//	  No, keep manual mode

// showsOffer reports whether the offer is open, and this run has yet to decline it.
func (r *run) showsOffer() bool {
	return strings.HasPrefix(r.view.last.Question, layout.AutoModeOffer) && !r.declinedOffer
}

// mayHideQuestion reports whether a sub-agent may be waiting for a permission that
// cannot be asked for, because Claude Code shows one dialog at a time.
func (f facts) mayHideQuestion() bool {
	tasksAreSilent := f.status.Tasks > 0 && f.sinceReport >= maxBehindOffer
	return tasksAreSilent && f.answer.Agents > 0
}

// declineOffer is for when there is no other way on, because Claude Code then notes that the offer has been made.
func (r *run) declineOffer(ctx context.Context) error {
	r.declinedOffer = true
	err := r.terminal.Act(ctx,
		action.New("if", layout.AutoModeOffer),
		action.New("key", "Escape"),
		action.New("wait-gone", layout.AutoModeOffer),
	)
	if errors.Is(err, errScreenChanged) { // someone else has closed it
		return nil
	}
	if err != nil {
		return err
	}
	r.Notice("Claude Code's offer to make auto mode the default was in the way, and has been declined")
	return nil
}
