package screen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A State is what a program says that it is doing.
type State string

// The states of the Program Status Protocol, OSC 7501.
const (
	Idle    State = "idle"
	Working State = "working"
	Done    State = "done"
	Blocked State = "blocked"
	Failed  State = "error"
	Cleared State = "clear" // the report is withdrawn, or has lapsed
)

// Known reports whether the protocol has this state.
func (s State) Known() bool {
	return slices.Contains([]State{Idle, Working, Done, Blocked, Failed, Cleared}, s)
}

// ParseStates reads a list such as "done,blocked".
func ParseStates(list string) (states []State, err error) {
	for name := range strings.SplitSeq(list, ",") {
		state := State(strings.TrimSpace(name))
		if !state.Known() {
			return nil, fmt.Errorf("%q is not a status; give idle, working, done, blocked, error or clear, or several with commas between them", name)
		}
		states = append(states, state)
	}
	return states, nil
}

// A Status is a program's report. The zero value means that it has made none.
type Status struct {
	State State  `json:"state"`
	Kind  string `json:"kind"` // what it is blocked on: permission, question, auth, or ""
	Msg   string `json:"msg"`
}

// MarshalJSON writes null if no report stands.
func (s Status) MarshalJSON() ([]byte, error) {
	if s.State == "" || s.State == Cleared {
		return []byte("null"), nil
	}
	type fields Status // without this method, which would call itself
	return json.Marshal(fields(s))
}
