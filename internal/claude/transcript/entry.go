package transcript

import (
	"encoding/json"
	"errors"
	"slices"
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
	Mode      string `json:"permissionMode"` // set on a prompt

	Sidechain bool `json:"isSidechain"` // the entry belongs to a sub-agent
	Meta      bool `json:"isMeta"`      // a user entry that Claude Code added
	Summary   bool `json:"isCompactSummary"`
	APIError  bool `json:"isApiErrorMessage"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`

	// Recent releases set these fields on a tool result.
	DenialKind string `json:"toolDenialKind"`
	Permission struct {
		Decision string `json:"decision"`
	} `json:"permissionDecision"`

	// RawMessage is the message in the API's format.
	RawMessage json.RawMessage `json:"message"`
	ToolResult json.RawMessage `json:"toolUseResult"`
	Attachment json.RawMessage `json:"attachment"`
	Content    string          `json:"content"`
	DurationMS *int64          `json:"durationMs"`
	Totals

	// Hooks lists the Stop hooks of a stop_hook_summary. A hook that is still running in the background has no duration.
	Hooks []struct {
		DurationMS *int64 `json:"durationMs"`
	} `json:"hookInfos"`

	// Message is RawMessage decoded, if IsMessage.
	Message Message `json:"-"`
}

// Totals cover a whole session. Claude Code writes them when it exits:
//
//	{"type":"cost-state","totalCostUSD":0.00254,"totalAPIDuration":180}
type Totals struct {
	CostUSD   *float64 `json:"totalCostUSD"`
	APITimeMS *int64   `json:"totalAPIDuration"`
}

// A Message is a user message, or one block of a message from Claude, because each such block has its own entry.
type Message struct {
	ID         string          `json:"id"`
	Model      string          `json:"model"`
	Content    Content         `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      json.RawMessage `json:"usage"`
}

// Content is written as a list of blocks, or as a string.
type Content []Block

// A Block is text, thinking, a tool call or a tool result.
type Block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// Fields of a tool call.
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	// Fields of a tool result.
	CallID  string          `json:"tool_use_id"`
	IsError bool            `json:"is_error"`
	Content json.RawMessage `json:"content"`
}

// ResultText returns the text of a tool's result.
func (b Block) ResultText() string {
	var content Content
	_ = json.Unmarshal(b.Content, &content) // a result in another form has no text
	return content.Text()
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
	return slices.ContainsFunc(c, func(block Block) bool { return block.Type == blockType })
}

// parseEntry fails on a malformed line, and on a message in an unknown form. A field of an unexpected type is
// not an error, because other kinds of entry use the same field names for other purposes.
func parseEntry(line []byte) (*Entry, error) {
	e := new(Entry)
	err := json.Unmarshal(line, e)
	_, isOtherType := errors.AsType[*json.UnmarshalTypeError](err)
	if err != nil && !isOtherType {
		return nil, err
	}
	if e.IsMessage() {
		return e, json.Unmarshal(e.RawMessage, &e.Message)
	}
	return e, nil
}

// IsMessage reports whether the entry is the user's or Claude's.
func (e *Entry) IsMessage() bool { return e.Type == "user" || e.Type == "assistant" }

// bearsOnAnswer reports whether a turn needs the entry. Most attachments and all bookkeeping do not count.
func (e *Entry) bearsOnAnswer() bool {
	return e.IsMessage() || e.Type == "system" || len(e.endedTasks()) > 0
}

func (e *Entry) startsWith(prefix string) bool { return strings.HasPrefix(e.text(), prefix) }

// text returns the text of a message, or of a system entry.
func (e *Entry) text() string { return e.Content + e.Message.Content.Text() }

// tagged returns each text between <tag> and </tag>.
func tagged(text, tag string) []string {
	var found []string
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
