// Package transcript reads the record that Claude Code keeps of a conversation:
// a file of JSON lines, projects/FOLDER/SESSION.jsonl in its configuration folder.
//
// The format is not documented, so the package uses few of its fields, and
// skips the entries that it does not know. It never writes.
package transcript

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"
)

// An Entry is one line of a transcript.
type Entry struct {
	Type      string `json:"type"` // user, assistant, system, or one of many others
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	Parent    string `json:"parentUuid"`
	SessionID string `json:"sessionId"`
	Timestamp string `json:"timestamp"`
	Dir       string `json:"cwd"`
	Version   string `json:"version"`

	Sidechain bool `json:"isSidechain"` // of a sub-agent
	Meta      bool `json:"isMeta"`      // added by Claude Code, in the user's name
	Summary   bool `json:"isCompactSummary"`
	APIError  bool `json:"isApiErrorMessage"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`

	// RawMessage is as the API has it.
	RawMessage json.RawMessage `json:"message"`
	ToolResult json.RawMessage `json:"toolUseResult"`
	Attachment json.RawMessage `json:"attachment"`
	Content    string          `json:"content"`
	DurationMS *int64          `json:"durationMs"`
	CostUSD    *float64        `json:"totalCostUSD"`

	Message Message `json:"-"`
}

// A Message is the user's, or one block of Claude's: each block has an entry of its own.
type Message struct {
	ID         string          `json:"id"`
	Model      string          `json:"model"`
	Content    Content         `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      json.RawMessage `json:"usage"`
}

// Content is written as a list of blocks, or as a string.
type Content []Block

// A Block is a text, a thought, a call of a tool or its result.
type Block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	Content json.RawMessage `json:"content"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = Content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]Block)(c))
}

// Text returns the text blocks, one after another.
func (c Content) Text() string {
	var texts []string
	for _, block := range c {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (c Content) has(blockType string) bool {
	for _, block := range c {
		if block.Type == blockType {
			return true
		}
	}
	return false
}

// parseEntry fails on a broken line, and on a message in a form that is not known.
func parseEntry(line []byte) (*Entry, error) {
	e := new(Entry)
	err := json.Unmarshal(line, e)
	if _, otherType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !otherType {
		return nil, err // other kinds of entry use the same names for other things
	}
	if e.IsMessage() {
		return e, json.Unmarshal(e.RawMessage, &e.Message)
	}
	return e, nil
}

// IsMessage reports whether the entry is the user's or Claude's.
func (e *Entry) IsMessage() bool { return e.Type == "user" || e.Type == "assistant" }

// isPrompt reports whether the entry is what a person typed, and not one of the
// many that Claude Code adds in their name.
func (e *Entry) isPrompt() bool {
	if e.Subtype == "local_command" {
		return e.starts("<command-")
	}
	byPerson := e.Origin.Kind == "" || e.Origin.Kind == "human"
	if e.Type != "user" || e.Meta || e.Summary || !byPerson || e.Message.Content.has("tool_result") {
		return false
	}
	return !e.isWakeUp() && !e.isInterruption() && !e.starts("<local-command-") && !e.starts("<bash-std")
}

// isWakeUp reports whether the entry tells Claude that a background task has ended.
func (e *Entry) isWakeUp() bool { return e.Type == "user" && e.starts("<task-notification>") }

func (e *Entry) isInterruption() bool {
	return e.Type == "user" && e.starts("[Request interrupted by user")
}

func (e *Entry) starts(prefix string) bool { return strings.HasPrefix(e.text(), prefix) }

// text returns that of a message, or of a note of the system's.
func (e *Entry) text() string { return e.Content + e.Message.Content.Text() }

// promptText returns a prompt as it was typed. A long paste is stored between tags, and a slash command as
//
//	<command-message>review</command-message>
//	<command-name>/review</command-name>
//	<command-args>12</command-args>
func (e *Entry) promptText() string {
	text := e.text()
	if strings.Contains(text, "<pasted_content ") {
		return strings.Trim(regexp.MustCompile(`\n*</?pasted_content id="\w+">\n?`).ReplaceAllString(text, ""), "\n")
	}
	names := tagged(text, "command-name")
	if !e.starts("<command-") || len(names) == 0 {
		return text
	}
	command := "/" + strings.TrimPrefix(names[0], "/")
	return strings.TrimSpace(command + " " + strings.Join(tagged(text, "command-args"), " "))
}

// tagged returns each text that stands between <tag> and </tag>.
func tagged(text, tag string) (found []string) {
	for _, rest := range strings.Split(text, "<"+tag+">")[1:] {
		if inside, _, closed := strings.Cut(rest, "</"+tag+">"); closed {
			found = append(found, inside)
		}
	}
	return found
}

// isBefore reports whether the entry is known to be older than a time.
func (e *Entry) isBefore(t time.Time) bool {
	written, err := time.Parse(time.RFC3339, e.Timestamp)
	return err == nil && written.Before(t.Truncate(time.Millisecond))
}
