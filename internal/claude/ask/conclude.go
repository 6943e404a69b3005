package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/acarl005/stripansi"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// conclude makes the result, once Claude Code has written all of its transcript that it is going to.
func (r *run) conclude(end ending, cause error) *Result {
	if r.Keep == "" || cause != nil { // a kept session may have moved on
		r.view.read(context.Background(), r.terminal)
	}
	r.readRecords()
	progress := r.terminal.Progress()
	result := &Result{Report: r.shown(progress), Turn: r.records.only()}
	if result.Turn != nil {
		result.Report = exact.Describe(result.Turn, result.Report)
		if !r.Await && !r.IsCommand && strings.TrimSpace(result.Turn.Prompt) != strings.TrimSpace(r.Prompt) {
			r.Notice("Claude Code has changed white space or control characters in the prompt, as it does in what is typed; claude -p does not")
		}
	}
	switch end {
	case commandRan:
		r.useCommandOutput(result)
	case opened:
		result.Succeed("")
	case inTheWay:
		r.explainUnsent(result)
	case stalled:
		result.Fail(claude.Unknown, errors.New("no answer: Claude Code is waiting at a screen that is not known; run it by hand to see what it wants"))
		result.Screen = capture.LastLines(r.view.text)
	case turnEnded:
		r.useTranscript(result, progress)
		if r.Await && progress.GaveUp && !result.IsError {
			result.explainWithdrawn()
		}
	case notYet:
		result.abandon(cause, r.view)
	}
	return result
}

// shown returns the screen's report of this run's turn, corrected by what Claude Code has reported.
func (r *run) shown(progress session.Progress) claude.Report {
	report := r.view.last
	showsPrompt := r.Await || exact.ShowsPrompt(r.view.lastPrompt(), r.Prompt)
	isOurs := !r.resumed || showsPrompt && (r.view.over || progress.TurnEnded)
	isAsking := r.view.isAsking()
	if !isOurs && !isAsking {
		report = claude.Report{Type: report.Type, Source: report.Source, Turns: []claude.Turn{}}
		report.Fail(claude.Unknown, errors.New("no answer: the screen does not show this prompt's turn"))
	}
	isExplained := isAsking || report.State == claude.Error
	switch blocked := progress.State == screen.Blocked; {
	case !progress.TurnEnded:
	case progress.State == screen.Failed || blocked && progress.Kind == "auth":
		if report.State != claude.Error {
			report.Result, report.Text = progress.Msg, progress.Msg
			report.Fail(claude.Error, fmt.Errorf("no answer: Claude Code reports %q", progress.Msg))
		}
	case isExplained:
	case blocked && progress.Kind == "permission":
		report.Question = progress.Msg
		report.Fail(claude.Permission, fmt.Errorf("no answer: Claude Code is asking for permission: %q; allow it in its settings, or for a tool with --allowedTools", progress.Msg))
	case blocked && (progress.Kind != "" || report.IsError):
		report.Question = progress.Msg
		report.Fail(claude.Dialog, fmt.Errorf("no answer: Claude Code is asking something (%q); run it once by hand, and answer that", progress.Msg))
	case progress.State == screen.Idle && r.IsCommand:
		report.Fail(claude.Unknown, errors.New("no answer: the command has ended, and has drawn nothing that can be read as its output"))
	case progress.State == screen.Idle:
		report.Fail(claude.Interrupted, errors.New("no answer: Claude Code gave the turn up; a hook may have blocked the prompt"))
	}
	return report
}

// explainUnsent says that the prompt has not been sent, and gives nothing of the turn before it.
func (r *run) explainUnsent(result *Result) {
	last := r.view.last
	*result = Result{Report: claude.Report{Type: last.Type, Source: last.Source, Turns: []claude.Turn{}, Question: last.Question, Options: last.Options, Details: last.Details}}
	switch {
	case last.State == claude.Permission:
		result.Fail(claude.Permission, fmt.Errorf("nothing was sent: Claude Code is asking for permission (%q); answer with ptyctl -s %s, and then use --await", last.Question, r.Keep))
	case last.Question != "" || r.view.isAsking():
		result.Fail(claude.Dialog, fmt.Errorf("nothing was sent: a dialog is open (%q); answer or close it with ptyctl -s %s", last.Question, r.Keep))
	default:
		result.Fail(claude.Working, errors.New("nothing was sent: a turn is still under way; wait for it with --await"))
	}
}

