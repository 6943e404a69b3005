package ask

import (
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// An ending is why the wait for the answer is over.
type ending uint8

const (
	noEnding     ending = iota
	turnEnded           // with an answer, an error or a dialog
	callPending         // a call needs the caller's decision
	commandRan          // a built-in command has shown its output
	opened              // the opening screen is drawn, and there is no prompt
	notSent             // a dialog or another turn keeps the prompt or the reply from being sent
	enterIgnored        // Enter has not sent the prompt that is in the input box
	stalled             // the screen stands still, and nothing says why
)

// decide says whether the wait is over, and why or why not. The status comes first, and then the screen and the transcript.
func decide(f facts) (end ending, reason string) {
	switch {
	case f.hasPending && !f.dialogMayClose():
		return callPending, "the hook has reported a call"
	case f.leavesCommands && !f.hasRequests && f.hasAnsweredAboveCommands():
		return decideAboveCommands(f)
	case f.status.State == screen.Working:
		return noEnding, "Claude Code reports that it is at work"
	case f.wantsOpening && !f.hasStarted:
		return noEnding, "Claude Code has yet to start"
	case f.wantsOpening:
		return f.onceStill(openingSettles, opened, "the opening screen is drawn")
	}
	if f.isCommand {
		if end, reason := decideCommand(f); reason != "" {
			return end, reason
		}
	}
	switch {
	case f.hasHook && f.askedFor < f.hookDelay():
		return noEnding, "the hook has yet to report the dialog's call, or the dialog has yet to close"
	case f.hasRequests:
		return noEnding, "a call waits for a decision"
	case f.status.TurnEnded && f.status.State == screen.Blocked && f.status.Kind == "":
		return decideBehindDialog(f)
	case f.status.TurnEnded:
		return turnEnded, "Claude Code reports that it has stopped"
	case f.dialogMayClose():
		return noEnding, "the dialog may have been answered"
	case f.holdsPrompt:
		return f.onceStill(maxHookDelay, enterIgnored, "the prompt is still in the input box")
	}
	return decideWithoutStatus(f)
}

// onceStill returns end if the screen has stood still for d, and else noEnding.
func (f facts) onceStill(d time.Duration, end ending, reason string) (ending, string) {
	if f.stillFor < d {
		return noEnding, reason + ", but the screen has only just changed"
	}
	return end, reason
}

// hasAnsweredAboveCommands reports whether all that is left of the turn is commands in the background:
//
//	● It is up.
//	✻ Cooked for 1s · 1 shell still running
func (f facts) hasAnsweredAboveCommands() bool {
	hasStopped := f.answer.Spoke || f.answer.Interrupted
	isOver := f.answer.Closed || f.onlyAwaitsTasks || f.processRests
	isHeldUp := isAsking(f.shown) || f.status.Kind != ""
	return hasStopped && isOver && f.answer.Agents == 0 && !isHeldUp
}

// decideAboveCommands cannot go by the status, which stays at working for as long as a command runs.
func decideAboveCommands(f facts) (ending, string) {
	const reason = "Claude has answered, and only commands in the background go on"
	switch {
	case f.processIsBusy:
		return noEnding, "Claude Code says that the turn goes on"
	case f.processRests && (f.answer.Closed || f.answer.Interrupted):
		return turnEnded, reason
	}
	return f.onceStill(finalSettles, turnEnded, reason)
}

// decideCommand is for a built-in command, which has output in place of an answer:
//
//	❯ /model sonnet
//	  ⎿  Set model to Sonnet 5.6 and saved as your default for new sessions
//
// It gives no reason for a command that goes to Claude, such as a skill.
func decideCommand(f facts) (ending, string) {
	mayBeHistory := f.resumed && !isAsking(f.shown) // an open panel never is
	switch {
	case f.recordsCommandOutput:
		return commandRan, "the transcript has the command's output"
	case f.showsCommandOutput && mayBeHistory:
		return f.onceStill(oldOutputSettles, commandRan, "the screen has a command's output, which may be old")
	case f.showsCommandOutput:
		return f.onceStill(panelSettles, commandRan, "the screen has the command's output")
	case f.status.TurnEnded && f.status.State == screen.Idle: // its output may be on its way
		return f.onceStill(exact.MaxLag, turnEnded, "the command has ended without output")
	}
	return noEnding, ""
}

// hookDelay returns how long a dialog may be open before the hook reports its call, or after the hook has decided.
func (f facts) hookDelay() time.Duration {
	mayBeAboutCall := reportsCall(f.status) || f.shown == claude.Permission
	switch {
	case f.asksTrust:
		return 0
	case f.asksAboutCall, mayBeAboutCall && (f.hasDecided || !isAsking(f.shown)):
		return maxHookDelay
	case mayBeAboutCall: // its words are not known, and it may be a notice for which no hook runs
		return exact.MaxLag
	}
	return 0
}

// dialogMayClose reports whether a key from ptyctl may have answered the dialog that is still reported.
func (f facts) dialogMayClose() bool {
	return f.awaits && f.status.State == screen.Blocked && !f.status.TurnEnded && f.sinceReport < dialogCloses
}

// reportsCall reports whether the status is for a dialog that a call has opened.
func reportsCall(status state.Report) bool {
	return status.State == screen.Blocked && (status.Kind == "permission" || status.Kind == "question")
}

// decideBehindDialog is for a dialog that is not Claude's own question. It may come
// after the answer, or while a background task runs that will wake Claude again:
//
//	● Soon.
//	✻ Waiting for 1 background agent to finish
//	────────
//	  Make auto mode your default permission mode?
func decideBehindDialog(f facts) (ending, string) {
	mayHaveReplied := !f.hasTurn || f.answer.Spoke
	switch {
	case f.status.Tasks > 0 && mayHaveReplied:
		return noEnding, "a background task goes on behind a dialog"
	case f.answer.Final():
		return turnEnded, "the transcript has the end of the turn, and a dialog has followed it"
	case f.sinceReport < exact.MaxLag:
		return noEnding, "the turn may have ended behind a dialog"
	}
	return turnEnded, "a dialog holds the turn up"
}

// decideWithoutStatus is for a release that reports no status, and for the time before the turn has begun.
func decideWithoutStatus(f facts) (ending, string) {
	mayBeHistory := f.resumed && !f.awaits
	switch {
	case f.shown == claude.Dialog && f.isCommand: // it may be a panel that is still being drawn
		return f.onceStill(panelSettles, turnEnded, "the command has opened a dialog")
	case isAsking(f.shown):
		return turnEnded, "the screen has a dialog"
	case f.answer.Interrupted && f.processRests && f.answer.Tasks == 0: // a plan that is refused draws no notice of that
		return turnEnded, "the transcript has an interruption"
	case f.awaits && f.shown == claude.Ready:
		return f.onceStill(exact.MaxLag, turnEnded, "there is no turn")
	case f.answer.Final() && f.stillFor >= finalSettles:
		return turnEnded, "the transcript has the end of the turn"
	case f.screenOver && mayBeHistory && !f.isRecorded:
		return decideWhatMayBeHistory(f)
	case f.screenOver:
		return decideOnceRecorded(f)
	case f.shown == claude.Complete && f.isRecorded: // the turn was too quick for the screen to be seen at work
		return decideOnceRecorded(f)
	case f.shown == claude.Working:
		return noEnding, "the screen shows work"
	case !f.hasStarted:
		return noEnding, "Claude Code has yet to start"
	case f.shown == claude.Unknown || f.isCommand:
		return f.onceStill(maxUnknownScreen, stalled, "the screen is not known")
	}
	return f.onceStill(maxBeforePrompt, stalled, "the screen does not have the prompt")
}

// decideWhatMayBeHistory is for an end on the screen of a resumed conversation that the transcript
// does not bear out. The earlier turns are drawn again at the start, and look like new ones:
//
//	❯ Before?         this run's prompt is "Where?"
//	● Yes.
//	✻ Baked for 1s
func decideWhatMayBeHistory(f facts) (ending, string) {
	if f.showsPrompt || f.shown == claude.Error {
		return f.onceStill(f.maxLag(), turnEnded, "the screen has an end that the transcript lacks")
	}
	return f.onceStill(maxBeforePrompt, turnEnded, "the screen has only the end of an earlier turn")
}

// decideOnceRecorded waits for the transcript to catch up with a screen that shows an end.
// Only the transcript is sure to know of a task that is about to wake Claude:
//
//	{"type":"user","toolUseResult":{"backgroundTaskId":"t1"},…}
//	{"type":"assistant","message":{"content":"Started."}}
func decideOnceRecorded(f facts) (ending, string) {
	switch {
	case !f.usesTranscript:
		return turnEnded, "the screen has the end of the turn"
	case !f.isRecorded:
		return f.onceStill(f.maxLag(), turnEnded, "the screen has an end that the transcript lacks")
	case f.mayWakeUp:
		return f.onceStill(wakeUpSettles, turnEnded, "Claude has answered, and a background task may wake it")
	}
	return turnEnded, "the screen and the transcript have the end of the turn"
}
