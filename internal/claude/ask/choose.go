package ask

import (
	"context"
	"errors"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/pty/action"
)

// This file handles the dialogs that no hook can answer. Each key is sent only while its dialog is on the screen.

func keyStep(name string) action.Action { return action.New("key", name) }

// choose moves the cursor down to the option of the open dialog that starts with a match of label, and presses Enter.
// It returns errScreenChanged if the dialog has no such option, or closes.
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
		if _, err := r.pollUntil(ctx, maxKeyEffect, func() bool { return r.view.text != before }); err != nil {
			return err
		}
	}
	return errScreenChanged
}

// asksTrust reports whether Claude Code is asking, at start-up, whether to trust the folder.
func (r *run) asksTrust() bool {
	return r.view.conversation.IsAtSetUp() && r.view.conversation.Dialog().AsksTrust()
}

// acceptTrust accepts the trust dialog if Options.Trust is set. If the dialog was still being drawn, the next call tries again.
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

// showsOffer reports whether the offer of auto mode is open, and this run has not declined it yet. Claude Code opens
// this dialog unprompted, just after start-up or after a turn. No prompt can be sent until the dialog is closed.
//
//	Make auto mode your default permission mode?
//	❯ Yes, set auto mode as my default permission mode
//	  No, keep manual mode
func (r *run) showsOffer() bool {
	return strings.HasPrefix(r.view.last.Question, layout.AutoModeOffer) && !r.declinedOffer
}

// declineOffer closes the offer. It is a last resort, because Claude Code then records that the offer has been made.
func (r *run) declineOffer(ctx context.Context) error {
	r.declinedOffer = true
	err := r.terminal.Act(ctx,
		action.New("if", layout.AutoModeOffer),
		keyStep("Escape"),
		action.New("wait-gone", layout.AutoModeOffer),
	)
	if errors.Is(err, errScreenChanged) { // someone else has closed the dialog
		return nil
	}
	if err != nil {
		return err
	}
	r.Notice("Claude Code offered to make auto mode the default, and the offer was declined")
	return nil
}
