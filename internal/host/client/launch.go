package client

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
)

// Options describe a new session.
type Options struct {
	child.Spec
	ID         string // or "" for a random id
	Scrollback int
	TTL        time.Duration // or 0 for none
	Records    drive.Paths   // must be absolute paths
	Rules      []action.Rule
}

// Launch starts a host, which outlives this process, and returns once its
// program is running. The host is this executable again; see server.ServeIfHost.
func (c Client) Launch(opts Options) (id string, pid int, err error) {
	id = opts.ID
	if id == "" {
		id = folder.NewID()
	}
	opts.Dir, err = filepath.Abs(opts.Dir)
	if err != nil {
		return "", 0, fmt.Errorf("cannot find the current folder: %w", err)
	}
	start := wire.Start{
		Folder:     []byte(c.String()),
		Record:     []byte(opts.Records.Recording),
		Trace:      []byte(opts.Records.Trace),
		Rules:      opts.Rules,
		Scrollback: opts.Scrollback,
		TTL:        opts.TTL,
		IsIDRandom: opts.ID == "",
	}
	start.SetProgram(opts.Spec)

	conn, err := startHost(id)
	if err != nil {
		return "", 0, fmt.Errorf("cannot start a host process: %w", cli.Cause(err))
	}
	defer conn.Close()
	response, err := greet(conn, start)
	if err != nil {
		return "", 0, fmt.Errorf("the host process exited immediately: %w", err)
	}
	if response.Error != nil {
		return "", 0, response.Error
	}
	return id, response.Pid, nil
}

// greet tells a new host what to run, and returns its answer.
func greet(conn *os.File, start wire.Start) (wire.Response, error) {
	var response wire.Response
	if err := json.NewEncoder(conn).Encode(start); err != nil {
		return response, err
	}
	err := json.NewDecoder(conn).Decode(&response)
	return response, err
}

// startHost returns a socket whose other end is the host's stdin.
func startHost(id string) (*os.File, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	ours := os.NewFile(uintptr(pair[0]), "host")
	theirs := os.NewFile(uintptr(pair[1]), "stdin")
	defer theirs.Close()

	closeInheritedOnExec()
	host := &exec.Cmd{
		Path:        self,
		Args:        []string{"ptyctl", wire.HostFlag, id},
		Dir:         "/",
		Env:         os.Environ(), // keeps the caller's PWD, which exec would replace
		Stdin:       theirs,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := host.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	_ = host.Process.Release() // it only fails on Windows
	return ours, nil
}
