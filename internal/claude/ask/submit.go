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

// maxAttempts is how often a series of keys is started. A dialog can open at any moment, as the offer of auto mode does.
const maxAttempts = 3

// submitPrompt sends the prompt to a session that is open, and returns noEnding. If it cannot, the ending or the error says why.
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

// A boxState is whether the input box would take a prompt.
type boxState uint8

const (
	boxUnsure  boxState = iota // the screen may be about to change
	boxReady                   // it would start a turn
	boxHeld                    // by a dialog, or by a turn that is under way
	boxUnknown                 // the screen has none, and stands still
)

func (r *run) boxState(kept *keptSession) boxState {
	status := kept.Report()
	isAtRest := r.LeaveBackground && r.onlyCommandsRun()
	showsWork := r.view.conversation.IsBusy() || r.view.conversation.OnlyAwaitsTasks()
	saysIdle := status.TurnEnded || r.process.IsAtRest() && !showsWork
	looksUnfinished := r.view.last.State == claude.Working && !saysIdle && !isAtRest
	switch {
	case r.view.showsDialog(), status.State == screen.Working && !isAtRest:
		return boxHeld
	case looksUnfinished && (r.process.IsBusy() || r.view.stillFor() >= unfinishedSettles):
		return boxHeld
	case looksUnfinished && r.view.conversation.IsBusy() && time.Since(r.view.firstReadAt) >= unfinishedSettles:
		return boxHeld
	case !looksUnfinished && r.showsBox():
		return boxReady
	case r.hasStarted() && r.view.stillFor() >= maxUnknownScreen:
		return boxUnknown
	}
	return boxUnsure
}

func (r *run) showsBox() bool { return shows(r.view.text, anyBox) }

// onlyCommandsRun reports whether no turn is under way, and commands go on in the background.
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
		r.look(ctx)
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
		case boxHeld:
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
	r.plugin.AbandonAll() // no turn is under way, so a person has answered any request that is left
	if err := r.edit(ctx, promptBox, boxText(r.Prompt)); err != nil {
		return err
	}
	if err := r.forbidWiderModes(); err != nil {
		return err
	}
	enter := []action.Action{action.New("if-regex", promptBox), keyStep("Enter")}
	if kept.Report().State != "" { // a release that reports its status takes Enter at once
		return kept.actWithoutPauses(ctx, enter...)
	}
	return kept.Act(ctx, enter...)
}

// boxText returns what the input box must hold for Enter to send the prompt. Without a
// final space, Enter would complete @READ or /stat, and after a backslash start a new line.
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
	isEmpty, err := r.lookUntil(ctx, maxKeyEffect, func() bool { return r.showsBox() && !r.view.hasDraft })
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
	isDelivered, err := r.lookUntil(ctx, maxHookDelay, r.plugin.IsInputDelivered)
	if err != nil {
		return err
	}
	if !isDelivered {
		return refusef("nothing was sent: Ctrl+G did not run claude-pipe's editor; check that keybindings.json leaves Ctrl+G "+
			"as chat:externalEditor and that --settings does not set VISUAL, or see the screen with ptyctl -s %s screenshot", r.Keep)
	}
	// Claude Code reads no key while the editor runs, and an old release takes long to draw a long text.
	isDrawn := func() bool {
		holdsText := r.view.hasDraft && !shows(r.view.text, emptyLocalBox)
		return r.terminal.Listening() && (r.view.showsDialog() || r.showsBox() && holdsText == (text != ""))
	}
	if _, err := r.lookUntil(ctx, maxDrawing, isDrawn); err != nil || isDrawn() {
		return err
	}
	return refusef("nothing was sent: the input box does not show the prompt; see the screen with ptyctl -s %s screenshot", r.Keep)
}

// noticeChangedPrompt warns if Claude has not had the prompt byte for byte, apart from white space at its ends.
func (r *run) noticeChangedPrompt(turn *transcript.Turn) {
	if !r.Await && !r.IsCommand && strings.TrimSpace(turn.Prompt) != strings.TrimSpace(r.Prompt) {
		r.Notice("Claude Code changed line endings, accents or invisible characters in the prompt; use claude -p to send them unchanged")
	}
}
