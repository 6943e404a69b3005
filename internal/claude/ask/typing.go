package ask

import (
	"context"
	"errors"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

const (
	// maxAttempts is how often typing is started. A dialog can open at any moment, as the offer does just after the start.
	maxAttempts = 3
	// inputsPerCall is how many pastes or keys go in one call to the host, which cannot be cancelled.
	inputsPerCall = 40
)

// typePrompt types the prompt into a session that is open, and returns noEnding.
// If it cannot, the ending or the error says why, and what it has typed is deleted.
func (r *run) typePrompt(ctx context.Context, kept *keptSession) (ending, error) {
	for range maxAttempts {
		if end, err := r.awaitBox(ctx, kept); end != noEnding || err != nil {
			return end, err
		}
		err := r.submit(ctx, kept, r.Prompt)
		if !errors.Is(err, errScreenChanged) {
			return noEnding, err
		}
		if err := kept.awaitReaction(ctx); err != nil {
			return noEnding, err
		}
	}
	return noEnding, refusef("nothing was sent: the input box keeps going away; look with ptyctl -s %s screenshot", r.Keep)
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
	status := kept.Progress()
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
	hasRepainted := false
	for frame := 0; ; frame = kept.AwaitChange(ctx, frame) {
		r.look(ctx)
		if err := r.interruption(ctx); err != nil {
			return noEnding, err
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
			if hasRepainted || !r.hasLostBoxTop(kept) {
				return stalled, nil
			}
			hasRepainted = true
			if err := r.repaint(ctx, kept); err != nil {
				return noEnding, err
			}
		case boxUnsure:
		}
	}
}

// submit empties the input box, pastes a text and presses Enter. After a failure, it empties the box again if it can.
func (r *run) submit(ctx context.Context, kept *keptSession, text string) error {
	hadDraft, err := r.clearDraft(ctx, kept)
	if err != nil {
		return err
	}
	if hadDraft {
		r.Notice("text that was left in the input box has been deleted")
	}
	var inputs []action.Action
	if r.view.last.State != claude.Complete { // a prompt that was not answered may be put back in the box a frame late
		inputs = append(inputs, keyStep("Ctrl+U"))
	}
	for _, piece := range pastes(text) {
		inputs = append(inputs, action.New("paste", piece))
	}
	inputs = append(inputs, keyStep("Enter"))

	// A release that reports its status takes Enter straight after a paste.
	takesEnterAtOnce := kept.Progress().State != ""
	for len(inputs) > 0 {
		count := min(len(inputs), inputsPerCall)
		isLast := count == len(inputs)
		if err := sendToBox(ctx, kept, promptBox, inputs[:count], isLast && !takesEnterAtOnce); err != nil {
			r.takeBack(ctx, kept)
			return err
		}
		inputs = inputs[count:]
	}
	return nil
}

// sendToBox sends each input only while the screen has the box. withPause is for the last of them.
func sendToBox(ctx context.Context, kept *keptSession, box string, inputs []action.Action, withPause bool) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	var steps []action.Action
	for _, input := range inputs {
		steps = append(steps, action.New("if-regex", box), input)
	}
	if !withPause {
		return kept.actWithoutPauses(ctx, steps...)
	}
	last := len(steps) - 2
	if last > 0 {
		if err := kept.actWithoutPauses(ctx, steps[:last]...); err != nil {
			return err
		}
	}
	return kept.Act(ctx, steps[last:]...)
}
