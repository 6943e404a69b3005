package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

const (
	// statusPatience is how long a listing waits for one host.
	statusPatience = 2 * time.Second
	// killPatience outlasts the time that a host gives its processes to go.
	killPatience = 7 * time.Second
	// hostEndPause is about as long as a host takes to go once it has answered.
	hostEndPause = 200 * time.Microsecond
)

// A State is how a session stands.
type State string

// The states.
const (
	Running      State = "running"
	Finished     State = "exited" // its screen can still be read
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
func (f Folder) Describe(id string) (Info, error) {
	if err := CheckID(id); err != nil {
		return Info{}, err
	}
	r, alive, err := f.inspectSettled(id)
	if err != nil {
		return Info{}, err
	}
	info := Info{
		ID: id, Command: strings.Join(r.Args, " "), Pid: r.Tree.Leader, Created: r.Created.UTC().Truncate(time.Millisecond),
		Size: r.Size, State: Dead, Args: r.Args, Dir: r.Dir, HostPid: r.Host,
	}
	if !alive {
		return info, nil
	} else if r.Host == 0 {
		return info, failf(NoSession, "session %s is still starting", id)
	}
	err = f.exchange(id, Request{Op: OpStatus}, statusPatience, func(status Response) error {
		info.Size, info.ExitCode = status.Size, status.ExitCode
		return nil
	})
	switch {
	case isClass(err, NoSession):
		_, _, err = f.inspect(id)
		return info, err
	case err != nil:
		info.State, info.Size = Unresponsive, r.Size
	case info.ExitCode != nil:
		info.State = Finished
	default:
		info.State, info.Running = Running, true
	}
	return info, nil
}

// inspectSettled never sees a record between its making and its locking, when it looks dead.
func (f Folder) inspectSettled(id string) (r record, alive bool, err error) {
	if r, alive, err = f.inspect(id); alive || err != nil {
		return r, alive, err
	}
	err = f.locked(func() error {
		r, alive, err = f.inspect(id)
		return err
	})
	return r, alive, err
}

func isClass(err error, class Class) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Class == class
}

// List describes every session, oldest first.
func (f Folder) List() ([]Info, error) {
	ids, err := f.names(recordSuffix)
	infos := make([]Info, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		group.Go(func() {
			if info, err := f.Describe(id); err == nil { // or it has just been killed
				infos[i] = info
			}
		})
	}
	group.Wait()
	infos = slices.DeleteFunc(infos, func(info Info) bool { return info.ID == "" })
	slices.SortFunc(infos, func(a, b Info) int { return a.Created.Compare(b.Created) })
	return infos, err
}

// Kill ends a session's processes and removes its files, whatever state its host is in.
func (f Folder) Kill(id string) error {
	if err := CheckID(id); err != nil {
		return err
	}
	r, alive, err := f.inspectSettled(id)
	if err != nil {
		return err
	}
	if alive {
		f.signalHost(id, syscall.SIGCONT) // a host that was stopped can still clean up best
		err := f.exchange(id, Request{Op: OpKill}, killPatience, func(Response) error { return nil })
		switch {
		case err == nil:
			return awaitHostEnd(id, r.Host)
		case isClass(err, Failed):
			return err
		}
		if err := errors.Join(f.killHost(id), awaitHostEnd(id, r.Host)); err != nil {
			return err
		}
	}
	if err := r.Tree.End(0, child.DefaultGrace); err != nil {
		return err
	}
	return f.locked(func() error {
		if _, alive, _ := f.inspect(id); alive { // a new session has its name
			return nil
		}
		return f.forget(id)
	})
}

// signalHost returns the session's record, and whether there was a host to signal.
func (f Folder) signalHost(id string, signal syscall.Signal) (r record, sent bool) {
	r, alive, _ := f.inspect(id) // the lock proves that the pid is still the host's
	return r, alive && r.Host > 1 && syscall.Kill(r.Host, signal) == nil
}

// killHost ends a host that does not answer. Its program's processes go first,
// because an orphan that has cleared its environment is known only as the host's
// child. The host is stopped meanwhile, so that it starts nothing more.
func (f Folder) killHost(id string) error {
	r, stopped := f.signalHost(id, syscall.SIGSTOP)
	if !stopped {
		return nil
	}
	defer f.signalHost(id, syscall.SIGKILL)
	return r.Tree.End(r.Host, child.DefaultGrace)
}

// awaitHostEnd polls, because a host is not this process's child.
func awaitHostEnd(id string, pid int) error {
	for deadline := time.Now().Add(killPatience); child.Alive(pid); time.Sleep(hostEndPause) {
		if time.Now().After(deadline) {
			return fmt.Errorf("cannot end process %d, the host of session %s", pid, id)
		}
	}
	return nil
}

// Cleanup kills the dead sessions, or all, and returns their ids.
func (f Folder) Cleanup(all bool) (removed []string, err error) {
	infos, err := f.List()
	infos = slices.DeleteFunc(infos, func(info Info) bool { return !all && info.State != Dead })
	errs := make([]error, len(infos))
	var group sync.WaitGroup
	for i, info := range infos {
		group.Go(func() { errs[i] = f.Kill(info.ID) })
	}
	group.Wait()
	removed = []string{}
	for i, info := range infos {
		if errs[i] == nil {
			removed = append(removed, info.ID)
		} else if err == nil && !isClass(errs[i], NoSession) {
			err = errs[i]
		}
	}
	return removed, err
}
