package claude

import "encoding/json"

// A State is how the conversation stands.
type State string

// The states. README.md in this directory gives the signs of each.
const (
	Complete    State = "complete"
	Working     State = "working"
	Ready       State = "ready"
	Permission  State = "permission"
	Dialog      State = "dialog"
	Interrupted State = "interrupted"
	Error       State = "error"
	Unknown     State = "unknown"
)

func (s State) ended() bool { return s == Complete || s == Interrupted || s == Error }

// A Source is where a result came from.
type Source string

// The sources. The screen has what was drawn, which is not always what was written.
const (
	FromScreen     Source = "screen"
	FromClipboard  Source = "clipboard"
	FromTranscript Source = "transcript"
)

// The roles of a Turn.
const (
	RoleUser       = "user"
	RoleAssistant  = "assistant"
	RoleToolUse    = "tool_use"
	RoleToolResult = "tool_result"
	RoleError      = "error"
)

// A Turn is one prompt, message, call, result or error. Only a call has a Name.
type Turn struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

// A Call is a use of a tool that needs permission or an answer, as Claude Code's hook has reported it.
type Call struct {
	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// A Denial is a call that was not allowed, in the form of claude -p.
type Denial struct {
	Name  string          `json:"tool_name"`
	ID    string          `json:"tool_use_id"`
	Input json.RawMessage `json:"tool_input"`
}

// A Report is the result of a parse. Its first five fields are those of claude -p.
type Report struct {
	Type      string   `json:"type"`
	Subtype   string   `json:"subtype"`
	IsError   bool     `json:"is_error"`
	Result    string   `json:"result"`
	NumTurns  int      `json:"num_turns"`
	State     State    `json:"state"`
	Truncated bool     `json:"truncated"`
	Question  string   `json:"question,omitempty"`
	Options   []string `json:"options,omitempty"`
	Details   []string `json:"details,omitempty"`
	Pending   *Call    `json:"pending,omitempty"`
	Turns     []Turn   `json:"turns"`
	Source    Source   `json:"source"`

	// These are also those of claude -p. Only a transcript has them.
	SessionID  string          `json:"session_id,omitempty"`
	StopReason string          `json:"stop_reason,omitempty"`
	Usage      json.RawMessage `json:"usage,omitempty"`
	DurationMS *int64          `json:"duration_ms,omitempty"`
	APITimeMS  *int64          `json:"duration_api_ms,omitempty"`
	CostUSD    *float64        `json:"total_cost_usd,omitempty"`
	Denials    []Denial        `json:"permission_denials,omitzero"`

	// Text is Result as it should be printed: see Options.Interim and Follower.
	Text string `json:"-"`
	// Problem says why there is no whole answer, and what to do. It is nil unless IsError.
	Problem error `json:"-"`
}

const (
	subtypeSuccess = "success"
	subtypeFailure = "error_during_execution"
)

// Fail says that there is no whole answer. As in claude -p, an error of the API is still of the subtype "success".
func (r *Report) Fail(state State, problem error) {
	r.State = state
	r.IsError = true
	r.Problem = problem
	r.Subtype = subtypeFailure
	if state == Error {
		r.Subtype = subtypeSuccess
	}
}

// setProblem makes the report a failure in the state that it has, unless problem is nil.
func (r *Report) setProblem(problem error) {
	if problem != nil {
		r.Fail(r.State, problem)
	}
}

// Succeed says that text is the whole answer.
func (r *Report) Succeed(text string) {
	r.State = Complete
	r.IsError = false
	r.Problem = nil
	r.Subtype = subtypeSuccess
	r.Result = text
	r.Text = text
	r.Truncated = false
}
