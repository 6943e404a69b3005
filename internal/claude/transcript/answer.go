package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// A Reply is what Claude has made of the prompt, or of the end of a background task that woke it.
type Reply struct {
	// Text is its last message.
	Text       string
	StopReason string
	Usage      json.RawMessage
	NumTurns   int
	DurationMS *int64
}

// An Answer is what a turn has come to so far. As in claude -p, its text and figures are those of the last reply.
type Answer struct {
	Reply
	// Earlier are the replies before that.
	Earlier []Reply
	// AllText is all Claude's messages.
	AllText string
	CostUSD *float64 // known only for the first turn of a session, once that has ended

	// Spoke means that the last message is Claude's, and calls no tool.
	Spoke bool
	// Failed means that it is an error of the API, which Text then has.
	Failed bool
	// Interrupted means that the last message says so.
	Interrupted bool
	// Closed means that Claude Code has noted an end after the last message. Older releases never do.
	Closed bool
	// Tasks is how many background tasks Claude has started, and not heard the end of.
	Tasks int
	// Agents is how many of those are sub-agents.
	Agents int
	// Damaged means that a line is broken or unfinished.
	Damaged bool
}

// Final reports whether the transcript itself shows that nothing more is to come.
func (a Answer) Final() bool { return a.Closed && a.Tasks == 0 && !a.Damaged }

// A message is the entries of Claude's that have one id.
type message struct {
	id, stopReason string
	blocks         Content
	usage          json.RawMessage
}

// Answer sums up the turn.
func (t *Turn) Answer() Answer {
	a := Answer{Reply: Reply{NumTurns: 1}}
	a.Tasks, a.Agents = openTasks(t.Entries)
	var messages []message // of the reply that is being read
	for _, e := range t.Entries {
		switch {
		case e.Type == "assistant":
			messages = addBlocks(messages, e.Message)
			a.Failed, a.Interrupted, a.Closed = e.APIError, false, false
			a.Spoke = !messages[len(messages)-1].blocks.has("tool_use")
		case e.Type == "user":
			if e.isWakeUp() && len(messages) > 0 && a.Spoke {
				a.sumUp(messages)
				a.Earlier, a.Reply, messages = append(a.Earlier, a.Reply), Reply{NumTurns: 1}, nil
			} else if len(messages) > 0 {
				a.NumTurns++
			}
			a.Spoke, a.Failed, a.Interrupted, a.Closed = false, false, e.isInterruption(), false
		case e.Subtype == "turn_duration":
			a.Closed, a.DurationMS = true, e.DurationMS
		}
	}
	a.sumUp(messages)
	a.Damaged = t.damaged || t.file.cut && !a.Closed
	if len(t.file.turns) == 1 {
		a.CostUSD = t.file.costUSD
	}
	return a
}

// sumUp fills in the last reply.
func (a *Answer) sumUp(messages []message) {
	for _, text := range texts(messages) {
		a.Text, a.AllText = text, joinParagraphs(a.AllText, text)
	}
	for _, m := range messages {
		a.StopReason, a.Usage = m.stopReason, addUsage(a.Usage, m.usage)
	}
}

// Printed returns what claude -p prints as text: the last message of each reply.
func (a Answer) Printed() (text string) {
	for _, reply := range a.Earlier {
		text = joinParagraphs(text, reply.Text)
	}
	return joinParagraphs(text, a.Text)
}

// CommandOutput returns what a built-in command has printed, with its styles, if the turn is one of those.
func (t *Turn) CommandOutput() (text string, failed, ok bool) {
	for _, e := range t.Entries {
		if e.Type == "assistant" {
			return "", false, false
		}
		errors := tagged(e.text(), "local-command-stderr")
		for _, output := range append(tagged(e.text(), "local-command-stdout"), errors...) {
			text, failed, ok = joinParagraphs(text, output), failed || len(errors) > 0, true
		}
	}
	return text, failed, ok
}

func addBlocks(messages []message, entry Message) []message {
	if n := len(messages); n == 0 || entry.ID == "" || messages[n-1].id != entry.ID {
		messages = append(messages, message{id: entry.ID})
	}
	last := &messages[len(messages)-1]
	last.blocks = append(last.blocks, entry.Content...)
	last.stopReason, last.usage = cmp.Or(entry.StopReason, last.stopReason), entry.Usage
	return messages
}

// texts returns the text of each message. One that reached the limit on tokens goes on in the next.
func texts(messages []message) (all []string) {
	goesOn := false
	for _, m := range messages {
		if goesOn {
			all[len(all)-1] += m.text()
		} else {
			all = append(all, m.text())
		}
		goesOn = m.stopReason == "max_tokens"
	}
	return all
}

// text joins the text blocks as claude -p does: those that follow each other
// directly, and those with something between them as paragraphs.
func (m message) text() string {
	text, apart := "", false
	for _, block := range m.blocks {
		switch {
		case block.Type != "text":
			apart = true
		case apart:
			text, apart = joinParagraphs(text, block.Text), false
		default:
			text += block.Text
		}
	}
	return text
}

func joinParagraphs(first, second string) string {
	switch {
	case strings.TrimSpace(second) == "":
		return first
	case strings.TrimSpace(first) == "":
		return second
	}
	return strings.TrimRightFunc(first, unicode.IsSpace) + "\n\n" + strings.TrimLeft(second, "\n")
}

// addUsage adds up the numbers in two JSON values. Of anything else it keeps the later.
func addUsage(sum, more json.RawMessage) json.RawMessage {
	if len(more) == 0 || string(more) == "null" && len(sum) > 0 {
		return sum
	}
	var a, b int64
	if json.Unmarshal(sum, &a) == nil && json.Unmarshal(more, &b) == nil && string(more) != "null" {
		total, _ := json.Marshal(a + b)
		return total
	}
	var fields, moreFields map[string]json.RawMessage
	if json.Unmarshal(sum, &fields) != nil || json.Unmarshal(more, &moreFields) != nil || fields == nil {
		return slices.Clone(more)
	}
	for name, value := range moreFields {
		fields[name] = addUsage(fields[name], value)
	}
	total, _ := json.Marshal(fields) // they have just been decoded
	return total
}
