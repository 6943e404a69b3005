package ask

import (
	"encoding/json"
	"errors"
	"io"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// An EventStream writes a turn's messages as claude -p --output-format stream-json does.
type EventStream struct {
	Out io.Writer

	opening string // the id of the prompt whose turn is being written
	started bool
	written int // entries of the turn
}

// An event has those fields of claude -p's that the transcript has.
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

// Watch writes the messages that a glimpse adds. It starts with Claude's first, which names the model.
func (s *EventStream) Watch(g Glimpse) error {
	if g.Turn == nil || modelOf(g.Turn) == "" {
		return nil
	}
	return s.Finish(g.Turn)
}

// Finish writes the messages of the turn that have not been written. The turn may be nil.
func (s *EventStream) Finish(turn *transcript.Turn) error {
	if turn == nil {
		return nil
	}
	var events []event
	if first := turn.Opening; !s.started {
		s.started, s.opening = true, first.UUID
		events = append(events, event{Type: "system", Subtype: "init", Dir: first.Dir, SessionID: first.SessionID, Model: modelOf(turn), Version: first.Version})
	}
	if s.opening != turn.Opening.UUID || s.written > len(turn.Entries) {
		return errors.New("the messages that were streamed are not those of the final answer; the transcript has changed under the run")
	}
	for _, e := range turn.Entries[s.written:] {
		if e.Type == "assistant" || e.Type == "user" && e.Message.Content.Text() == "" { // or it is no result of a tool
			events = append(events, event{
				Type: e.Type, SessionID: e.SessionID, Message: e.RawMessage, Parent: json.RawMessage("null"),
				UUID: e.UUID, Timestamp: e.Timestamp, ToolResult: e.ToolResult,
			})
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

func modelOf(turn *transcript.Turn) string {
	for _, e := range turn.Entries {
		if e.Type == "assistant" && !e.APIError {
			return e.Message.Model
		}
	}
	return ""
}

// Replies returns the result events of claude -p: one for each reply before a background task woke Claude, and then this one.
func (r *Result) Replies() (all []claude.Report) {
	if r.Turn != nil {
		for _, reply := range r.Turn.Answer().Earlier {
			report := claude.Report{Type: r.Type, Source: claude.FromTranscript, SessionID: r.SessionID, Turns: []claude.Turn{}}
			report.Succeed(reply.Text)
			report.NumTurns, report.StopReason, report.Usage, report.DurationMS = reply.NumTurns, reply.StopReason, reply.Usage, reply.DurationMS
			all = append(all, report)
		}
	}
	return append(all, r.Report)
}
