package ask

import (
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/state"
)

// facts is a snapshot of everything that decide uses.
type facts struct {
	// What the run is for.
	wantsOpening   bool // the run has no prompt, and awaits no turn
	isCommand      bool
	awaits         bool // the run sent no prompt, and follows the turn that was in progress
	resumed        bool // the conversation has earlier turns
	usesTranscript bool
	leavesCommands bool // the run does not wait for background commands

	// What Claude Code reports, to its terminal and in its process file.
	status        state.Report
	sinceReport   time.Duration
	processIsIdle bool
	processIsBusy bool

	// What the screen shows.
	hasStarted         bool
	shown              claude.State // the state of the last exchange
	screenOver         bool         // this run's exchange has ended
	onlyAwaitsTasks    bool
	showsPrompt        bool
	showsCommandOutput bool
	boxHasPrompt       bool // the input box still has the prompt that this run submitted
	stableFor          time.Duration

	// What is known of the calls that need permission.
	asksAboutCall bool          // the screen has such a dialog
	askedFor      time.Duration // time since the latest of: a change of dialog, a status report, this run's last decision
	asksTrust     bool
	hasHook       bool
	hasDecided    bool
	hasRequests   bool // Claude Code is waiting for the hook
	hasPending    bool // one of those requests is ready to be returned to the caller

	// What the transcript has.
	hasPrompt            bool              // at least one turn has this run's prompt
	hasTurn              bool              // exactly one turn has the prompt
	answer               transcript.Answer // of that turn
	recordsCommandOutput bool
	isRecorded           bool // the transcript has the whole turn that the screen shows
	mayWakeUp            bool // that turn has an unfinished background task
}

// gather returns the facts, from the last reading of the screen and the transcript.
func (r *run) gather(status state.Report, sinceReport time.Duration) facts {
	f := facts{
		wantsOpening:   r.Prompt == "" && !r.Await,
		isCommand:      r.IsCommand,
		awaits:         r.Await,
		resumed:        r.Resumed,
		usesTranscript: r.usesTranscript(),
		leavesCommands: r.LeaveBackground,

		status:        status,
		sinceReport:   sinceReport,
		processIsIdle: r.process.IsAtRest(),
		processIsBusy: r.process.IsBusy(),

		hasStarted:         r.hasStarted(),
		shown:              r.view.last.State,
		screenOver:         r.view.over,
		onlyAwaitsTasks:    r.view.conversation.OnlyAwaitsTasks(),
		showsPrompt:        r.view.showsPrompt(r.Prompt),
		showsCommandOutput: r.IsCommand && r.showsCommandOutput(),
		boxHasPrompt:       r.mustSubmit && len(r.candidates.turns) == 0 && r.view.hasDraft,
		stableFor:          r.view.stableFor(),

		asksAboutCall: r.view.asksAboutCall(),
		askedFor:      min(sinceReport, time.Since(r.view.dialogChangedAt), time.Since(r.decidedAt)),
		asksTrust:     r.asksTrust(),
		hasDecided:    time.Since(r.decidedAt) < maxHookDelay,
		hasHook:       r.plugin.IsInstalled(),
		hasRequests:   len(r.openRequests()) > 0,
		hasPending:    r.pending != nil,

		hasPrompt:            len(r.candidates.turns) > 0,
		recordsCommandOutput: r.recordsCommandOutput(),
	}
	if turn := r.candidates.only(); turn != nil {
		f.hasTurn = true
		f.answer = turn.Answer()
	}
	if turn, _ := r.candidates.ended(r.view.last); turn != nil {
		answer := turn.Answer()
		f.isRecorded = true
		f.mayWakeUp = answer.Tasks > 0 && !answer.Failed
	}
	return f
}

// maxLag returns how long to wait for the transcript: longer if it has the prompt, which shows that it is being written.
func (f facts) maxLag() time.Duration {
	if f.hasPrompt {
		return maxTranscriptLag
	}
	return exact.MaxLag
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
