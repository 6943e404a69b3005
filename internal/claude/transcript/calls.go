package transcript

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Call is one use of a tool.
type Call struct {
	ID    string
	Name  string
	Input json.RawMessage

	// Ended means that the call's result has been written.
	Ended bool
	// Denied means that the call did not run because permission was refused.
	Denied bool
}

// Calls returns Claude's calls in the turn, in order, and then each sub-agent's calls. It reads new lines of the sub-agents' files.
func (t *Turn) Calls() []Call {
	calls := callsIn(t.Entries)
	began, _ := time.Parse(time.RFC3339, t.Opening.Timestamp) // without a time, no entry is too old
	for _, agent := range t.agentFiles(began) {
		isOfOtherTurn := func(e *Entry) bool { return e.isBefore(began) || e.SessionID != t.Opening.SessionID }
		for _, call := range callsIn(slices.DeleteFunc(slices.Clone(agent.ofAgents), isOfOtherTurn)) {
			// A sub-agent that is a fork starts with a copy of the conversation.
			isCopy := slices.ContainsFunc(calls, func(known Call) bool { return known.ID == call.ID })
			if !isCopy {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// agentFiles returns the files that may have sub-agent entries from since onwards. Depending on the release, those files are
//
//	SESSION/subagents/agent-ID.jsonl
//	agent-ID.jsonl
//	SESSION.jsonl itself
func (t *Turn) agentFiles(since time.Time) []*file {
	project := filepath.Dir(t.file.path)
	session := strings.TrimSuffix(t.file.path, suffix)
	files := []*file{t.file}
	_ = filepath.WalkDir(project, func(path string, entry fs.DirEntry, err error) error {
		isOtherSession := filepath.Dir(path) == project && path != session
		if err != nil || entry.IsDir() && isOtherSession {
			return fs.SkipDir
		}
		if !isAgentFile(entry.Name()) {
			return nil
		}
		if info, err := entry.Info(); err != nil || isOlder(info, since) {
			return nil
		}
		if t.file.agentFiles[path] == nil {
			t.file.agentFiles[path] = newFile(path)
		}
		_ = t.file.agentFiles[path].update() // a call that cannot be read is not reported
		files = append(files, t.file.agentFiles[path])
		return nil
	})
	return files
}

func isAgentFile(name string) bool {
	return strings.HasPrefix(name, "agent-") && strings.HasSuffix(name, suffix)
}

// callsIn pairs each call with its result:
//
//	assistant  {"type":"tool_use","id":"t1","name":"Bash","input":{"command":"ls"}}
//	user       {"type":"tool_result","tool_use_id":"t1"}
func callsIn(entries []*Entry) []Call {
	var calls []Call
	for _, e := range entries {
		for _, block := range e.Message.Content {
			if block.Type == "tool_use" {
				calls = append(calls, Call{ID: block.ID, Name: block.Name, Input: block.Input})
			}
			if block.Type != "tool_result" {
				continue
			}
			if at := slices.IndexFunc(calls, func(call Call) bool { return call.ID == block.CallID }); at >= 0 {
				calls[at].Ended = true
				calls[at].Denied = e.denies(block)
			}
		}
	}
	return calls
}

// deniedText matches the result of a denied call, for releases that have no field for a denial.
var deniedText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:Permission to use .* has been (?:auto-)?denied|The user doesn't want to proceed with this tool use)`)
})

// denies reports whether a result of the entry says that the call was not allowed.
func (e *Entry) denies(result Block) bool {
	isOfDenyingKind := e.DenialKind == "permission-rule" || e.DenialKind == "user-rejected" || strings.HasPrefix(e.DenialKind, "automode-")
	isMarked := isOfDenyingKind || e.Permission.Decision == "reject"
	hasRun := e.Permission.Decision == "accept" // an allowed call can still be interrupted
	return result.IsError && !hasRun && (isMarked || deniedText().MatchString(result.ResultText()))
}
