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
	notSent             // a dialog or another turn prevents sending the prompt or the reply
	enterIgnored        // Enter has not sent the prompt that is in the input box
	stalled             // the screen has stopped changing, for no known reason
)

// decide returns whether the wait is over, with the reason. The status takes priority over the screen and the transcript.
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
		return f.onceStable(openingSettles, opened, "the opening screen is drawn")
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
	case f.boxHasPrompt:
		return f.onceStable(maxHookDelay, enterIgnored, "the prompt is still in the input box")
	}
	return decideWithoutStatus(f)
}

// onceStable returns end if the screen has been unchanged for d, and otherwise noEnding.
func (f facts) onceStable(d time.Duration, end ending, reason string) (ending, string) {
	if f.stableFor < d {
		return noEnding, reason + ", but the screen has only just changed"
	}
	return end, reason
}

// hasAnsweredAboveCommands reports whether only background commands remain of the turn:
//
//	● It is up.
//	✻ Cooked for 1s · 1 shell still running
func (f facts) hasAnsweredAboveCommands() bool {
	hasStopped := f.answer.Spoke || f.answer.Interrupted
	isOver := f.answer.Closed || f.onlyAwaitsTasks || f.processIsIdle
	isBlocked := isAsking(f.shown) || f.status.Kind != ""
	return hasStopped && isOver && f.answer.Agents == 0 && !isBlocked
}

// decideAboveCommands ignores the status, which stays "working" while a background command runs.
func decideAboveCommands(f facts) (ending, string) {
	const reason = "Claude has answered, and only commands in the background go on"
	switch {
	case f.processIsBusy:
		return noEnding, "Claude Code says that the turn goes on"
	case f.processIsIdle && (f.answer.Closed || f.answer.Interrupted):
		return turnEnded, reason
	}
	return f.onceStable(finalSettles, turnEnded, reason)
}

// decideCommand is for a built-in command, which has output in place of an answer:
//
//	❯ /model sonnet
//	  ⎿  Set model to Sonnet 5.6 and saved as your default for new sessions
//
// The reason is "" for a command that is sent to Claude, such as a skill.
func decideCommand(f facts) (ending, string) {
	mayBeHistory := f.resumed && !isAsking(f.shown) // an open panel cannot be from an earlier turn
	switch {
	case f.recordsCommandOutput:
		return commandRan, "the transcript has the command's output"
	case f.showsCommandOutput && mayBeHistory:
		return f.onceStable(oldOutputSettles, commandRan, "the screen has a command's output, which may be old")
	case f.showsCommandOutput:
		return f.onceStable(panelSettles, commandRan, "the screen has the command's output")
	case f.status.TurnEnded && f.status.State == screen.Idle: // the output may not be drawn yet
		return f.onceStable(exact.MaxLag, turnEnded, "the command has ended without output")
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
	case mayBeAboutCall: // the wording is unknown, so this may be a notice for which no hook runs
		return exact.MaxLag
	}
	return 0
}

// dialogMayClose reports whether a key sent by ptyctl may have answered the dialog that the status still reports.
func (f facts) dialogMayClose() bool {
	return f.awaits && f.status.State == screen.Blocked && !f.status.TurnEnded && f.sinceReport < dialogCloses
}

// reportsCall reports whether the status is for a dialog that a call has opened.
func reportsCall(status state.Report) bool {
	return status.State == screen.Blocked && (status.Kind == "permission" || status.Kind == "question")
}

// decideBehindDialog handles a dialog that is not a question from Claude. Such a dialog may open after the
// answer, or while a background task that will wake Claude is running:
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
		return f.onceStable(panelSettles, turnEnded, "the command has opened a dialog")
	case isAsking(f.shown):
		return turnEnded, "the screen has a dialog"
	case f.answer.Interrupted && f.processIsIdle && f.answer.Tasks == 0: // refusing a plan draws no interruption notice
		return turnEnded, "the transcript has an interruption"
	case f.awaits && f.shown == claude.Ready:
		return f.onceStable(exact.MaxLag, turnEnded, "there is no turn")
	case f.answer.Final() && f.stableFor >= finalSettles:
		return turnEnded, "the transcript has the end of the turn"
	case f.screenOver && mayBeHistory && !f.isRecorded:
		return decideWhatMayBeHistory(f)
	case f.screenOver:
		return decideOnceRecorded(f)
	case f.shown == claude.Complete && f.isRecorded: // the turn ended before any poll saw a busy screen
		return decideOnceRecorded(f)
	case f.shown == claude.Working:
		return noEnding, "the screen shows work"
	case !f.hasStarted:
		return noEnding, "Claude Code has yet to start"
	case f.shown == claude.Unknown || f.isCommand:
		return f.onceStable(maxUnknownScreen, stalled, "the screen is not known")
	}
	return f.onceStable(maxBeforePrompt, stalled, "the screen does not have the prompt")
}

// decideWhatMayBeHistory handles a resumed conversation whose screen shows the end of a turn that the transcript
// does not confirm. Claude Code redraws the earlier turns at start-up, and they look like new turns:
//
//	❯ Before?         this run's prompt is "Where?"
//	● Yes.
//	✻ Baked for 1s
func decideWhatMayBeHistory(f facts) (ending, string) {
	if f.showsPrompt || f.shown == claude.Error {
		return f.onceStable(f.maxLag(), turnEnded, "the screen has an end that the transcript lacks")
	}
	return f.onceStable(maxBeforePrompt, turnEnded, "the screen has only the end of an earlier turn")
}

// decideOnceRecorded waits for the transcript to catch up with a screen that shows the end of the turn. Only the
// transcript reliably shows a task that is about to wake Claude:
//
//	{"type":"user","toolUseResult":{"backgroundTaskId":"t1"},…}
//	{"type":"assistant","message":{"content":"Started."}}
func decideOnceRecorded(f facts) (ending, string) {
	switch {
	case !f.usesTranscript:
		return turnEnded, "the screen has the end of the turn"
	case !f.isRecorded:
		return f.onceStable(f.maxLag(), turnEnded, "the screen has an end that the transcript lacks")
	case f.mayWakeUp:
		return f.onceStable(wakeUpSettles, turnEnded, "Claude has answered, and a background task may wake it")
	}
	return turnEnded, "the screen and the transcript have the end of the turn"
}
