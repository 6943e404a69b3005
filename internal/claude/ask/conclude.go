package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/acarl005/stripansi"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// conclude builds the result, once Claude Code has finished writing its transcript. If end is noEnding, cause is why the run stopped.
func (r *run) conclude(end ending, cause error) *Result {
	if r.Keep == "" || cause != nil { // a kept session's screen may have changed since the turn ended
		r.view.read(context.Background(), r.terminal)
	}
	r.readTranscript()
	progress := r.terminal.Report()
	result := &Result{Report: r.screenReport(progress), Turn: r.candidates.only()}
	if progress.TurnEnded {
		r.applyStatus(&result.Report, progress.Status)
	}
	if result.Turn != nil {
		result.Report = exact.Describe(result.Turn, result.Report)
		r.noticeChangedPrompt(result.Turn)
		if result.Turn.IsMisfiled() {
			r.Notice("there is no session_id, because Claude Code did not save this turn in its session; upgrade Claude Code to continue conversations")
		}
	}
	switch end {
	case commandRan:
		r.useCommandOutput(result)
	case opened:
		result.Succeed("")
	case notSent:
		return r.notSentResult()
	case stalled:
		result.Fail(claude.Unknown, errors.New("no answer: Claude Code is waiting at an unrecognised screen; "+
			"run claude by hand to see what it needs"))
		result.Screen = r.view.lastLines()
	case turnEnded:
		r.useTranscript(result, progress)
		if r.Await && progress.GaveUp && !result.IsError {
			// Claude Code has removed the prompt from the screen, so the visible answer belongs to the previous turn.
			result = &Result{Report: emptyReport(result.Report)}
			result.Fail(claude.Interrupted, errors.New("no answer: Claude Code abandoned the turn, because the turn was interrupted or a hook blocked the prompt"))
		}
		if isAsking(result.State) && r.view.asksAboutCall() {
			r.explainUnreported(result)
		}
	case callPending:
		r.addPending(result)
	case enterIgnored:
		r.refusal = errors.New("nothing was sent: Enter did not submit the prompt, which is still in the input box; " +
			"check that keybindings.json leaves Enter as chat:submit")
		return r.notSentResult()
	case noEnding:
		r.abandon(result, cause)
	}
	if result.Turn != nil {
		r.checkGrants(result)
	}
	if r.policyErr != nil {
		result.Fail(claude.Interrupted, r.policyErr)
		result.Screen = nil
	}
	return result
}

// emptyReport returns a report of the same type and source, with nothing of the conversation.
func emptyReport(like claude.Report) claude.Report {
	return claude.Report{Type: like.Type, Source: like.Source, Turns: []claude.Turn{}}
}

// screenReport returns the screen's report of this run's turn, never of an earlier turn.
func (r *run) screenReport(progress state.Report) claude.Report {
	showsPrompt := r.Await || r.view.showsPrompt(r.Prompt)
	hasEnded := r.view.over || progress.TurnEnded
	showsOurTurn := showsPrompt && hasEnded
	hasNoTurn := r.Await && r.view.last.State == claude.Ready
	if !r.Resumed || showsOurTurn || hasNoTurn || r.view.isAsking() {
		return r.view.last
	}
	report := emptyReport(r.view.last)
	report.Fail(claude.Unknown, errors.New("no answer: the screen does not show this prompt's turn"))
	return report
}

// applyStatus marks the screen's report as failed if the status that ended the turn is not "done". If the screen
// itself shows the dialog or the error, the screen's wording is kept.
func (r *run) applyStatus(report *claude.Report, status screen.Status) {
	isBlocked := status.State == screen.Blocked
	needsLogin := isBlocked && status.Kind == "auth"
	// A dialog without a kind, such as the offer of auto mode, does not invalidate an answer.
	blocksAnswer := isBlocked && (status.Kind != "" || report.IsError)
	switch {
	case report.State == claude.Error:
		// The screen already explains the failure.
	case status.State == screen.Failed || needsLogin:
		report.Result = status.Msg
		report.Text = status.Msg
		report.Fail(claude.Error, fmt.Errorf("no answer: Claude Code reports %q", status.Msg))
	case r.view.isAsking():
		// The screen already explains the failure.
	case isBlocked && status.Kind == "permission":
		report.Question = status.Msg
		report.Fail(claude.Permission, fmt.Errorf("no answer: Claude Code is asking for permission: %q; "+
			"allow the action in Claude Code's settings, or allow the tool with --allowedTools", status.Msg))
	case blocksAnswer:
		report.Question = status.Msg
		report.Fail(claude.Dialog, fmt.Errorf("no answer: Claude Code is asking something (%q); "+
			"run claude once by hand, and answer the question", status.Msg))
	case status.State == screen.Idle && r.IsCommand:
		report.Fail(claude.Unknown, errors.New("no answer: the command has ended, "+
			"but the screen shows no output from it"))
	case status.State == screen.Idle:
		report.Fail(claude.Interrupted, errors.New("no answer: Claude Code abandoned the turn; a hook may have blocked the prompt"))
	}
}

