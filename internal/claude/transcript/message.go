package transcript

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"
)

// A message is one of Claude's messages, assembled from its entries. Each block has its own entry, which repeats
// the message's id and its usage so far:
//
//	{"type":"assistant","message":{"id":"msg_2","content":[{"type":"text","text":"I will build it."}]}}
//	{"type":"assistant","message":{"id":"msg_2","content":[{"type":"tool_use","name":"Bash"}]}}
type message struct {
	id         string
	blocks     Content
	stopReason string
	usage      json.RawMessage
}

// addBlocks adds an entry's blocks to the last message if the ids are equal, and otherwise to a new message.
func addBlocks(messages []message, entry Message) []message {
	continuesLast := len(messages) > 0 && entry.ID != "" && messages[len(messages)-1].id == entry.ID
	if !continuesLast {
		messages = append(messages, message{id: entry.ID})
	}
	last := &messages[len(messages)-1]
	last.blocks = append(last.blocks, entry.Content...)
	last.stopReason = cmp.Or(entry.StopReason, last.stopReason)
	last.usage = entry.Usage
	return messages
}

// texts returns the text of each message. A message that reached the token limit continues in the next, so this gives "Half.":
//
//	assistant  Hal   (stop_reason max_tokens)
//	user       (Claude Code tells it to go on)
//	assistant  f.
func texts(messages []message) []string {
	var all []string
	for i, m := range messages {
		if i > 0 && messages[i-1].stopReason == "max_tokens" {
			all[len(all)-1] += m.text()
		} else {
			all = append(all, m.text())
		}
	}
	return all
}

// text joins the text blocks as claude -p does:
//
//	text "One", text "Two"            "OneTwo"
//	text "One", thinking, text "Two"  "One\n\nTwo"
func (m message) text() string {
	text := ""
	afterOtherBlock := false
	for _, block := range m.blocks {
		switch {
		case block.Type != "text":
			afterOtherBlock = true
		case afterOtherBlock:
			text = joinParagraphs(text, block.Text)
			afterOtherBlock = false
		default:
			text += block.Text
		}
	}
	return text
}

// joinParagraphs puts one blank line between two texts, if neither is blank.
func joinParagraphs(first, second string) string {
	switch {
	case strings.TrimSpace(second) == "":
		return first
	case strings.TrimSpace(first) == "":
		return second
	}
	return strings.TrimRightFunc(first, unicode.IsSpace) + "\n\n" + strings.TrimLeft(second, "\n")
}
