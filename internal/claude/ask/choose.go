package ask

import (
	"context"
	"errors"
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/pty/action"
)

// This file has the dialogs that no hook can answer. Each key is sent only while the screen shows the dialog as it was last read.

func keyStep(name string) action.Action { return action.New("key", name) }

// choose moves the cursor to the first option that starts with one of the prefixes, and presses Enter.
// It returns errScreenChanged if the dialog has no such option, or changes in another way than the keys explain.
func (r *run) choose(ctx context.Context, prefixes ...string) error {
	isWanted := func(label string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(label, prefix) })
	}
	question := r.view.conversation.Dialog().Question
	for range len(r.view.conversation.Dialog().Options) {
		dialog := r.view.conversation.Dialog()
		if dialog == nil || dialog.Question != question {
			break
		}
		target := slices.IndexFunc(dialog.Options, isWanted)
		switch {
		case target < 0 || dialog.Cursor < 0:
			return errScreenChanged
		case target == dialog.Cursor:
			return r.pressInDialog(ctx, "Enter")
		}
		key := "Down"
		if target < dialog.Cursor {
			key = "Up"
		}
		if err := r.pressInDialog(ctx, key); err != nil {
			return err
		}
	}
	return errScreenChanged
}

// pressInDialog presses a key, and waits until the dialog has changed or closed.
func (r *run) pressInDialog(ctx context.Context, key string) error {
	before := r.view.conversation.Dialog().Drawn
	if err := r.terminal.Act(ctx, action.New("if", strings.Join(before, "\n")), keyStep(key)); err != nil {
		return err
	}
	hasChanged, err := r.lookUntil(ctx, maxKeyEffect, func() bool {
		dialog := r.view.conversation.Dialog()
		if dialog == nil {
			return key == "Enter"
		}
		return !slices.Equal(dialog.Drawn, before)
	})
	if err == nil && !hasChanged {
		return errScreenChanged
	}
	return err
}

// asksTrust reports whether Claude Code is asking, at its start, whether to trust the folder.
func (r *run) asksTrust() bool {
	return r.view.conversation.IsAtSetUp() && r.view.conversation.Dialog().AsksTrust()
}

// acceptTrust is for Options.Trust. If the dialog was still being drawn, the caller's next look tries again.
func (r *run) acceptTrust(ctx context.Context) error {
	r.trustAttempts++
	if err := r.choose(ctx, "Yes"); !errors.Is(err, errScreenChanged) {
		return err
	}
	return nil
}

// mustAcceptTrust reports whether acceptTrust is due.
func (r *run) mustAcceptTrust() bool {
	return r.Trust && r.trustAttempts < maxAttempts && r.asksTrust()
}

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
