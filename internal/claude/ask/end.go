package ask

import (
	"cmp"
	"context"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// An ending is why the wait for the answer is over.
type ending uint8

const (
	notYet     ending = iota
	turnEnded         // with an answer, an error or a dialog
	commandRan        // a built-in command has shown its output
	opened            // the opening screen is drawn, and there is no prompt
	inTheWay          // a dialog or another turn keeps the prompt from being typed
	stalled           // the screen stands still, and nothing says why
)

// A watch is what is known at one look.
type watch struct {
	*run
	session.Progress
	// sinceReport is the time since Claude Code last reported anything.
	sinceReport time.Duration
}

// awaitEnd looks at each frame, and now and then, until the turn has ended.
func (r *run) awaitEnd(ctx context.Context) (ending, error) {
	w := watch{run: r}
	for frame, reported := 0, time.Now(); ; {
		tick, cancel := context.WithTimeout(ctx, lookEvery)
		frame = r.terminal.AwaitChange(tick, frame)
		cancel()
		if err := r.interruption(ctx); err != nil {
			return notYet, err
		}
		reports := w.Reports
		w.Progress = r.terminal.Progress()
		if w.Reports != reports {
			reported = time.Now()
			// A turn that a key has stopped goes idle with no work reported since that key.
			if w.TurnEnded || w.Await && w.State == screen.Idle {
				r.terminal.AwaitReportedScreen(ctx)
				w.Progress = r.terminal.Progress()
			}
		}
		w.sinceReport = time.Since(reported)
		if w.State == screen.Working && r.Watch == nil {
			continue
		}

		start := time.Now()
		r.view.read(ctx, r.terminal)
		r.readRecords()
		if end := w.ending(); end != notYet {
			return end, nil
		}
		if w.offerMayHideQuestion() {
			if err := r.declineOffer(ctx); err != nil {
				return notYet, err
			}
		}
		if r.Watch != nil {
			styled := w.State == screen.Working && r.view.styled()
			if err := r.Watch(Glimpse{Shown: r.view.followed, Styled: styled, Turn: r.records.only()}); err != nil {
				return notYet, err
			}
		}
		// On a long screen, reading it must leave Claude Code the time to draw it.
		pause(ctx, max(parseEvery, time.Since(start)))
	}
}

// interruption returns why there can be no more waiting, or nil.
func (r *run) interruption(ctx context.Context) error {
	return cmp.Or(context.Cause(ctx), r.terminal.Failure())
}

// pause reports whether it has lasted its time.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (w watch) ending() ending {
	switch {
	case w.State == screen.Working:
		return notYet
	case w.Prompt == "" && !w.Await:
		return w.onceOpen()
	case w.IsCommand && w.recordsCommandOutput():
		return commandRan
	case w.IsCommand && w.showsCommandOutput() && w.resumed && !w.view.isAsking():
		return w.after(maxUnplaced, commandRan) // it may be an earlier command's, until this one has run
	case w.IsCommand && w.showsCommandOutput():
		return w.after(panelSettles, commandRan)
	case w.IsCommand && w.TurnEnded && w.State == screen.Idle:
		return w.after(exact.MaxLag, turnEnded) // its output may be on its way
	case w.TurnEnded && w.State == screen.Blocked && w.Kind == "":
		return w.behindDialog()
	case w.TurnEnded:
		return turnEnded
	case w.Await && w.State == screen.Blocked && w.sinceReport < closedSettles:
		return notYet // the dialog has had a key, and may be closing
	}
	return w.withoutStatus()
}

func (w watch) after(still time.Duration, end ending) ending {
	if w.view.still() < still {
		return notYet
	}
	return end
}

func (w watch) onceOpen() ending {
	if w.view.text == "" || !w.terminal.Listening() {
		return notYet
	}
	return w.after(panelSettles, opened)
}

func (w watch) showsCommandOutput() bool {
	_, shown := w.view.conversation.CommandOutput()
	turn := w.records.only()
	reachedClaude := turn != nil && turn.Answer().AllText != ""
	return shown && !reachedClaude && w.view.last.State != claude.Error
}

func (r *run) recordsCommandOutput() bool {
	turn := r.records.only()
	if turn == nil {
		return false
	}
	_, _, ok := turn.CommandOutput()
	return ok
}

// offerMayHideQuestion reports whether a sub-agent may be waiting for a permission that
// cannot be asked for, because Claude Code shows one dialog at a time.
func (w watch) offerMayHideQuestion() bool {
	turn := w.records.only()
	return w.showsOffer() && w.Tasks > 0 && w.sinceReport >= maxUnplaced && turn != nil && turn.Answer().Agents > 0
}

// behindDialog is for a dialog that is not Claude's own question, such as the
// offer of auto mode. It may come after the answer, or while a background task
// runs that will wake Claude again.
func (w watch) behindDialog() ending {
	turn := w.records.only()
	switch {
	case w.Tasks > 0 && (turn == nil || turn.Answer().Spoke):
		return notYet
	case turn != nil && turn.Answer().Final():
		return turnEnded
	case w.sinceReport < exact.MaxLag:
		return notYet
	}
	return turnEnded
}

// withoutStatus is for a release that reports none, and for the time before the turn has begun.
func (w watch) withoutStatus() ending {
	state := w.view.last.State
	turn := w.records.only()
	switch {
	case state == claude.Permission || state == claude.Dialog && !w.IsCommand:
		return turnEnded
	case state == claude.Dialog: // or a panel that is still being drawn
		return w.after(panelSettles, turnEnded)
	case turn != nil && turn.Answer().Final() && w.view.still() >= closedSettles:
		return turnEnded
	case w.view.over && w.resumed && !w.Await && !w.recorded(): // it may be the history, as that is drawn again
		return w.onceSure()
	case w.view.over:
		return w.onceRecorded()
	case state == claude.Complete && w.recorded(): // the turn was too quick for the screen to be seen at work
		return w.onceRecorded()
	case state == claude.Working || w.view.text == "" || !w.terminal.Listening():
		return notYet
	case state == claude.Unknown || w.IsCommand:
		return w.after(maxUnplaced, stalled)
	}
	return w.after(maxUnsent, stalled)
}

func (r *run) recorded() bool {
	turn, _ := r.records.ended(r.view.last)
	return turn != nil
}

// onceSure is for an end on the screen of a resumed conversation that the transcript does not bear out.
func (w watch) onceSure() ending {
	if !exact.ShowsPrompt(w.view.lastPrompt(), w.Prompt) && w.view.last.State != claude.Error {
		return w.after(maxUnsent, turnEnded)
	}
	return w.after(w.lagPatience(), turnEnded)
}

// lagPatience returns how long to wait for the transcript. One that has the prompt is being written.
func (r *run) lagPatience() time.Duration {
	if len(r.records.turns) > 0 {
		return maxBehind
	}
	return exact.MaxLag
}

// onceRecorded waits for the transcript to catch up with a screen that shows an
// end. Only the transcript is sure to know of a task that is about to wake Claude.
func (w watch) onceRecorded() ending {
	turn, err := w.records.ended(w.view.last)
	switch {
	case w.records.finder == nil:
		return turnEnded
	case err != nil:
		return w.after(w.lagPatience(), turnEnded)
	case turn.Answer().Tasks > 0 && !turn.Answer().Failed:
		return w.after(maxUnplaced, turnEnded)
	}
	return turnEnded
}
