package host

import (
	"fmt"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// Version is that of the wire. A connection carries one Request, as a line of
// JSON, and then Responses until one has no More. A host refuses a version,
// an operation or a field that it does not know, so no condition is ever ignored.
const Version = 1

// An Op is what a request asks for.
type Op string

// The operations.
const (
	OpStatus  Op = "status" // does not count as use of the session
	OpLook    Op = "look"
	OpText    Op = "text"  // the screen as plain text
	OpAct     Op = "act"   // check If, send Inputs, take Steps, and then Wait
	OpWatch   Op = "watch" // how the program stands, and with Scrollback its snapshot
	OpFollow  Op = "follow"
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

	// Steps can say all that those can. A client uses them only for what those cannot, because an older host refuses them.
	Steps     []action.Action `json:"steps,omitempty"`
	Ignore    []string        `json:"ignore,omitempty"`
	TypeDelay time.Duration   `json:"type_delay,omitempty"`
	Brisk     bool            `json:"brisk,omitempty"` // see session.Sending
	Show      bool            `json:"show,omitempty"`  // the screen, afterwards

	Watch      Watch         `json:"watch,omitzero"`
	Size       screen.Size   `json:"size,omitzero"`
	Scrollback bool          `json:"scrollback,omitempty"`
	Interval   time.Duration `json:"interval,omitempty"`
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
	Standing *Standing   `json:"standing,omitempty"`
	Modes    term.Modes  `json:"modes,omitzero"`

	Outcome Outcome       `json:"outcome,omitempty"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
	Match   *string       `json:"match,omitempty"` // what met the last wait
	Step    int           `json:"step,omitempty"`  // the one that failed, counted from 1
	Notices []string      `json:"notices,omitempty"`
}

// A Class is a kind of failure.
type Class string

// The classes.
const (
	Failed     Class = "failed"
	NoSession  Class = "no_session"
	Silent     Class = "silent"  // the host lives, and does not answer
	Unsafe     Class = "unsafe"  // the folder is not private
	Mismatch   Class = "version" // the host is of another release
	NotFound   Class = "not_found"
	CannotExec Class = "cannot_exec"
)

// An Error is a failure with its class.
type Error struct {
	Class   Class  `json:"class"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Status returns the exit status that env(1) has for the failure, or 0 if it has none.
func (e *Error) Status() int { return map[Class]int{CannotExec: 126, NotFound: 127}[e.Class] }

func failf(class Class, format string, args ...any) *Error {
	return &Error{class, fmt.Sprintf(format, args...)}
}
