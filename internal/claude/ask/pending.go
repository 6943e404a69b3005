package ask

import (
	"fmt"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/pending"
	"terminal-capture/internal/claude/transcript"
)

// maxArgumentShown is how many characters of a call's argument a message has.
const maxArgumentShown = 200

// findPending notes which call the open dialog is about, if that is sure.
func (r *run) findPending() {
	r.pending = nil
	dialog := r.view.conversation.Dialog()
	turn := r.candidates.only()
	if dialog == nil || turn == nil {
		return
	}
	if call, isSure := pending.Find(dialog, turn.Calls(), turn.Dir()); isSure {
		r.pending = &call
	}
}

func reportedCall(call transcript.Call) *claude.Call {
	return &claude.Call{ID: call.ID, Name: call.Name, Input: call.Input}
}

// addPending says which call the dialog of a report is about, and in a kept session how to reply.
func (r *run) addPending(report *claude.Report) {
	if !isAsking(report.State) {
		return
	}
	if r.pending == nil {
		if r.Keep != "" && r.view.asksAboutCall() {
			report.Fail(report.State, fmt.Errorf("no answer yet: Claude Code is asking for permission or an answer (%q), "+
				"but it is not sure about which call; reply with ptyctl -s %s, or use --interrupt", report.Question, r.Keep))
		}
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
