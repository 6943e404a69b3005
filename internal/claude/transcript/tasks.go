package transcript

import (
	"cmp"
	"encoding/json"
)

// A toolResult has the fields in which several tools report on background tasks.
type toolResult struct {
	StartedShell string `json:"backgroundTaskId"`
	StartedAgent bool   `json:"isAsync"`
	AgentID      string `json:"agentId"`

	// These fields are set when Claude has checked on a task, or has stopped it.
	Status  string `json:"status"`
	ShellID string `json:"shellId"`
	Task    struct {
		ID     string `json:"task_id"`
		Status string `json:"status"`
	} `json:"task"`
	StoppedTask  string `json:"task_id"`
	StoppedShell string `json:"shell_id"`
}

// openTasks counts the background tasks that Claude has started and has not seen end.
func openTasks(entries []*Entry) (all, agents int) {
	open := map[string]bool{} // by id, whether the task is a sub-agent
	for _, e := range entries {
		var result toolResult
		_ = json.Unmarshal(e.ToolResult, &result) // most tools' results have other forms
		if id := result.startedTask(); id != "" {
			open[id] = result.StartedAgent
		}
		delete(open, result.endedTask())
		for _, id := range e.endedTasks() {
			delete(open, id)
		}
	}
	for _, isAgent := range open {
		if isAgent {
			agents++
		}
	}
	return len(open), agents
}

// startedTask returns the id of the shell command or the sub-agent that the tool has left running, or "":
//
//	"toolUseResult":{"backgroundTaskId":"t1"}
//	"toolUseResult":{"isAsync":true,"agentId":"t2"}
func (r toolResult) startedTask() string {
	if r.StartedAgent {
		return r.AgentID
	}
	return r.StartedShell
}

// endedTask returns the id of a task that Claude has seen end or has stopped, or "":
//
//	"toolUseResult":{"task":{"task_id":"t1","status":"failed"}}
//	"toolUseResult":{"task_id":"t1"}
func (r toolResult) endedTask() string {
	switch cmp.Or(r.Task.Status, r.Status) {
	case "completed", "failed", "killed":
		return cmp.Or(r.Task.ID, r.ShellID)
	}
	return cmp.Or(r.StoppedTask, r.StoppedShell)
}

// endedTasks returns the tasks whose end the entry reports: in a message between turns, or in an attachment during a turn:
//
//	{"type":"user","message":{"content":"<task-notification><task-id>t1</task-id>…"}}
//	{"type":"attachment","attachment":{"prompt":"<task-notification><task-id>t1</task-id>…"}}
//	{"type":"attachment","attachment":{"type":"task_status","taskId":"t1","status":"completed"}}
func (e *Entry) endedTasks() []string {
	if e.isWakeUp() {
		return tagged(e.Message.Content.Text(), "task-id")
	}
	var attachment struct {
		Type   string `json:"type"`
		Prompt string `json:"prompt"`
		TaskID string `json:"taskId"`
		Status string `json:"status"`
	}
	_ = json.Unmarshal(e.Attachment, &attachment) // most entries have none
	if attachment.Type == "task_status" && attachment.Status != "running" {
		return []string{attachment.TaskID}
	}
	return tagged(attachment.Prompt, "task-id")
}
