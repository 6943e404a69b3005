package ask

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/vt/screen"
)

// maxArgumentShown is how many characters of a call's argument an error message quotes.
const maxArgumentShown = 200

// openRequests returns the requests that Claude Code is still waiting for, newest first, each with its call's id if known.
//
// A hook also keeps waiting after a person has answered its dialog. Such a request is left out
// once its call has a result or the input box is back. A sub-agent's request may have no dialog.
func (r *run) openRequests() []plugin.Request {
	var open []plugin.Request
	hasDialog := r.mayShowDialog()
	for _, request := range slices.Backward(r.plugin.Requests()) {
		call := r.callOf(request)
		request.ID = call.ID
		if !call.Ended && (hasDialog || request.Agent != "") {
			open = append(open, request)
		}
	}
	return open
}

// mayShowDialog prefers the status, if there is one, because the status changes before the screen does.
func (r *run) mayShowDialog() bool {
	status := r.terminal.Report()
	return reportsCall(status) || status.State != screen.Working && !r.showsBox()
}

// callOf returns the transcript's record of a request's call, which is the only source of the call's id.
// The id only names the request. A decision goes to the request's own hook, so it cannot reach another call.
func (r *run) callOf(request plugin.Request) transcript.Call {
	var calls []transcript.Call
	if turn := r.candidates.only(); turn != nil {
		calls = turn.Calls()
	}
	taken := slices.Collect(maps.Values(r.plugin.IDs()))
	found := transcript.Call{ID: request.ID}
	for _, call := range calls {
		switch {
		case request.ID != "":
			if call.ID == request.ID {
				return call
			}
		case call.Name != request.Tool || slices.Contains(taken, call.ID) || !hasFields(request.Input, call.Input):
		case !call.Ended:
			return call
		case time.Since(request.Made) >= exact.MaxLag: // until then, a repeated call may be missing from the transcript
			found = call
		}
	}
	return found
}

// hasFields reports whether the hook's input has the transcript's values. Claude Code adds default values to objects.
func hasFields(hooks, transcripts json.RawMessage) bool {
	var allFields, fields map[string]json.RawMessage
	var allItems, items []json.RawMessage
	var wholeText, text string
	switch {
	case json.Unmarshal(hooks, &allFields) == nil && json.Unmarshal(transcripts, &fields) == nil:
		maps.DeleteFunc(allFields, func(name string, _ json.RawMessage) bool { return fields[name] == nil })
		return maps.EqualFunc(allFields, fields, hasFields)
	case json.Unmarshal(hooks, &allItems) == nil && json.Unmarshal(transcripts, &items) == nil:
		return slices.EqualFunc(allItems, items, hasFields)
	case json.Unmarshal(hooks, &wholeText) == nil && json.Unmarshal(transcripts, &text) == nil:
		return wholeText == text
	}
	return bytes.Equal(hooks, transcripts)
}

// findPending sets r.pending to the request that the caller must decide, once its id and dialog are known or overdue.
func (r *run) findPending() {
	r.pending = nil
	for _, request := range r.openRequests() {
		if r.decidesItself(request) {
			continue
		}
		lacksID := request.ID == "" && r.usesTranscript()
		lacksDialog := !r.view.isAsking() && r.mayShowDialog()
		if (lacksID || lacksDialog) && time.Since(request.Made) < exact.MaxLag {
			return
		}
		if request.ID == "" { // a PreToolUse hook may have changed the input
			request.ID = "request_" + request.Name
		}
		r.pending = &request
		return
	}
}

// reportPending returns the pending call for a report, and records its id so that a reply can refer to the call.
func (r *run) reportPending() *claude.Call {
	request := *r.pending
	if r.plugin.IDs()[request.Name] == "" {
		_ = r.plugin.SetID(request, request.ID) // if this fails, a reply is refused
	}
	return &claude.Call{ID: request.ID, Name: request.Tool, Input: request.Input}
}

// addPending fails the result with the pending call, and with advice on how to allow the call.
func (r *run) addPending(result *Result) {
	request := *r.pending
	result.Pending = r.reportPending()
	result.Notice = ""
	result.Screen = nil
	state := claude.Permission
	asked := fmt.Sprintf("Claude Code is asking for permission to use %s (%.*q)", request.Tool, maxArgumentShown, exact.Argument(request.Input))
	advice := fmt.Sprintf("reply with --allow %s or --deny %[1]s", request.ID)
	adviceAlone := "allow it with --allowedTools or claude-pipe --policy"
	if questions := request.Questions(); len(questions) > 0 {
		state = claude.Dialog
		if result.Question == "" {
			result.Question = questions[0].Text
			result.Options = questions[0].Labels()
		}
		asked = fmt.Sprintf("Claude is asking %q", questions[0].Text)
		advice = "reply with --answer or --answer-text"
		adviceAlone = "use claude-pipe --keep to answer questions, or -p to turn them off"
	} else if request.IsPlan() {
		state = claude.Dialog
		asked = fmt.Sprintf("Claude Code is asking for approval of a plan (%s)", request.Tool)
		adviceAlone = "decide on it with claude-pipe --policy or --keep"
	}
	if r.Keep == "" {
		result.Fail(state, fmt.Errorf("no answer: %s; %s", asked, adviceAlone))
	} else {
		result.Fail(state, fmt.Errorf("no answer yet: %s; %s", asked, advice))
	}
}

// explainUnreported says why a dialog about a call has no pending call.
func (r *run) explainUnreported(result *Result) {
	why := "but no hook has reported the call; hooks may be off (disableAllHooks, allowManagedHooksOnly, --bare or --safe-mode), " +
		"or this release may lack the PermissionRequest hook"
	if !r.plugin.IsInstalled() {
		why = "and no hook can report the call, because this release is too old or claude-pipe did not start it"
	}
	advice := "allow the tool with --allowedTools"
	if r.Keep != "" {
		advice = fmt.Sprintf("answer with ptyctl -s %s, or use --interrupt", r.Keep)
	}
	result.Fail(result.State, fmt.Errorf("no answer: Claude Code is asking for permission or an answer (%q: %.*s), %s; nothing was granted; %s",
		result.Question, maxArgumentShown, strings.Join(result.Details, "; "), why, advice))
}
