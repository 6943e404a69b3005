package client

import (
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
)

// Kill ends a session's processes and removes its files, whatever state its host is in.
func (c Client) Kill(id string) error {
	if err := folder.CheckID(id); err != nil {
		return err
	}
	record, err := c.ReadClaimed(id)
	if err != nil {
		return err
	}
	if record.HostLives {
		c.signalHost(id, syscall.SIGCONT) // resume a stopped host, because a host cleans up best itself
		_, err := c.callWithin(id, wire.Request{Op: wire.OpKill}, killTimeout)
		if err == nil {
			return c.awaitHostEnd(id, record)
		}
		if wire.IsClass(err, wire.Mismatch) { // a host of any release ends its session on SIGTERM
			c.signalHost(id, syscall.SIGTERM)
			if c.awaitHostEnd(id, record) == nil {
				return nil
			}
		}
		if wire.IsClass(err, wire.Failed) || wire.IsClass(err, wire.Denied) { // in a sandbox, the pids may belong to other processes
			return err
		}
		if err := errors.Join(c.killHost(id), c.awaitHostEnd(id, record)); err != nil {
			return err
		}
	}
	if err := record.Tree.End(child.DefaultGrace); err != nil {
		return err
	}
	return c.RemoveDead(id)
}

// signalHost returns the session's record, and whether there was a host to signal.
func (c Client) signalHost(id string, signal syscall.Signal) (record folder.Record, sent bool) {
	record, _ = c.Read(id)
	if !record.HostLives || record.Host <= 1 { // only the lock proves that the pid is still the host's
		return record, false
	}
	return record, syscall.Kill(record.Host, signal) == nil
}

// killHost kills a host that does not answer. The program's processes are killed first, because an orphan that has cleared its
// environment can be identified only as the host's child. The host is stopped meanwhile, so that it starts no more processes.
func (c Client) killHost(id string) error {
	record, stopped := c.signalHost(id, syscall.SIGSTOP)
	if !stopped {
		return nil
	}
	kill := func() { c.signalHost(id, syscall.SIGKILL) }
	return record.Tree.EndWithOwner(record.Host, kill, child.DefaultGrace)
}

// awaitHostEnd polls, because a host is not this process's child.
func (c Client) awaitHostEnd(id string, record folder.Record) error {
	deadline := time.Now().Add(killTimeout)
	for child.Alive(record.Host) || c.isStillLocked(id, record) {
		if time.Now().After(deadline) {
			return fmt.Errorf("cannot kill process %d, the host of session %s", record.Host, id)
		}
		time.Sleep(hostEndPause)
	}
	return nil
}

// isStillLocked reports whether the earlier record's host is alive. Unlike a pid, the lock is visible from any PID namespace.
func (c Client) isStillLocked(id string, earlier folder.Record) bool {
	record, _ := c.Read(id)
	return record.HostLives && record.Created.Equal(earlier.Created)
}

// A Failure is a session that could not be killed.
type Failure struct {
	ID  string
	Err error
}

// KillAll kills several sessions concurrently. A session that no longer exists is in neither list.
func (c Client) KillAll(ids []string) (killed []string, failures []Failure) {
	errs := make([]error, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		group.Go(func() { errs[i] = c.Kill(id) })
	}
	group.Wait()
	for i, id := range ids {
		switch {
		case errs[i] == nil:
			killed = append(killed, id)
		case !wire.IsClass(errs[i], wire.NoSession):
			failures = append(failures, Failure{ID: id, Err: errs[i]})
		}
	}
	return killed, failures
}
