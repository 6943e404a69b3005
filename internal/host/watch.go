package host

import (
	"context"
	"os"
	"syscall"

	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// A Watch says what an OpWatch waits for, up to the request's timeout. With no field set, it looks at once.
type Watch struct {
	// After is the number of a frame. The wait is for a later one.
	After *int `json:"after,omitempty"`
	// Reported waits for the screen that follows the last status report.
	Reported bool `json:"reported,omitempty"`
	// Uptake waits until the program has reacted to the last input.
	Uptake bool `json:"uptake,omitempty"`
}

// A Standing is how the program stands, for a client that follows it closely. See session.Progress.
type Standing struct {
	Frame     int           `json:"frame"`
	Status    screen.Status `json:"status"`
	TurnEnded bool          `json:"turn_ended"`
	GaveUp    bool          `json:"gave_up"`
	Tasks     int           `json:"tasks"`
	Reports   int           `json:"reports"`
	Listening bool          `json:"listening"`
	// Behind means that the wait for Uptake has not been met.
	Behind bool `json:"behind,omitempty"`
}

func watch(ctx context.Context, program *session.Session, request Request) Response {
	limited, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	var standing Standing
	if after := request.Watch.After; after != nil {
		standing.Frame = program.AwaitChange(limited, *after)
	}
	if request.Watch.Uptake {
		standing.Behind = program.AwaitUptake(limited) != nil
	}
	if request.Watch.Reported {
		program.AwaitReportedScreen(limited)
	}
	p := program.Progress()
	standing.Status, standing.TurnEnded, standing.Tasks, standing.Reports = p.Status, p.TurnEnded, p.Tasks, p.Reports
	standing.GaveUp, standing.Listening = p.GaveUp, program.Listening()
	response := describe(program, Response{Standing: &standing})
	if request.Scrollback {
		whole, cancel := context.WithTimeout(ctx, wholeFrame)
		defer cancel()
		response.Snapshot = program.Frame(whole, true).Snapshot()
	}
	return response
}

// Reserve makes callers that need a session to themselves take turns. The session need not exist yet.
func (f Folder) Reserve(ctx context.Context, id string) (release func(), err error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.file(id+turnSuffix), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	locked := make(chan error, 1)
	go func() { locked <- flock(file, syscall.LOCK_EX) }() // a lock cannot be interrupted, so at worst this ends with the process
	select {
	case err = <-locked:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	return func() {
		if _, _, err := f.inspect(id); err != nil { // no session has come of it
			_ = os.Remove(file.Name())
		}
		file.Close()
	}, err
}
