package client

import (
	"slices"
	"strings"
	"sync"
	"time"

	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
)

// A State is the state of a session and its host.
type State string

// The states.
const (
	Running      State = "running"
	Exited       State = "exited" // its screen can still be read
	Dead         State = "dead"   // its host was killed
	Unresponsive State = "unresponsive"
)

// Info describes a session.
type Info struct {
	ID       string      `json:"id"`
	Command  string      `json:"command"`
	Pid      int         `json:"pid"`
	Running  bool        `json:"running"`
	Created  time.Time   `json:"created_at"`
	Size     screen.Size `json:"size"`
	State    State       `json:"state"`
	ExitCode *int        `json:"exit_code"`
	Args     []string    `json:"args"`
	Dir      string      `json:"cwd"`
	HostPid  int         `json:"host_pid"`
}

// Describe returns what is known of a session, dead or alive.
func (c Client) Describe(id string) (Info, error) {
	if err := folder.CheckID(id); err != nil {
		return Info{}, err
	}
	record, err := c.ReadClaimed(id)
	if err != nil {
		return Info{}, err
	}
	info := Info{
		ID:      id,
		Command: strings.Join(record.Args, " "),
		Pid:     record.Tree.Leader,
		Created: record.Created.UTC().Truncate(time.Millisecond),
		Size:    record.Size,
		State:   Dead,
		Args:    record.Args,
		Dir:     record.Dir,
		HostPid: record.Host,
	}
	if !record.HostLives {
		return info, nil
	}
	if record.Host == 0 {
		return info, wire.Errorf(wire.NoSession, "session %s is still starting", id)
	}

	status, err := c.callWithin(id, wire.Request{Op: wire.OpStatus}, statusTimeout)
	if wire.IsClass(err, wire.NoSession) {
		_, err = c.Read(id) // the host has just died, or the session has just been removed
		return info, err
	}
	if err != nil {
		info.State = Unresponsive
		return info, nil
	}
	info.Size = status.Size
	info.ExitCode = status.ExitCode
	info.Running = status.ExitCode == nil
	info.State = Exited
	if info.Running {
		info.State = Running
	}
	return info, nil
}

// List describes every session, oldest first.
func (c Client) List() ([]Info, error) {
	ids, err := c.IDs()
	infos := make([]Info, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		group.Go(func() {
			if info, err := c.Describe(id); err == nil { // an error means that the session is starting, or has just been killed
				infos[i] = info
			}
		})
	}
	group.Wait()
	infos = slices.DeleteFunc(infos, func(info Info) bool { return info.ID == "" })
	slices.SortFunc(infos, func(a, b Info) int { return a.Created.Compare(b.Created) })
	return infos, err
}
