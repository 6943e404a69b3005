package ask

import (
	"context"
	"errors"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/pty/action"
)

// This file has the dialogs that no hook can answer. Each key is sent only while the screen shows its dialog.

func keyStep(name string) action.Action { return action.New("key", name) }

// choose moves the cursor down to the option of the open dialog that starts with a match of label, and presses Enter.
// It returns errScreenChanged if the dialog has no such option, or goes away.
func (r *run) choose(ctx context.Context, label string) error {
	dialog := r.view.conversation.Dialog()
	chosen := `^[ │]+❯ (?:\d+\. )?(?:` + label + `)`
	if !shows(strings.Join(dialog.Options, "\n"), `^(?:`+label+`)`) {
		return errScreenChanged
	}
	for range dialog.Options {
		before := r.view.text
		if shows(before, chosen) {
			return r.terminal.Act(ctx, action.New("if-regex", chosen), keyStep("Enter"), action.New("wait-gone-regex", chosen))
		}
		if err := r.terminal.Act(ctx, action.New("if", dialog.Options[0]), keyStep("Down")); err != nil {
			return err
		}
		if _, err := r.lookUntil(ctx, maxKeyEffect, func() bool { return r.view.text != before }); err != nil {
			return err
		}
	}
	return errScreenChanged
}

// asksTrust reports whether Claude Code is asking, at its start, whether to trust the folder.
func (r *run) asksTrust() bool {
	return r.view.conversation.IsAtSetUp() && r.view.conversation.Dialog().AsksTrust()
}

// acceptTrust answers the dialog about trust, if Options.Trust allows that, and reports whether it has tried to.
// If the dialog was still being drawn, the next call tries again.
func (r *run) acceptTrust(ctx context.Context) (hasTried bool, err error) {
	if !r.Trust || r.trustAttempts == maxAttempts || !r.asksTrust() {
		return false, nil
	}
	r.trustAttempts++
	if err := r.choose(ctx, "Yes"); !errors.Is(err, errScreenChanged) {
		return true, err
	}
	return true, nil
}

// Claude Code offers auto mode by itself, just after its start or after a turn.
// Until that dialog is closed, no prompt can be sent.
//
//	Make auto mode your default permission mode?
//	❯ Yes, set auto mode as my default permission mode
//	  No, keep manual mode

// showsOffer reports whether the offer is open, and this run has yet to decline it.
func (r *run) showsOffer() bool {
	return strings.HasPrefix(r.view.last.Question, layout.AutoModeOffer) && !r.declinedOffer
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
	r.Notice("Claude Code offered to make auto mode the default, and the offer was declined")
	return nil
}
