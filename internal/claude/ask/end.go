package ask

import (
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/vt/screen"
)

// An ending is why the wait for the answer is over.
type ending uint8

const (
	noEnding   ending = iota
	turnEnded         // with an answer, an error or a dialog
	commandRan        // a built-in command has shown its output
	opened            // the opening screen is drawn, and there is no prompt
	notSent           // a dialog or another turn keeps the prompt from being typed
	stalled           // the screen stands still, and nothing says why
)

// ending decides whether the wait is over. The status comes first, and then the screen and the transcript.
func (o runStatus) ending() ending {
	if o.State == screen.Working {
		return noEnding
	}
	if o.Prompt == "" && !o.Await {
		return o.endingOfOpening()
	}
	if o.IsCommand {
		if end, decided := o.endingOfCommand(); decided {
			return end
		}
	}
	isBlocked := o.State == screen.Blocked
	switch {
	case o.TurnEnded && isBlocked && o.Kind == "":
		return o.endingBehindDialog()
	case o.TurnEnded:
		return turnEnded
	case o.Await && isBlocked && o.sinceReport < dialogCloses:
		return noEnding
	}
	return o.endingWithoutStatus()
}

// onceStill returns end if the screen has stood still for d, and else noEnding.
func (o runStatus) onceStill(d time.Duration, end ending) ending {
	if o.view.stillFor() < d {
		return noEnding
	}
	return end
}

// endingOfOpening is for a run that wants only the opening screen.
func (o runStatus) endingOfOpening() ending {
	if !o.hasStarted() {
		return noEnding
	}
	return o.onceStill(openingSettles, opened)
}

// endingOfCommand is for a built-in command, which has output in place of an answer:
//
//	❯ /model sonnet
//	  ⎿  Set model to Sonnet 5.6 and saved as your default for new sessions
//
// It decides nothing for a command that goes to Claude, such as a skill.
func (o runStatus) endingOfCommand() (end ending, decided bool) {
	mayBeHistory := o.resumed && !o.view.isAsking() // an open panel never is
	switch {
	case o.recordsCommandOutput():
		return commandRan, true
	case o.showsCommandOutput() && mayBeHistory:
		return o.onceStill(oldOutputSettles, commandRan), true
	case o.showsCommandOutput():
		return o.onceStill(panelSettles, commandRan), true
	case o.TurnEnded && o.State == screen.Idle: // its output may be on its way
		return o.onceStill(exact.MaxLag, turnEnded), true
	}
	return noEnding, false
}

// showsCommandOutput reports whether the screen ends with the output of a built-in command.
func (r *run) showsCommandOutput() bool {
	_, shown := r.view.conversation.CommandOutput()
	turn := r.candidates.only()
	reachedClaude := turn != nil && turn.Answer().AllText != ""
	return shown && !reachedClaude && r.view.last.State != claude.Error
}

// recordsCommandOutput reports whether the transcript has the output of a built-in command.
func (r *run) recordsCommandOutput() bool {
	turn := r.candidates.only()
	if turn == nil {
		return false
	}
	_, _, ok := turn.CommandOutput()
	return ok
}

// endingBehindDialog is for a dialog that is not Claude's own question. It may come
// after the answer, or while a background task runs that will wake Claude again:
//
//	● Soon.
//	✻ Waiting for 1 background agent to finish
//	────────
//	  Make auto mode your default permission mode?
func (o runStatus) endingBehindDialog() ending {
	turn := o.candidates.only()
	mayHaveReplied := turn == nil || turn.Answer().Spoke
	switch {
	case o.Tasks > 0 && mayHaveReplied:
		return noEnding
	case o.recordsEnd():
		return turnEnded
	case o.sinceReport < exact.MaxLag:
		return noEnding
	}
	return turnEnded
}

// endingWithoutStatus is for a release that reports no status, and for the time before the turn has begun.
func (o runStatus) endingWithoutStatus() ending {
	state := o.view.last.State
	mayBeHistory := o.resumed && !o.Await
	switch {
	case state == claude.Dialog && o.IsCommand: // it may be a panel that is still being drawn
		return o.onceStill(panelSettles, turnEnded)
	case o.view.isAsking():
		return turnEnded
	case o.recordsEnd() && o.view.stillFor() >= finalSettles:
		return turnEnded
	case o.view.over && mayBeHistory && !o.isRecorded():
		return o.endingThatMayBeHistory()
	case o.view.over:
		return o.endingOnceRecorded()
	case state == claude.Complete && o.isRecorded(): // the turn was too quick for the screen to be seen at work
		return o.endingOnceRecorded()
	case state == claude.Working || !o.hasStarted():
		return noEnding
	case state == claude.Unknown || o.IsCommand:
		return o.onceStill(maxUnknownScreen, stalled)
	}
	return o.onceStill(maxBeforePrompt, stalled)
}

// endingThatMayBeHistory is for an end on the screen of a resumed conversation that the transcript
// does not bear out. The earlier turns are drawn again at the start, and look like new ones:
//
//	❯ Before?         this run's prompt is "Where?"
//	● Yes.
//	✻ Baked for 1s
func (o runStatus) endingThatMayBeHistory() ending {
	if o.view.showsPrompt(o.Prompt) || o.view.last.State == claude.Error {
		return o.onceStill(o.maxLag(), turnEnded)
	}
	return o.onceStill(maxBeforePrompt, turnEnded)
}

// endingOnceRecorded waits for the transcript to catch up with a screen that shows an end.
// Only the transcript is sure to know of a task that is about to wake Claude:
//
//	{"type":"user","toolUseResult":{"backgroundTaskId":"t1"},…}
//	{"type":"assistant","message":{"content":"Started."}}
func (o runStatus) endingOnceRecorded() ending {
	if !o.usesTranscript() {
		return turnEnded
	}
	turn, err := o.candidates.ended(o.view.last)
	if err != nil {
		return o.onceStill(o.maxLag(), turnEnded)
	}
	if answer := turn.Answer(); answer.Tasks > 0 && !answer.Failed {
		return o.onceStill(wakeUpSettles, turnEnded)
	}
	return turnEnded
}

// recordsEnd reports whether the transcript by itself shows that the run's turn is over.
func (r *run) recordsEnd() bool {
	turn := r.candidates.only()
	return turn != nil && turn.Answer().Final()
}

// isRecorded reports whether the transcript has all of the turn that the screen shows.
func (r *run) isRecorded() bool {
	turn, _ := r.candidates.ended(r.view.last)
	return turn != nil
}

// maxLag returns how long to wait for the transcript. One that has the prompt is being written.
func (r *run) maxLag() time.Duration {
	if len(r.candidates.turns) > 0 {
		return maxTranscriptLag
	}
	return exact.MaxLag
}
