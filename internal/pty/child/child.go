// Package child runs a program on a pseudo-terminal, and ends its whole tree.
//
// A process may have one Child at a time, and must start nothing else
// meanwhile, because a Child reaps every process that ends below this one.
//
// The build tag macmodel gives a Linux build only the abilities of macOS, so
// that tests can run the logic for macOS without a Mac.
package child

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"syscall"

	"terminal-capture/internal/vt/screen"
)

// A Spec says what to run.
type Spec struct {
	Args []string    `json:"args"`
	Dir  string      `json:"dir"` // or "" for the current one
	Env  []string    `json:"env"` // NAME=VALUE, on top of this process's
	Size screen.Size `json:"size"`
	// Stdin, if set, takes the place of the terminal as the standard input.
	Stdin *os.File `json:"-"`
	// Piped gives the program this process's stdin and stderr, and a terminal that neither echoes nor adds CR.
	Piped bool `json:"-"`
}

// A Child is a running program. Its methods may be called concurrently.
type Child struct {
	*terminal
	tree    Tree
	monitor *monitor

	exited  chan struct{}
	status  int
	killed  bool          // a signal ended it
	reaped  chan struct{} // receives whenever a process has ended
	alone   chan struct{} // closed when this process has no children left
	stirred chan struct{} // receives whenever there has been input or output
}

// Start runs the program as the leader of a new session. If the program is at
// fault, the error is an *ExecError.
func Start(spec Spec) (*Child, error) {
	if err := checkDir(spec.Dir); err != nil {
		return nil, err
	}
	tree := Tree{Mark: markPrefix + rand.Text()[:12] + "=1", owner: os.Getpid(), earlier: adoptOrphans()}
	env := environment(spec, tree.Mark)
	path, err := lookPath(spec.Args[0], spec.Dir, env)
	if err != nil {
		return nil, &ExecError{spec.Args[0], err}
	}
	terminal, tty, err := openTerminal(spec.Size)
	if err != nil {
		return nil, fmt.Errorf("cannot open a pseudo-terminal: %w", err)
	}
	defer tty.Close()
	attr := &syscall.ProcAttr{Dir: spec.Dir, Env: env, Files: []uintptr{tty.Fd(), tty.Fd(), tty.Fd()}, Sys: sessionLeader()}
	if spec.Piped {
		terminal.passThrough()
		spec.Stdin, attr.Files[syscall.Stderr] = os.Stdin, uintptr(syscall.Stderr)
	}
	if spec.Stdin != nil {
		attr.Files[syscall.Stdin] = spec.Stdin.Fd()
		attr.Sys.Ctty = syscall.Stdout
	}
	tree.Leader, err = syscall.ForkExec(path, spec.Args, attr)
	if errors.Is(err, syscall.ENOEXEC) && isScript(path, spec.Dir) { // as execvp does
		tree.Leader, err = syscall.ForkExec("/bin/sh", append([]string{"sh", "--", path}, spec.Args[1:]...), attr)
	}
	if err != nil {
		terminal.hangUp()
		return nil, &ExecError{spec.Args[0], err}
	}
	if leader, ok := inspect(tree.Leader); ok {
		tree.Started = leader.started
	}
	c := &Child{
		terminal: terminal,
		tree:     tree,
		monitor:  newMonitor(newSampler(tree, terminal.probe)),
		exited:   make(chan struct{}),
		reaped:   make(chan struct{}, 1),
		alone:    make(chan struct{}),
		stirred:  make(chan struct{}, 1),
	}
	go c.reap()
	if !hasSubreaper {
		go c.track()
	}
	return c, nil
}

func checkDir(dir string) error {
	if dir == "" {
		return nil
	}
	if _, err := os.Stat(dir + "/."); err != nil {
		return fmt.Errorf("cannot work in the folder %q: %w", dir, errors.Unwrap(err))
	}
	return nil
}

// reap collects the program and every orphan that falls to this process. It
// ends when there are none left.
func (c *Child) reap() {
	defer close(c.alone)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
			continue
		case err != nil:
			return
		case pid == c.tree.Leader && !c.hasExited():
			c.status = status.ExitStatus()
			c.killed = status.Signaled()
			if c.killed {
				c.status = 128 + int(status.Signal())
			}
			close(c.exited)
			c.interruptRead()
		}
		notify(c.reaped)
	}
}

// Tree identifies the program's processes.
func (c *Child) Tree() Tree { return c.tree }

// Exited is closed when the program itself has ended.
func (c *Child) Exited() <-chan struct{} { return c.exited }

// Status waits for the program to end, and returns its exit status, or 128
// plus the number of the signal that ended it.
func (c *Child) Status() int {
	<-c.exited
	return c.status
}
