// Package wire is what a command and a session's host say to each other.
//
// A connection carries one Request, as a line of JSON, and then Responses until
// one has no More. A host refuses a version, an operation or a field that it
// does not know, so no condition is ever ignored.
package wire

import (
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// Version is the version of the protocol. A command and a host must have the same one.
const Version = 2

// MaxText is the most that one request can send to the program.
const MaxText = 64 << 20

// An Op is what a request asks for.
type Op string

// The operations.
const (
	OpStatus  Op = "status" // does not count as use of the session
	OpLook    Op = "look"
	OpText    Op = "text"  // the screen as plain text
	OpAct     Op = "act"   // take Steps
	OpExec    Op = "exec"  // run a command at the prompt; its output comes in responses with More
	OpRead    Op = "read"  // the lines since the last OpRead or OpExec
	OpWatch   Op = "watch" // the program's Progress, and with Scrollback its snapshot
	OpFollow  Op = "follow"
	OpHold    Op = "hold" // keep Modifier down
	OpRelease Op = "release"
	OpResize  Op = "resize" // at once, as a person's terminal does
	OpRestart Op = "restart"
	OpKill    Op = "kill"
)

// A Request is one command to a host.
type Request struct {
	Version int `json:"version"`
	Op      Op  `json:"op"`

	Steps   []action.Action `json:"steps,omitempty"`
	Timeout time.Duration   `json:"timeout,omitempty"`
	// Waits means that the last step is a wait, which has Timeout to itself.
	Waits bool `json:"waits,omitempty"`

	Ignore      []string      `json:"ignore,omitempty"`
	IgnoreWhere []string      `json:"ignore_where,omitempty"`
	Update      bool          `json:"update,omitempty"` // each check writes its file
	TypeDelay   time.Duration `json:"type_delay,omitempty"`
	SkipPauses  bool          `json:"skip_pauses,omitempty"` // see input.Sending
	Show        bool          `json:"show,omitempty"`        // the screen, afterwards

	Exec       *Exec         `json:"exec,omitempty"`
	Watch      Watch         `json:"watch,omitzero"`
	Modifier   string        `json:"modifier,omitempty"`
	Size       screen.Size   `json:"size,omitzero"`
	Scrollback bool          `json:"scrollback,omitempty"`
	Interval   time.Duration `json:"interval,omitempty"`
}

// minForInput is the least time that a request's input gets, because pacing is
// never cut short. So "type -t 0 hello --wait x" types it all, and then looks once.
const minForInput = 10 * time.Second

// SharesTimeout reports whether Timeout is for all the steps together. A request has one of three forms:
//
//	ptyctl press x             neither Show nor Waits
//	ptyctl press x --wait y    Waits, and with input also Show
//	ptyctl do --key x          Show alone, and so this
func (r Request) SharesTimeout() bool { return r.Show && !r.Waits }

// InputLimit returns the time for all the steps but a wait that has Timeout to itself.
func (r Request) InputLimit() time.Duration {
	if r.SharesTimeout() {
		return r.Timeout
	}
	return max(r.Timeout, minForInput)
}

// Longest returns how long a host may take over the request.
func (r Request) Longest() time.Duration {
	switch {
	case r.Op != OpAct, r.Waits && len(r.Steps) == 1:
		return r.Timeout
	case r.Waits:
		return r.InputLimit() + r.Timeout
	}
	return r.InputLimit()
}

// An Exec is the command of an OpExec. The fields are as in repl.Command.
type Exec struct {
	Command  []byte  `json:"command"`
	Prompt   *string `json:"prompt,omitempty"`
	Status   string  `json:"status,omitempty"`
	NoStatus bool    `json:"no_status,omitempty"`
}

// A Watch says what an OpWatch waits for, up to the request's timeout. With no field set, it looks at once.
type Watch struct {
	// After is the number of a frame. The wait is for a later one.
	After *int `json:"after,omitempty"`
	// Reported waits for the screen that follows the last status report.
	Reported bool `json:"reported,omitempty"`
	// Reacted waits until the program has reacted to the last input.
	Reacted bool `json:"reacted,omitempty"`
}

// Progress is how far the program has got, for a client that follows it closely. See state.Report.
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
	Progress *Progress   `json:"progress,omitempty"`
	Modes    term.Modes  `json:"modes,omitzero"`
	// Waiting says whether the program needs input. It is nil if that cannot be told.
	Waiting *bool `json:"waiting,omitempty"`
	// Output is that of an OpExec or an OpRead, and Dropped counts the lines that an OpRead has missed.
	Output  []byte `json:"output,omitempty"`
	Dropped int    `json:"dropped,omitempty"`

	Outcome Outcome       `json:"outcome,omitempty"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
	Match   *string       `json:"match,omitempty"` // what met the last wait
	Groups  []string      `json:"groups,omitzero"` // of its regular expression
	// StepLimit is set if that of a step-timeout has been reached, and not the request's.
	StepLimit time.Duration `json:"step_limit,omitempty"`
	// Status is the exit status that an exit step has asked for, or that of an OpExec.
	Status *int `json:"status,omitempty"`
	// Remark is the end of a message about a wait that is not met, as state.Condition gives it.
	Remark  string   `json:"remark,omitempty"`
	Diff    string   `json:"diff,omitempty"` // from a golden screen to the last one, if a check has failed
	Step    int      `json:"step,omitempty"` // the one that failed, counted from 1
	Notices []string `json:"notices,omitempty"`
}