// notSentResult explains why the prompt or the reply was not sent. The result includes nothing from the previous turn.
func (r *run) notSentResult() *Result {
	last := r.view.last
	result := &Result{Report: emptyReport(last)}
	result.Question = last.Question
	result.Options = last.Options
	result.Details = last.Details
	switch {
	case r.refusal != nil:
		result.Fail(last.State, r.refusal)
	case r.pending != nil:
		result.Fail(claude.Permission, fmt.Errorf("nothing was sent: Claude is waiting for a reply to its call of %s; "+
			"use --await to see that call, or --interrupt to stop the turn", r.pending.Tool))
	case r.asksTrust():
		result.Fail(claude.Dialog, errors.New("nothing was sent: Claude Code is asking whether to trust this folder; accept that with --trust"))
	case r.view.showsDialog():
		result.Fail(claude.Dialog, fmt.Errorf("nothing was sent: a dialog is open (%q); "+
			"use --await to see its question, or --interrupt to close it", last.Question))
	case r.onlyCommandsRun():
		result.Fail(claude.Working, errors.New("nothing was sent: commands are still running in the background; "+
			"add --leave-background, or wait for them with --await"))
	default:
		result.Fail(claude.Working, errors.New("nothing was sent: a turn is still in progress; "+
			"wait for it with --await, or stop it with --interrupt"))
	}
	// A refused prompt does not report the pending call: a script that replied would get the answer to the previous prompt.
	if r.pending != nil && r.Reply.IsGiven() {
		result.Pending = r.reportPending()
	}
	return result
}

// useCommandOutput makes a built-in command's output the answer, from the transcript if it is recorded, or else from the screen.
func (r *run) useCommandOutput(result *Result) {
	var text string
	var failed, isCut bool
	if r.recordsCommandOutput() {
		text, failed, _ = result.Turn.CommandOutput()
		text = strings.TrimSpace(stripansi.Strip(text))
		result.Source = claude.FromTranscript
	} else {
		text, _ = r.view.conversation.CommandOutput()
		isCut = hidesRows(text)
	}
	result.Succeed(text)
	exact.ClearDialog(&result.Report)
	switch {
	case failed || strings.HasPrefix(text, "Error"):
		result.Fail(claude.Error, fmt.Errorf("no answer: Claude Code reports %q", text))
	case isCut:
		result.Truncated = true
		result.Fail(claude.Complete, errors.New("the panel is truncated: it has more rows than fit on the screen; "+
			"use ptyctl to scroll through the panel"))
	case r.Source == claude.FromTranscript && result.Source != claude.FromTranscript:
		result.Fail(claude.Complete, errors.New("no answer: this command's output is only on the screen; drop --source transcript"))
	}
}

// hidesRows reports whether a panel has more rows than it shows, as the /config panel may:
//
//	Output style    default ›
//	↓ 12 more
func hidesRows(panel string) bool {
	return regexp.MustCompile(`(?m)^ *↓ \d+ more`).MatchString(panel)
}

// useTranscript replaces the screen's answer with the transcript's, or records why the transcript cannot be used.
func (r *run) useTranscript(result *Result, progress state.Report) {
	if r.Source == claude.FromScreen {
		r.attachUnclearScreen(result)
		return
	}
	turn, err := r.candidates.ended(r.view.last)
	switch {
	case errors.Is(err, exact.ErrLags) && r.candidates.wasWoken() && !result.IsError:
		result.Fail(claude.Working, errors.New("no answer: a hook or a background task woke Claude again, and the transcript lacks its reply"))
	case err != nil:
		r.explainInexact(result, err)
		r.attachUnclearScreen(result)
	case keepsFailure(result.Report, progress, turn.Answer()):
		r.attachUnclearScreen(result)
	default:
		r.useTurn(result, turn, progress)
	}
}

// useTurn makes a turn of the transcript the answer.
func (r *run) useTurn(result *Result, turn *transcript.Turn, progress state.Report) {
	result.Turn = turn
	result.Report = exact.Report(turn, result.Report, r.view.follower.Options)
	if result.IsError {
		return
	}
	answer := turn.Answer()
	if r.Printed && !r.Interim {
		result.Text = answer.Printed()
	}
	// The status, if the release reports one, stays "working" until every background task has ended.
	if !progress.TurnEnded && answer.Tasks > 0 {
		result.Fail(claude.Working, exact.ErrOpenTask)
	}
}

// explainInexact says why the transcript is not used, unless the screen shows a failure that matters more.
func (r *run) explainInexact(result *Result, reason error) {
	switch {
	case result.State == claude.Unknown:
		result.Problem = fmt.Errorf("no answer: the screen is not in a known layout, and %w", reason)
	case result.IsError:
		// The existing error is kept.
	case r.Source == claude.FromTranscript:
		result.Result = ""
		result.Text = ""
		result.Fail(claude.Complete, fmt.Errorf("no exact answer: %w", reason))
	default:
		result.Notice = exact.Notice(reason)
	}
}

// keepsFailure reports whether a failure from the screen or the status still applies, although the transcript
// ends with a message from Claude. The question or the failure may come from a background task:
//
//	transcript  {"type":"assistant","message":{"content":"Started."}}
//	status      blocked, for a permission that the sub-agent needs
func keepsFailure(shown claude.Report, progress state.Report, answer transcript.Answer) bool {
	switch {
	case answer.Failed: // the transcript has the error in its exact words
		return false
	case progress.State == screen.Failed:
		return true
	case progress.State == screen.Blocked:
		mayBeUnanswered := shown.IsError && !answer.Final()
		return progress.Kind != "" || progress.Tasks > 0 || mayBeUnanswered
	}
	return isAsking(shown.State) && !progress.TurnEnded && !answer.Final()
}

// attachUnclearScreen adds the screen's last lines to a failure whose message cannot say what happened.
func (r *run) attachUnclearScreen(result *Result) {
	isUnknown := result.State == claude.Unknown || r.view.last.State == claude.Unknown
	isUnclear := isUnknown || result.State == claude.Interrupted
	if result.IsError && isUnclear {
		result.Screen = r.view.lastLines()
	}
}

// abandon marks the result of a run that was cut short as failed, whatever the screen shows.
func (r *run) abandon(result *Result, cause error) {
	state := cmp.Or(result.State, claude.Unknown)
	if state == claude.Complete {
		state = claude.Working
	}
	result.Fail(state, cause)
	result.Screen = r.view.lastLines()
}
