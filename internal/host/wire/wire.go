// Package wire is the protocol between a command and a session's host.
//
// A connection carries one Request, as a line of JSON, and then Responses up to the first without More. A host
// refuses an unknown version, operation or field, so no condition in a request is ever silently ignored.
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
	OpAct     Op = "act"   // run Steps
	OpExec    Op = "exec"  // run a command at the prompt; its output comes in responses with More
	OpRead    Op = "read"  // the lines since the last OpRead or OpExec
	OpWatch   Op = "watch" // the program's Progress, and with Scrollback its snapshot
	OpFollow  Op = "follow"
	OpHold    Op = "hold" // keep Modifier pressed
	OpRelease Op = "release"
	OpResize  Op = "resize" // without pacing, as a user's terminal does
	OpRestart Op = "restart"
	OpKill    Op = "kill"
)

// A Request is one command to a host.
type Request struct {
	Version int `json:"version"`
	Op      Op  `json:"op"`

	Steps   []action.Action `json:"steps,omitempty"`
	Timeout time.Duration   `json:"timeout,omitempty"`
	// Waits means that the last step is a wait, which gets the whole Timeout for itself.
	Waits bool `json:"waits,omitempty"`

	Ignore      []string      `json:"ignore,omitempty"`
	IgnoreWhere []string      `json:"ignore_where,omitempty"`
	Update      bool          `json:"update,omitempty"` // each check writes its golden file
	TypeDelay   time.Duration `json:"type_delay,omitempty"`
	SkipPauses  bool          `json:"skip_pauses,omitempty"` // see input.Sending
	Show        bool          `json:"show,omitempty"`        // return the screen's text after the steps

	Exec       *Exec         `json:"exec,omitempty"`
	Watch      Watch         `json:"watch,omitzero"`
	Modifier   string        `json:"modifier,omitempty"`
	Size       screen.Size   `json:"size,omitzero"`
	Scrollback bool          `json:"scrollback,omitempty"`
	Interval   time.Duration `json:"interval,omitempty"`
}

// minForInput is the minimum timeout for a request's input, because pacing is never cut short. So "type -t 0
// hello --wait x" types all of the text, and then checks the screen once.
const minForInput = 10 * time.Second

// SharesTimeout reports whether Timeout is for all the steps together. A request has one of three forms:
//
//	ptyctl press x             neither Show nor Waits
//	ptyctl press x --wait y    Waits, and with input also Show
//	ptyctl do --key x          Show alone: the steps share Timeout
func (r Request) SharesTimeout() bool { return r.Show && !r.Waits }

// InputLimit returns the timeout for all the steps except a final wait that has its own Timeout.
func (r Request) InputLimit() time.Duration {
	if r.SharesTimeout() {
		return r.Timeout
	}
	return max(r.Timeout, minForInput)
}

// Longest returns the maximum time that a host may spend on the request.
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

// A Watch says what an OpWatch waits for, up to the request's timeout. With no field set, the host responds immediately.
type Watch struct {
	// After is a frame number. The host waits for a later frame.
	After *int `json:"after,omitempty"`
	// Reported waits for the screen that follows the last status report.
	Reported bool `json:"reported,omitempty"`
	// Reacted waits until the program has reacted to the last input.
	Reacted bool `json:"reacted,omitempty"`
}

// Progress is the program's current frame and status, for a client that polls the host. See state.Report.
type Progress struct {
	Frame     int           `json:"frame"`
	Status    screen.Status `json:"status"`
	TurnEnded bool          `json:"turn_ended"`
	GaveUp    bool          `json:"gave_up"`
	Tasks     int           `json:"tasks"`
	Reports   int           `json:"reports"`
	Listening bool          `json:"listening"`
	// Behind means that the wait for Reacted ended before the program had reacted.
	Behind bool `json:"behind,omitempty"`
}

// An Outcome is how a wait step ended.
type Outcome string

// The outcomes.
const (
	Met      Outcome = "met"
	TimedOut Outcome = "timeout"
	Exited   Outcome = "exited"
)

// A Response is a host's answer. It includes the screen if the screen was requested, or to explain a failure.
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
	// Waiting says whether the program needs input. It is nil if that is unknown.
	Waiting *bool `json:"waiting,omitempty"`
	// Output is the output of an OpExec or an OpRead, and Dropped counts the lines that an OpRead has missed.
	Output  []byte `json:"output,omitempty"`
	Dropped int    `json:"dropped,omitempty"`

	Outcome Outcome       `json:"outcome,omitempty"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
	Match   *string       `json:"match,omitempty"` // the text that the last wait matched
	Groups  []string      `json:"groups,omitzero"` // the submatches of that wait's regular expression
	// StepLimit is the limit of a step-timeout, if that limit expired instead of the request's Timeout.
	StepLimit time.Duration `json:"step_limit,omitempty"`
	// Status is the exit status that an exit step has asked for, or the exit status of an OpExec's command.
	Status *int `json:"status,omitempty"`
	// Remark describes the program's state, to end the message about a wait that did not match. See state.Condition.
	Remark  string   `json:"remark,omitempty"`
	Diff    string   `json:"diff,omitempty"` // from the golden screen to the last screen, if a check has failed
	Step    int      `json:"step,omitempty"` // the step that failed, counted from 1
	Notices []string `json:"notices,omitempty"`
}
