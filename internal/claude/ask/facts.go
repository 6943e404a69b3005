package ask

import (
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/session"
)

// facts are all that decide goes by, at one moment.
type facts struct {
	// What the run is for.
	wantsOpening   bool // it has no prompt, and awaits no turn
	isCommand      bool
	awaits         bool // it has sent no prompt, and follows the turn that was under way
	resumed        bool // the conversation has earlier turns
	isKept         bool
	usesTranscript bool
	leavesCommands bool // those in the background are not waited for
	hookDenies     bool // a hook will deny whatever a dialog asks for

	// What Claude Code reports, to its terminal and in the file of its process.
	status        session.Progress
	sinceReport   time.Duration
	processRests  bool
	processIsBusy bool

	// What the screen shows.
	hasStarted         bool
	shown              claude.State // of its last exchange
	screenOver         bool         // this run's exchange has ended
	onlyAwaitsTasks    bool
	showsPrompt        bool
	showsCommandOutput bool
	stillFor           time.Duration

	// Of a dialog.
	asksAboutCall  bool
	askedFor       time.Duration // since it was drawn or reported, whichever is later
	knowsCall      bool
	callIsAnswered bool // by this run

	// What the transcript has.
	hasPrompt            bool              // one turn or several have this run's prompt
	hasTurn              bool              // just one has
	answer               transcript.Answer // of that turn
	recordsCommandOutput bool
	isRecorded           bool // it has all of the turn that the screen shows
	mayWakeUp            bool // in that turn, a background task is open
}

// gather returns the facts, from the last reading of the screen and the transcript.
func (r *run) gather(status session.Progress, sinceReport time.Duration) facts {
	f := facts{
		wantsOpening:   r.Prompt == "" && !r.Await,
		isCommand:      r.IsCommand,
		awaits:         r.Await,
		resumed:        r.Resumed,
		isKept:         r.Keep != "",
		usesTranscript: r.usesTranscript(),
		leavesCommands: r.LeaveBackground,
		hookDenies:     r.permissions.HookDenies(),

		status:        status,
		sinceReport:   sinceReport,
		processRests:  r.process.IsAtRest(),
		processIsBusy: r.process.IsBusy(),

		hasStarted:         r.hasStarted(),
		shown:              r.view.last.State,
		screenOver:         r.view.over,
		onlyAwaitsTasks:    r.view.conversation.OnlyAwaitsTasks(),
		showsPrompt:        r.view.showsPrompt(r.Prompt),
		showsCommandOutput: r.IsCommand && r.showsCommandOutput(),
		stillFor:           r.view.stillFor(),

		asksAboutCall:  r.view.asksAboutCall(),
		askedFor:       min(sinceReport, time.Since(r.view.dialogChangedAt)),
		knowsCall:      r.pending != nil,
		callIsAnswered: r.pending != nil && r.pending.ID == r.replied.callID,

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

// maxLag returns how long to wait for the transcript. One that has the prompt is being written.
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
