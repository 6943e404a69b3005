package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
)

// A toolResult has what the results of several tools say about background tasks.
type toolResult struct {
	StartedShell string `json:"backgroundTaskId"`
	StartedAgent bool   `json:"isAsync"`
	AgentID      string `json:"agentId"`

	// Claude has looked at a task, or stopped it.
	Status  string `json:"status"`
	ShellID string `json:"shellId"`
	Task    struct {
		ID     string `json:"task_id"`
		Status string `json:"status"`
	} `json:"task"`
	StoppedTask  string `json:"task_id"`
	StoppedShell string `json:"shell_id"`
}

// openTasks counts the background tasks that were started, and whose end Claude has not learnt of.
func openTasks(entries []*Entry) (all, agents int) {
	isAgent := map[string]bool{}
	for _, e := range entries {
		var result toolResult
		_ = json.Unmarshal(e.ToolResult, &result) // most tools' results have other forms
		isAgent[result.started()] = result.StartedAgent
		for _, id := range append(e.endedTasks(), result.ended()) {
			delete(isAgent, id)
		}
	}
	delete(isAgent, "")
	for _, agent := range isAgent {
		if agent {
			agents++
		}
	}
	return len(isAgent), agents
}

func (r toolResult) started() (id string) {
	if r.StartedAgent {
		return r.AgentID
	}
	return r.StartedShell
}

func (r toolResult) ended() (id string) {
	if slices.Contains([]string{"completed", "failed", "killed"}, cmp.Or(r.Task.Status, r.Status)) {
		return cmp.Or(r.Task.ID, r.ShellID)
	}
	return cmp.Or(r.StoppedTask, r.StoppedShell)
}

// endedTasks returns the tasks that the entry tells Claude the end of. Between
// turns that is a message, and during one an attachment.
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
