package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Request is a tool call whose PermissionRequest hook is waiting for a decision.
// The hook keeps waiting if a person answers the dialog instead; a decision then has no effect.
type Request struct {
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	// Agent is the id of the sub-agent that made the call, or "".
	Agent string `json:"agent_id"`

	// Name is unique to the request.
	Name string    `json:"-"`
	Made time.Time `json:"-"`
	// ID is what SetID has recorded for the request, or "".
	ID string `json:"-"`
}

// Requests returns the requests whose hooks are waiting, oldest first.
func (p Plugin) Requests() []Request {
	if !p.IsInstalled() {
		return nil
	}
	entries, _ := os.ReadDir(p.path("requests")) // the folder is removed when its session ends
	var requests []Request
	for _, entry := range entries {
		if request, isWaiting := p.readRequest(entry.Name()); isWaiting {
			requests = append(requests, request)
		}
	}
	slices.SortFunc(requests, func(a, b Request) int { return a.Made.Compare(b.Made) })
	return requests
}

// IsWaiting reports whether a request's hook still waits for a decision.
func (p Plugin) IsWaiting(request Request) bool {
	fifo, err := p.openDecision(request.Name)
	return err == nil && fifo.Close() == nil
}

// readRequest also deletes a request whose hook has been killed.
func (p Plugin) readRequest(name string) (request Request, isWaiting bool) {
	input := p.path("requests", name, "input")
	info, err := os.Stat(input)
	if err != nil { // the hook is still starting
		return request, false
	}
	if !p.IsWaiting(Request{Name: name}) {
		p.discard(name)
		return request, false
	}
	content, _ := os.ReadFile(input) // an unreadable request is never granted
	request = Request{Name: name, Made: info.ModTime(), ID: p.IDs()[name]}
	return request, json.Unmarshal(content, &request) == nil && request.Tool != ""
}

// openDecision opens a request's FIFO for blocking writes. It fails if the hook has exited.
func (p Plugin) openDecision(name string) (*os.File, error) {
	fd, err := syscall.Open(p.path("requests", name, "decision"), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(fd, false) // it fails only for a bad descriptor
	return os.NewFile(uintptr(fd), "decision"), nil
}

func (p Plugin) discard(name string) {
	_ = os.RemoveAll(p.path("requests", name)) // anything left is removed with the plugin
}

// SetID records the id by which callers know a request.
func (p Plugin) SetID(request Request, id string) error {
	file, err := os.OpenFile(p.path("ids"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, request.Name, id)
	return errors.Join(err, file.Close())
}

// IDs returns every id that SetID has recorded, by the name of its request.
func (p Plugin) IDs() map[string]string {
	ids := map[string]string{}
	for line := range strings.Lines(p.read("ids")) {
		name, id, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		ids[name] = id
	}
	return ids
}

// A Decision is the hook's answer, in Claude Code's format.
type Decision struct {
	Behavior string `json:"behavior"`

	// These fields belong to "deny". Claude receives Message, and Interrupt ends the turn.
	Message   string `json:"message,omitempty"`
	Interrupt bool   `json:"interrupt,omitempty"`

	// These fields belong to "allow".
	Input   json.RawMessage `json:"updatedInput,omitempty"`
	Updates json.RawMessage `json:"updatedPermissions,omitempty"`
}

// Allow returns the decision that grants the call one time.
func (r Request) Allow() Decision {
	decision := Decision{Behavior: "allow"}
	if r.IsPlan() { // without updatedInput, Claude Code leaves the dialog of a plan open
		decision.Input = r.Input
	}
	if r.Tool == exitPlanTool {
		decision.Updates = json.RawMessage(`[{"type":"setMode","mode":"default","destination":"session"}]`)
	}
	return decision
}

// Deny returns the decision that refuses the call, gives Claude the reason, and lets the turn continue.
// The message starts like Claude Code's own denials, because older transcripts have no other marker for a denial.
func (r Request) Deny(reason string) Decision {
	message := fmt.Sprintf("Permission to use %s has been denied. %s", r.Tool, reason)
	return Decision{Behavior: "deny", Message: strings.TrimSpace(message)}
}

// DenyAndStop returns the decision that refuses the call and ends the turn.
func (r Request) DenyAndStop() Decision {
	decision := r.Deny("")
	decision.Interrupt = true
	return decision
}

const exitPlanTool = "ExitPlanMode"

// IsPlan reports whether the call enters or leaves plan mode.
func (r Request) IsPlan() bool { return r.Tool == exitPlanTool || r.Tool == "EnterPlanMode" }

// Decide sends a decision to the request's hook. It fails if the hook has exited.
func (p Plugin) Decide(request Request, decision Decision) error {
	encoded, err := json.Marshal(decision)
	if err != nil {
		return err
	}
	return p.answer(request, `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":`+string(encoded)+`}}`)
}

// AbandonAll ends every waiting hook without a decision.
func (p Plugin) AbandonAll() {
	for _, request := range p.Requests() {
		_ = p.answer(request, "{}") // the hook may have exited already
	}
}

func (p Plugin) answer(request Request, line string) error {
	defer p.discard(request.Name)
	fifo, err := p.openDecision(request.Name)
	if err != nil {
		return err
	}
	defer fifo.Close()
	_, err = fifo.WriteString(line + "\n")
	return err
}