// explainWithdrawn is for a turn that was stopped before Claude had said anything. Claude Code
// then takes its prompt off the screen, and the answer that is left is the turn's before it.
func (r *Result) explainWithdrawn() {
	*r = Result{Report: claude.Report{Type: r.Type, Source: r.Source, Turns: []claude.Turn{}}}
	r.Fail(claude.Interrupted, errors.New("no answer: Claude Code gave the turn up; it was interrupted, or a hook blocked the prompt"))
}

func (r *run) useCommandOutput(result *Result) {
	text, _ := r.view.conversation.CommandOutput()
	failed, isCut := false, regexp.MustCompile(`(?m)^ *↓ \d+ more`).MatchString(text)
	if r.recordsCommandOutput() {
		text, failed, _ = result.Turn.CommandOutput()
		text, isCut, result.Source = strings.TrimSpace(stripansi.Strip(text)), false, claude.FromTranscript
	}
	result.Succeed(text)
	result.Question, result.Options, result.Details = "", nil, nil
	switch {
	case failed || strings.HasPrefix(text, "Error"):
		result.Fail(claude.Error, fmt.Errorf("no answer: Claude Code reports %q", text))
	case isCut:
		result.Truncated = true
		result.Fail(claude.Complete, errors.New("the panel is truncated: it has more rows than it shows at once; page through it with ptyctl"))
	case r.Source == claude.FromTranscript && result.Source != claude.FromTranscript:
		result.Fail(claude.Complete, errors.New("no answer: this command's output is only on the screen; drop --source transcript"))
	}
}

func (r *run) useTranscript(result *Result, progress session.Progress) {
	shown := result.Report
	if r.Source == claude.FromScreen {
		result.showIfUnplaced(r.view)
		return
	}
	turn, err := r.records.ended(r.view.last)
	if err == nil && !overrules(shown, progress, turn.Answer()) {
		result.Turn, result.Report = turn, exact.Report(turn, shown, r.view.follower.Options)
		if r.Printed && !result.IsError && !r.Interim {
			result.Text = turn.Answer().Printed()
		}
		// Where the status is reported, it stays "working" for as long as any task does.
		if !result.IsError && !progress.TurnEnded && turn.Answer().Tasks > 0 {
			result.Fail(claude.Working, exact.ErrOpenTask)
		}
		return
	}
	switch {
	case err == nil:
	case shown.State == claude.Unknown:
		result.Problem = fmt.Errorf("no answer: the screen is not in a known layout, and %w", err)
	case shown.IsError:
	case r.Source == claude.FromTranscript:
		result.Result, result.Text = "", ""
		result.Fail(claude.Complete, fmt.Errorf("no exact answer: %w", err))
	default:
		result.Notice = exact.Notice(err)
	}
	result.showIfUnplaced(r.view)
}

// overrules reports whether a failure stands although the transcript ends with
// a message of Claude's: a background task may be what is asking, or has failed.
func overrules(shown claude.Report, progress session.Progress, a transcript.Answer) bool {
	switch {
	case a.Failed:
		return false
	case progress.State == screen.Failed, progress.State == screen.Blocked && progress.Kind != "":
		return true
	case progress.State == screen.Blocked:
		return progress.Tasks > 0 || shown.IsError && !a.Final()
	}
	isAsking := shown.State == claude.Permission || shown.State == claude.Dialog
	return isAsking && !progress.TurnEnded && !a.Final()
}

func (r *Result) showIfUnplaced(v view) {
	if r.IsError && (r.State == claude.Unknown || v.last.State == claude.Unknown || r.State == claude.Interrupted) {
		r.Screen = capture.LastLines(v.text)
	}
}

// abandon is for a run that was cut short. Whatever the screen shows, it is no answer.
func (r *Result) abandon(cause error, v view) {
	state := r.State
	if state == claude.Complete {
		state = claude.Working
	}
	r.Fail(cmp.Or(state, claude.Unknown), cause)
	r.Screen = capture.LastLines(v.text)
}
