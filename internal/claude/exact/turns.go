package exact

import (
	"cmp"
	"encoding/json"
	"slices"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// turnsUpTo returns the messages of a conversation, up to the end of a turn.
func turnsUpTo(last *transcript.Turn) []claude.Turn {
	var turns []*transcript.Turn
	for turn := last; turn != nil; turn = turn.Previous {
		turns = append(turns, turn)
	}
	var all []claude.Turn
	for _, turn := range slices.Backward(turns) {
		all = append(all, claude.Turn{Role: claude.RoleUser, Text: turn.Prompt})
		for _, entry := range turn.Entries {
			for _, block := range entry.Message.Content {
				if message, ok := turnOf(entry, block); ok {
					all = append(all, message)
				}
			}
		}
	}
	return all
}

// turnOf converts a block to a turn of a report. Like the screen, it omits thinking, and text that Claude Code adds as the user.
func turnOf(entry *transcript.Entry, block transcript.Block) (claude.Turn, bool) {
	switch {
	case block.Type == "tool_use":
		return claude.Turn{Role: claude.RoleToolUse, Name: block.Name, Text: Argument(block.Input)}, true
	case block.Type == "tool_result":
		return claude.Turn{Role: claude.RoleToolResult, Text: block.ResultText()}, true
	case block.Type != "text" || entry.Type != "assistant":
		return claude.Turn{}, false
	case entry.APIError:
		return claude.Turn{Role: claude.RoleError, Text: block.Text}, true
	}
	return claude.Turn{Role: claude.RoleAssistant, Text: block.Text}, true
}

// Argument returns what the screen shows for a call: the command, the path or a similar field, or else the whole input.
//
//	input: {"command":"sleep 2","run_in_background":true}
//	shown: ● Bash(sleep 2)
func Argument(input json.RawMessage) string {
	var known struct {
		Command     string `json:"command"`
		File        string `json:"file_path"`
		Pattern     string `json:"pattern"`
		URL         string `json:"url"`
		Query       string `json:"query"`
		Description string `json:"description"`
	}
	_ = json.Unmarshal(input, &known) // another tool may give these names other types
	return cmp.Or(known.Command, known.File, known.Pattern, known.URL, known.Query, known.Description, string(input))
}
