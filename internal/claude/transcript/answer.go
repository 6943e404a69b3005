package transcript

import (
	"encoding/json"
	"slices"
)

// A Reply is Claude's response to the prompt, or to the end of a background task. This turn has two replies:
//
//	user       Build.
//	assistant  (starts a command in the background)
//	user       (the tool's result)
//	assistant  Started.
//	user       <task-notification>…
//	assistant  Built.
type Reply struct {
	// Text is the reply's last message.
	Text       string
	StopReason string
	Usage      json.RawMessage
	// NumTurns is claude -p's num_turns: 1, plus 1 for each user entry after the reply's first message.
	NumTurns   int
	DurationMS *int64
}

// An Answer is the result of a turn so far. As in claude -p, its text and figures are those of the last reply.
type Answer struct {
	Reply
	// Earlier lists the replies before the last.
	Earlier []Reply
	// AllText is the text of all of Claude's messages.
	AllText string
	// Totals cover the whole session, so they are set only while the session has a single turn.
	Totals

	// Spoke means that the last message is Claude's, and calls no tool.
	Spoke bool
	// Failed means that the last message is an API error, which Text then contains:
	//
	//	{"type":"assistant","isApiErrorMessage":true,"message":{"content":"API Error: 400"}}
	Failed bool
	// Interrupted means that the last message is Claude Code's note of an interruption.
	Interrupted bool
	// Closed means that a turn_duration entry follows the last message. Older releases write none.
	Closed bool
	// Tasks counts the background tasks that Claude has started and has not seen end.
	Tasks int
	// Agents counts the sub-agents among those tasks.
	Agents int
	// HookRuns means that a Stop hook was left running after the last message. Such a hook can wake Claude again.
	HookRuns bool
	// Damaged means that a line is broken or unfinished.
	Damaged bool
}

// Final reports whether the transcript shows that the turn is over. Closed is not enough, because a background task wakes Claude:
//
//	assistant  Started.
//	system     turn_duration
//	user       <task-notification>…
func (a Answer) Final() bool { return a.Closed && a.Tasks == 0 && !a.Damaged }

// Printed returns what claude -p prints as text: the last message of each reply.
func (a Answer) Printed() string {
	text := ""
	for _, reply := range a.Earlier {
		text = joinParagraphs(text, reply.Text)
	}
	return joinParagraphs(text, a.Text)
}

// Answer sums up the turn.
func (t *Turn) Answer() Answer {
	a := Answer{Reply: Reply{NumTurns: 1}}
	var messages []message // Claude's messages in the current reply
	hasReplied := false    // like Spoke, but not reset by a reminder that Claude Code adds
	for _, e := range t.Entries {
		switch {
		case e.Type == "assistant":
			messages = addBlocks(messages, e.Message)
			last := messages[len(messages)-1]
			a.Spoke = !last.blocks.has("tool_use") && last.stopReason != "tool_use" // the call may not be written yet
			hasReplied = a.Spoke
			a.Failed = e.APIError
			a.Interrupted = false
			a.Closed = false
			a.HookRuns = false
		case e.Type == "user":
			if e.isWakeUp() && hasReplied {
				a.finishReply(messages)
				a.Earlier = append(a.Earlier, a.Reply)
				a.Reply = Reply{NumTurns: 1}
				messages = nil
			} else if len(messages) > 0 {
				a.NumTurns++
			}
			hasReplied = hasReplied && e.Meta && !e.isWakeUp()
			a.Spoke = false
			a.Failed = false
			a.Interrupted = e.isInterruption()
			a.Closed = false
		case e.Subtype == "stop_hook_summary":
			for _, hook := range e.Hooks {
				a.HookRuns = a.HookRuns || hook.DurationMS == nil
			}
		case e.Subtype == "turn_duration":
			a.Closed = true
			a.DurationMS = e.DurationMS
		}
	}
	a.finishReply(messages)
	a.Tasks, a.Agents = openTasks(t.Entries)
	if t.file.leavesCommands {
		a.Tasks = a.Agents
	}

	// An unfinished line after the end of the turn does not belong to the turn.
	isCutShort := t.file.cut && !a.Closed
	a.Damaged = t.damaged || isCutShort
	if len(t.file.turns) == 1 {
		a.Totals = t.file.totals
	}
	return a
}

// finishReply fills in the last reply from its messages.
func (a *Answer) finishReply(messages []message) {
	for _, text := range texts(messages) {
		a.Text = text
		a.AllText = joinParagraphs(a.AllText, text)
	}
	for _, m := range messages {
		a.StopReason = m.stopReason
		a.Usage = addUsage(a.Usage, m.usage)
	}
}

// CommandOutput returns the output of a built-in command, with its styles, if the turn is such a command:
//
//	user  <command-name>/model</command-name>…
//	user  <local-command-stdout>Set model to …</local-command-stdout>
//
// failed means that the command wrote to local-command-stderr. A command that Claude answers, such as a skill, does not count.
func (t *Turn) CommandOutput() (text string, failed, ok bool) {
	var outputs []string
	for _, e := range t.Entries {
		if e.Type == "assistant" {
			return "", false, false
		}
		stdout := tagged(e.text(), "local-command-stdout")
		stderr := tagged(e.text(), "local-command-stderr")
		outputs = slices.Concat(outputs, stdout, stderr)
		failed = failed || len(stderr) > 0
	}
	for _, output := range outputs {
		text = joinParagraphs(text, output)
	}
	return text, failed, len(outputs) > 0
}

// addUsage adds up the numbers in two JSON values. For any other type it keeps the later value, unless that value is null:
//
//	{"out":2,"tier":"old"} + {"out":5,"tier":"new"} = {"out":7,"tier":"new"}
func addUsage(sum, more json.RawMessage) json.RawMessage {
	switch {
	case len(more) == 0:
		return sum
	case len(sum) == 0:
		return slices.Clone(more)
	case string(more) == "null":
		return sum
	}
	var a, b int64
	if json.Unmarshal(sum, &a) == nil && json.Unmarshal(more, &b) == nil {
		total, _ := json.Marshal(a + b)
		return total
	}
	var fields, moreFields map[string]json.RawMessage
	areObjects := json.Unmarshal(sum, &fields) == nil && json.Unmarshal(more, &moreFields) == nil && fields != nil
	if !areObjects {
		return slices.Clone(more)
	}
	for name, value := range moreFields {
		fields[name] = addUsage(fields[name], value)
	}
	total, _ := json.Marshal(fields) // the fields have just been decoded, so they encode
	return total
}
