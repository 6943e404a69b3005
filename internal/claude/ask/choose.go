package ask

import (
	"context"
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/pending"
	"terminal-capture/internal/pty/action"
)

// A dialog is worked one key at a time. Each goes only if the screen still has the
// dialog just as it was last read, cursor included, and its effect is read before the next.

// An optionFunc finds an option by its label, and returns its index or -1.
type optionFunc func(*layout.Dialog) int

func labelled(label string) optionFunc {
	return func(dialog *layout.Dialog) int { return pending.Index(dialog, label) }
}

func keyStep(name string) action.Action { return action.New("key", name) }

// choose moves the cursor to an option, and presses Enter.
func (r *run) choose(ctx context.Context, option optionFunc) error {
	if err := r.moveTo(ctx, option); err != nil {
		return err
	}
	return r.press(ctx, "Enter")
}

// moveTo moves the cursor to an option.
func (r *run) moveTo(ctx context.Context, option optionFunc) error {
	for range len(r.view.conversation.Dialog().Options) {
		dialog := r.view.conversation.Dialog()
		target := option(dialog)
		key := "Down"
		switch {
		case target < 0 || dialog.Cursor < 0:
			return errScreenChanged
		case target == dialog.Cursor:
			return nil
		case target < dialog.Cursor:
			key = "Up"
		}
		if err := r.step(ctx, keyStep(key)); err != nil {
			return err
		}
	}
	return errScreenChanged
}

// fill pastes a text into an option that takes one.
func (r *run) fill(ctx context.Context, option optionFunc, text string) error {
	if err := r.moveTo(ctx, option); err != nil {
		return err
	}
	for _, piece := range pastes(text) {
		if err := r.step(ctx, action.New("paste", piece)); err != nil {
			return err
		}
	}
	return nil
}

// setTick ticks the check box of an option, or clears it.
func (r *run) setTick(ctx context.Context, label string, isWanted bool) error {
	isRight := func() bool {
		dialog := r.view.conversation.Dialog()
		at := pending.Index(dialog, label)
		return at >= 0 && slices.Contains(dialog.Ticked, dialog.Options[at]) == isWanted
	}
	if isRight() {
		return nil
	}
	if err := r.moveTo(ctx, labelled(label)); err != nil {
		return err
	}
	if err := r.step(ctx, keyStep("Enter")); err != nil {
		return err
	}
	if !isRight() {
		return errScreenChanged
	}
	return nil
}

// step sends an input that leaves the dialog open, and waits until that has changed, and is still about the same call.
func (r *run) step(ctx context.Context, input action.Action) error {
	before := r.view.conversation.Dialog()
	call := r.pendingID()
	if err := r.terminal.Act(ctx, r.dialogGuard(), input); err != nil {
		return err
	}
	hasChanged, err := r.lookUntil(ctx, maxKeyEffect, func() bool {
		dialog := r.view.conversation.Dialog()
		return dialog != nil && !slices.Equal(dialog.Drawn, before.Drawn) && r.pendingID() == call
	})
	if err == nil && !hasChanged {
		return errScreenChanged
	}
	return err
}

// press sends the key that closes the dialog. It is never sent again, because the next dialog may look the same.
func (r *run) press(ctx context.Context, key string) error {
	return r.terminal.Act(ctx, r.dialogGuard(), keyStep(key))
}

// dialogGuard is met while the screen has the rows of the dialog that it had at the last look.
// Of one that is taller than the screen, those are the rows that the screen starts with.
func (r *run) dialogGuard() action.Action {
	rows := r.view.conversation.Dialog().Drawn
	guard := strings.Join(rows, "\n")
	for first := 1; first < len(rows) && !strings.Contains(r.view.text, guard); first++ {
		if visible := strings.Join(rows[first:], "\n"); strings.HasPrefix(r.view.text, visible) {
			guard = visible
		}
	}
	return action.New("if", guard)
}

func (r *run) pendingID() string {
	if r.pending == nil {
		return ""
	}
	return r.pending.ID
}
