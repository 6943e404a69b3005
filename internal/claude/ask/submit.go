package ask

import (
	"context"
	"errors"
	"strings"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

// maxAttempts limits the attempts at a key sequence, which a dialog such as the offer of auto mode can interrupt at any time.
const maxAttempts = 3

// submitPrompt sends the prompt to an open session, and returns noEnding. Any other ending, or an error, says why it could not.
func (r *run) submitPrompt(ctx context.Context, kept *keptSession) (ending, error) {
	for range maxAttempts {
		if end, err := r.awaitBox(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
		err := r.submit(ctx, kept)
		if !errors.Is(err, errScreenChanged) {
			return noEnding, err
		}
		if err := kept.awaitReaction(ctx); err != nil {
			return noEnding, err
		}
	}
	return noEnding, refusef("nothing was sent: the input box keeps disappearing; see the screen with ptyctl -s %s screenshot", r.Keep)
}

// A boxState says whether the input box would accept a prompt.
type boxState uint8

const (
	boxUnsure  boxState = iota // the screen may be about to change
	boxReady                   // a prompt would start a turn
	boxBlocked                 // a dialog is open, or a turn is in progress
	boxUnknown                 // the screen is stable, and has no input box
)

func (r *run) boxState(kept *keptSession) boxState {
	status := kept.Report()
	isIdle := r.LeaveBackground && r.onlyCommandsRun()
	showsWork := r.view.conversation.IsBusy() || r.view.conversation.OnlyAwaitsTasks()
	saysIdle := status.TurnEnded || r.process.IsAtRest() && !showsWork
	looksUnfinished := r.view.last.State == claude.Working && !saysIdle && !isIdle
	switch {
	case r.view.showsDialog(), status.State == screen.Working && !isIdle:
		return boxBlocked
	case looksUnfinished && (r.process.IsBusy() || r.view.stableFor() >= unfinishedSettles):
		return boxBlocked
	case looksUnfinished && r.view.conversation.IsBusy() && time.Since(r.view.firstReadAt) >= unfinishedSettles:
		return boxBlocked
	case !looksUnfinished && r.showsBox():
		return boxReady
	case r.hasStarted() && r.view.stableFor() >= maxUnknownScreen:
		return boxUnknown
	}
	return boxUnsure
}

func (r *run) showsBox() bool { return shows(r.view.text, anyBox) }

// onlyCommandsRun reports whether background commands are running while no turn is in progress.
func (r *run) onlyCommandsRun() bool {
	if r.view.showsDialog() {
		return false
	}
	if r.process.Status != "" {
		return r.process.RunsCommands()
	}
	return r.view.conversation.OnlyAwaitsTasks()
}

// awaitBox waits until Claude Code is ready for a prompt, and returns noEnding. Any other ending says why it is not.
func (r *run) awaitBox(ctx context.Context, kept *keptSession) (ending, error) {
	for frame := 0; ; frame = kept.AwaitChange(ctx, frame) {
		r.refresh(ctx)
		if err := r.interruption(ctx); err != nil {
			return noEnding, err
		}
		if hasTried, err := r.acceptTrust(ctx); err != nil {
			return noEnding, err
		} else if hasTried {
			continue
		}
		if r.showsOffer() {
			if err := r.declineOffer(ctx); err != nil {
				return noEnding, err
			}
			continue
		}
		switch r.boxState(kept) {
		case boxReady:
			return noEnding, nil
		case boxBlocked:
			return notSent, nil
		case boxUnknown:
			return stalled, nil
		case boxUnsure:
		}
	}
}

// submit puts the prompt in the input box through the external editor, and presses Enter.
func (r *run) submit(ctx context.Context, kept *keptSession) error {
	hadDraft := r.view.hasDraft
	if err := r.clearDraft(ctx); err != nil {
		return err
	}
	if hadDraft {
		r.Notice("text that was left in the input box has been deleted")
	}
	r.plugin.AbandonAll() // no turn is in progress, so any remaining request was answered by a person
	if err := r.edit(ctx, promptBox, boxText(r.Prompt)); err != nil {
		return err
	}
	if err := r.forbidWiderModes(); err != nil {
		return err
	}
	enter := []action.Action{action.New("if-regex", promptBox), keyStep("Enter")}
	if kept.Report().State != "" { // a release that reports its status accepts Enter without a pause
		return kept.actWithoutPauses(ctx, enter...)
	}
	return kept.Act(ctx, enter...)
}

// boxText returns what the input box must contain for Enter to submit the prompt. Without a trailing space,
// Enter would autocomplete @READ or /stat, or start a new line after a backslash.
func boxText(prompt string) string {
	prompt = strings.TrimRight(prompt, "\r\n")
	if lastWord := prompt[strings.LastIndexAny(prompt, " \n")+1:]; strings.ContainsAny(lastWord, `@/\:#`) {
		return prompt + " "
	}
	return prompt
}

// clearDraft empties the input box. It also leaves shell mode, in which a prompt would run as a command.
func (r *run) clearDraft(ctx context.Context) error {
	if !r.view.hasDraft || !r.plugin.IsInstalled() {
		return nil
	}
	if err := r.edit(ctx, anyBox, ""); err != nil {
		return err
	}
	if shows(r.view.text, localBox) {
		if err := r.terminal.Act(ctx, action.New("if-regex", localBox), keyStep("Backspace")); err != nil {
			return err
		}
	}
	isEmpty, err := r.pollUntil(ctx, maxKeyEffect, func() bool { return r.showsBox() && !r.view.hasDraft })
	if err == nil && !isEmpty {
		return refusef("nothing was sent: the input box holds text that cannot be deleted; empty it with ptyctl -s %s", r.Keep)
	}
	return err
}

// edit replaces the text of the input box: Ctrl+G makes Claude Code run the plugin's editor.
// The key is sent only while the screen matches the pattern box.
func (r *run) edit(ctx context.Context, box, text string) error {
	if !r.plugin.IsInstalled() {
		return refusef("nothing was sent: session %s cannot take a prompt, because its release of Claude Code is too old or "+
			"this release of claude-pipe did not start it; end it with --end, and continue its conversation with --resume", r.Keep)
	}
	if err := r.plugin.OfferInput(text); err != nil {
		return err
	}
	defer r.plugin.WithdrawInput()
	if err := r.terminal.Act(ctx, action.New("if-regex", box), keyStep("Ctrl+G")); err != nil {
		return err
	}
	isDelivered, err := r.pollUntil(ctx, maxHookDelay, r.plugin.IsInputDelivered)
	if err != nil {
		return err
	}
	if !isDelivered {
		return refusef("nothing was sent: Ctrl+G did not run claude-pipe's editor; check that keybindings.json leaves Ctrl+G "+
			"as chat:externalEditor and that --settings does not set VISUAL, or see the screen with ptyctl -s %s screenshot", r.Keep)
	}
	// Claude Code reads no keys while the editor runs, and old releases are slow to draw a long text.
	isDrawn := func() bool {
		holdsText := r.view.hasDraft && !shows(r.view.text, emptyLocalBox)
		return r.terminal.Listening() && (r.view.showsDialog() || r.showsBox() && holdsText == (text != ""))
	}
	if _, err := r.pollUntil(ctx, maxDrawing, isDrawn); err != nil || isDrawn() {
		return err
	}
	return refusef("nothing was sent: the input box does not show the prompt; see the screen with ptyctl -s %s screenshot", r.Keep)
}

// noticeChangedPrompt warns if Claude did not receive the prompt byte for byte, ignoring leading and trailing white space.
func (r *run) noticeChangedPrompt(turn *transcript.Turn) {
	if !r.Await && !r.IsCommand && strings.TrimSpace(turn.Prompt) != strings.TrimSpace(r.Prompt) {
		r.Notice("Claude Code changed line endings, accents or invisible characters in the prompt; use claude -p to send them unchanged")
	}
}
