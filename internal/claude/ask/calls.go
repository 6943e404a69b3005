package ask

import (
	"errors"
	"fmt"
	"slices"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/pending"
	"terminal-capture/internal/claude/transcript"
)

// maxArgumentShown is how many characters of a call's argument a message has.
const maxArgumentShown = 200

func reportedCall(call transcript.Call) *claude.Call {
	return &claude.Call{ID: call.ID, Name: call.Name, Input: call.Input}
}

// addPending says which call the dialog of a report is about, and in a kept session how to reply.
func (r *run) addPending(report *claude.Report) {
	if r.pending == nil || !isAsking(report.State) {
		return
	}
	call := *r.pending
	report.Pending = reportedCall(call)
	switch {
	case r.Keep == "":
		// Claude Code has ended, so its own advice holds.
	case call.Name == transcript.QuestionTool:
		report.Fail(claude.Dialog, fmt.Errorf("no answer yet: Claude is asking %q; reply with --answer or --answer-text",
			pending.Questions(call)[0].Text))
	case pending.IsPlan(call):
		report.Fail(claude.Dialog, fmt.Errorf("no answer yet: Claude Code is asking %q; "+
			"reply with --allow %s, --deny %[2]s or --answer", report.Question, call.ID))
	default:
		report.Fail(report.State, fmt.Errorf("no answer yet: Claude Code is asking for permission to use %s (%.*q); "+
			"reply with --allow %s or --deny %[4]s", call.Name, maxArgumentShown, exact.Argument(call.Input), call.ID))
	}
}

// checkGrants tells a caller who asked for the permissions of claude -p what was denied, and if more was granted.
func (r *run) checkGrants(result *Result) {
	if !r.GrantsAsPrint {
		return
	}
	if r.Keep == "" { // a kept session has several results for one turn, and its caller does the denying
		for _, denial := range result.Denials {
			r.Notice(fmt.Sprintf("denied: %s (%.*q); allow it with --allowedTools", denial.Name, maxArgumentShown, exact.Argument(denial.Input)))
		}
	}
	hasRun := func(call transcript.Call) bool { return call.Ended && !call.Denied }
	isAuto := result.Turn.Opening.Mode == cmdline.AutoMode
	if !isAuto || cmdline.NamedMode(r.Args, r.Dir) == cmdline.AutoMode || !slices.ContainsFunc(result.Turn.Calls(), hasRun) {
		return
	}
	const problem = "Claude Code is in auto mode, so it may have run calls that claude -p denies"
	if r.Keep != "" {
		r.Notice(problem + "; -p counts when the session starts")
	} else if !result.IsError {
		result.Fail(result.State, errors.New(problem+"; name a mode with --permission-mode"))
	}
}
