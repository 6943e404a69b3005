package ask

import (
	"encoding/json"
	"errors"
	"io"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
)

// An EventStream writes a turn's messages as claude -p --output-format stream-json does.
type EventStream struct {
	Out io.Writer

	opening string // the id of the prompt whose turn is being written
	started bool
	written int // how many of the turn's entries have been handled
}

// An event has the fields of a claude -p event that the transcript can supply.
type event struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype,omitempty"`
	Dir       string `json:"cwd,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	Model     string `json:"model,omitempty"`
	Version   string `json:"claude_code_version,omitempty"`

	Message    json.RawMessage `json:"message,omitempty"`
	Parent     json.RawMessage `json:"parent_tool_use_id,omitempty"`
	UUID       string          `json:"uuid,omitempty"`
	Timestamp  string          `json:"timestamp,omitempty"`
	ToolResult json.RawMessage `json:"tool_use_result,omitempty"`
}

// Watch writes the messages that an update adds. Nothing is written until Claude's first message, which names the model.
func (s *EventStream) Watch(u Update) error {
	if u.Turn == nil || modelOf(u.Turn) == "" {
		return nil
	}
	return s.Finish(u.Turn)
}

// Finish writes the messages of the turn that have not been written. The turn may be nil.
func (s *EventStream) Finish(turn *transcript.Turn) error {
	if turn == nil {
		return nil
	}
	var events []event
	if !s.started {
		s.started = true
		s.opening = turn.Opening.UUID
		events = append(events, initEvent(turn))
	}
	if s.opening != turn.Opening.UUID || s.written > len(turn.Entries) {
		return errors.New("the messages that were streamed are not those of the final answer; the transcript changed during the run")
	}
	for _, entry := range turn.Entries[s.written:] {
		if isStreamed(entry) {
			events = append(events, messageEvent(entry))
		}
	}
	s.written = len(turn.Entries)
	encoder := json.NewEncoder(s.Out)
	encoder.SetEscapeHTML(false)
	for _, e := range events {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

// isStreamed reports whether an entry is a message from Claude or a tool result. All other user entries have text:
//
//	{"type":"user","message":{"content":[{"type":"tool_result"}]}}    streamed
//	{"type":"user","isMeta":true,"message":{"content":"A reminder."}}  not
func isStreamed(entry *transcript.Entry) bool {
	isToolResult := entry.Type == "user" && entry.Message.Content.Text() == ""
	return entry.Type == "assistant" || isToolResult
}

func initEvent(turn *transcript.Turn) event {
	return event{
		Type:      "system",
		Subtype:   "init",
		Dir:       turn.Opening.Dir,
		SessionID: turn.Opening.SessionID,
		Model:     modelOf(turn),
		Version:   turn.Opening.Version,
	}
}

func messageEvent(entry *transcript.Entry) event {
	return event{
		Type:       entry.Type,
		SessionID:  entry.SessionID,
		Message:    entry.RawMessage,
		Parent:     json.RawMessage("null"),
		UUID:       entry.UUID,
		Timestamp:  entry.Timestamp,
		ToolResult: entry.ToolResult,
	}
}

// modelOf returns the model that wrote Claude's first message, or "" if there is none yet.
func modelOf(turn *transcript.Turn) string {
	for _, e := range turn.Entries {
		if e.Type == "assistant" && !e.APIError {
			return e.Message.Model
		}
	}
	return ""
}

// Replies returns the result events of claude -p: one for each reply before a background task woke Claude, and then r's report.
func (r *Result) Replies() []claude.Report {
	if r.Turn == nil {
		return []claude.Report{r.Report}
	}
	var all []claude.Report
	for _, reply := range r.Turn.Answer().Earlier {
		report := emptyReport(r.Report)
		report.Source = claude.FromTranscript
		report.SessionID = r.SessionID
		report.Succeed(reply.Text)
		exact.SetFigures(&report, reply)
		all = append(all, report)
	}
	return append(all, r.Report)
}
