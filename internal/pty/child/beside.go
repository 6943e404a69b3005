package child

import (
	"errors"
	"os/exec"
	"sync"
	"syscall"
)

// besides maps the pid of each command that RunBeside is waiting for to a channel for its exit status.
var besides = struct {
	sync.Mutex
	statuses map[int]chan syscall.WaitStatus
}{statuses: map[int]chan syscall.WaitStatus{}}

// RunBeside replaces cmd.Run in a process that may have a Child. The Child may reap the command before
// cmd.Wait does, and then forwards the exit status. The error is set only if there is no exit status.
func RunBeside(cmd *exec.Cmd) (syscall.WaitStatus, error) {
	reaped := make(chan syscall.WaitStatus, 1)
	besides.Lock()
	err := cmd.Start()
	if err == nil {
		besides.statuses[cmd.Process.Pid] = reaped
		defer takeBeside(cmd.Process.Pid)
	}
	besides.Unlock()
	if err != nil {
		return 0, err
	}
	err = cmd.Wait()
	switch {
	case errors.Is(err, syscall.ECHILD):
		return <-reaped, nil
	case cmd.ProcessState == nil:
		return 0, err
	}
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status, nil
}

// takeBeside removes and returns the channel for a process of RunBeside. It returns nil for any other process.
func takeBeside(pid int) chan<- syscall.WaitStatus {
	besides.Lock()
	defer besides.Unlock()
	reaped := besides.statuses[pid]
	delete(besides.statuses, pid)
	return reaped
}
