// Package wire is what a command and a session's host say to each other.
//
// A connection carries one Request, as a line of JSON, and then Responses until
// one has no More. A host refuses a version, an operation or a field that it
// does not know, so no condition is ever ignored. The JSON names are a stored
// format, so a few differ from the fields' names: a host may be older than the
// command that calls it.
package wire

import (
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// Version is that of the wire and of a session's files.
const Version = 1

// MaxText is the most that one request can send to the program.
const MaxText = 64 << 20

// An Op is what a request asks for.
type Op string

// The operations.
const (
	OpStatus  Op = "status" // does not count as use of the session
	OpLook    Op = "look"
	OpText    Op = "text"  // the screen as plain text
	OpAct     Op = "act"   // check If, send Inputs, take Steps, and then Wait
	OpWatch   Op = "watch" // the program's Progress, and with Scrollback its snapshot
	OpFollow  Op = "follow"
	OpHold    Op = "hold" // keep Modifier down
	OpRelease Op = "release"
	OpResize  Op = "resize"
	OpRestart Op = "restart"
	OpKill    Op = "kill"
)

// A Request is one command to a host.
type Request struct {
	Version int `json:"version"`
	Op      Op  `json:"op"`

	Inputs  []Input       `json:"inputs,omitempty"`
	If      *Text         `json:"if,omitempty"`
	Wait    *Wait         `json:"wait,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`

	// Steps can say all that Inputs, If and Wait can. An older host refuses them,
	// so a client uses them only for what those three cannot say.
	Steps      []action.Action `json:"steps,omitempty"`
	Ignore     []string        `json:"ignore,omitempty"`
	TypeDelay  time.Duration   `json:"type_delay,omitempty"`
	SkipPauses bool            `json:"brisk,omitempty"` // see session.Sending
	Show       bool            `json:"show,omitempty"`  // the screen, afterwards

	Watch      Watch         `json:"watch,omitzero"`
	Modifier   string        `json:"modifier,omitempty"`
	Size       screen.Size   `json:"size,omitzero"`
	Scrollback bool          `json:"scrollback,omitempty"`
	Interval   time.Duration `json:"interval,omitempty"`
}

// minForInput is the least time that a request's input gets, because pacing is
// never cut short. So "type -t 0 hello --wait x" types it all, and then looks once.
const minForInput = 10 * time.Second

// InputLimit returns the time for all but the request's Wait, which has Timeout to itself.
func (r Request) InputLimit() time.Duration {
	stepsShareTimeout := r.Show && r.Wait == nil // as in ptyctl do
	if stepsShareTimeout {
		return r.Timeout
	}
	return max(r.Timeout, minForInput)
}

// Longest returns how long a host may take over the request.
func (r Request) Longest() time.Duration {
	sends := len(r.Inputs)+len(r.Steps) > 0
	switch {
	case sends && r.Wait != nil:
		return r.InputLimit() + r.Timeout
	case sends:
		return r.InputLimit()
	}
	return r.Timeout
}

// An InputKind says how an Input is sent.
type InputKind string

// The kinds of input.
const (
	Type    InputKind = "type"
	Paste   InputKind = "paste"
	Line    InputKind = "line"
	Forward InputKind = "forward"
	Key     InputKind = "key"    // Name is a key's
	Click   InputKind = "click"  // Name is left, middle or right
	Scroll  InputKind = "scroll" // Name is up, down, left or right
)

// An Input is text, a key or a mouse event.
type Input struct {
	Kind InputKind `json:"kind"`
	Data []byte    `json:"data,omitempty"`
	Name string    `json:"name,omitempty"`
	Row  *int      `json:"row,omitempty"` // by default, the middle one
	Col  *int      `json:"col,omitempty"`
}

// A Text is something to look for.
type Text struct {
	Text  string `json:"text"`
	Regex bool   `json:"regex,omitempty"`
}

// A Goal is what a Wait waits for.
type Goal string

// The goals.
const (
	Present Goal = "present"
	New     Goal = "new"
	Gone    Goal = "gone"
	Stable  Goal = "stable"
	Exit    Goal = "exit"
	Status  Goal = "status" // Text is a list of states
	Title   Goal = "title"  // Text is a regular expression
)

// A Wait is a condition.
type Wait struct {
	Goal Goal `json:"goal"`
	Text
	For    time.Duration `json:"for,omitempty"`
	Ignore []string      `json:"ignore,omitempty"`
}

// A Watch says what an OpWatch waits for, up to the request's timeout. With no field set, it looks at once.
type Watch struct {
	// After is the number of a frame. The wait is for a later one.
	After *int `json:"after,omitempty"`
	// Reported waits for the screen that follows the last status report.
	Reported bool `json:"reported,omitempty"`
	// Reacted waits until the program has reacted to the last input.
	Reacted bool `json:"uptake,omitempty"`
}

// Progress is how far the program has got, for a client that follows it closely. See session.Progress.
type Progress struct {
	Frame     int           `json:"frame"`
	Status    screen.Status `json:"status"`
	TurnEnded bool          `json:"turn_ended"`
	GaveUp    bool          `json:"gave_up"`
	Tasks     int           `json:"tasks"`
	Reports   int           `json:"reports"`
	Listening bool          `json:"listening"`
	// Behind means that the wait for Reacted has not been met.
	Behind bool `json:"behind,omitempty"`
}

// An Outcome is how a Wait ended.
type Outcome string

// The outcomes.
const (
	Met      Outcome = "met"
	TimedOut Outcome = "timeout"
	Exited   Outcome = "exited"
)

// A Response is a host's answer. It has the screen if that was asked for, or explains a failure.
type Response struct {
	Error *Error `json:"error,omitempty"`
	More  bool   `json:"more,omitempty"`

	Pid      int         `json:"pid,omitempty"`
	Size     screen.Size `json:"size,omitzero"`
	ExitCode *int        `json:"exit_code,omitempty"`
	Text     *string     `json:"text,omitempty"`
	Snapshot []byte      `json:"snapshot,omitempty"`
	Progress *Progress   `json:"standing,omitempty"`
	Modes    term.Modes  `json:"modes,omitzero"`

	Outcome Outcome       `json:"outcome,omitempty"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
	Match   *string       `json:"match,omitempty"` // what met the last wait
	Step    int           `json:"step,omitempty"`  // the one that failed, counted from 1
	Notices []string      `json:"notices,omitempty"`
}
