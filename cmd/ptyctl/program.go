package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

type runCommand struct {
	Cwd        string        `short:"d" placeholder:"DIR" help:"Run the program in this folder."`
	Rows       int           `default:"40" help:"Screen height."`
	Cols       int           `default:"120" help:"Screen width."`
	Env        []string      `placeholder:"K=V" sep:"none" help:"Set a variable for the program."`
	Scrollback int           `default:"10000" help:"Lines above the screen that capture gives."`
	TTL        time.Duration `name:"ttl" default:"24h" help:"End the session after this long without a command; 0 is never."`
	Record     string        `placeholder:"FILE" help:"Also write an asciicast v2 file."`
	Program    []string      `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

func (o *runCommand) run(c *invocation) error {
	args := cli.Program(o.Program)
	if len(args) == len(o.Program) && len(args) > 1 && args[1] == "--" { // run vim -- -n, as agent-tui has it
		args = slices.Delete(args, 1, 2)
	}
	opts := client.Options{Spec: child.Spec{Args: args, Dir: o.Cwd, Env: o.Env, Size: screen.Size{Rows: o.Rows, Cols: o.Cols}}, Scrollback: o.Scrollback, TTL: o.TTL}
	err := opts.Check()
	if c.session != nil && err == nil {
		opts.ID, err = *c.session, folder.CheckID(*c.session)
	}
	if err != nil {
		return cli.Usagef("%v", err)
	} else if o.Scrollback < 0 || o.TTL < 0 {
		return cli.Usagef("--scrollback and --ttl cannot be negative")
	}
	if o.Record != "" {
		if opts.Record, err = filepath.Abs(o.Record); err != nil {
			return err
		}
	}
	id, pid, err := c.sessions.Launch(opts)
	if failure, ok := errors.AsType[*wire.Error](err); ok && failure.Class == wire.NotFound && strings.Contains(args[0], " ") {
		return fmt.Errorf("%w; no shell is used, so give each word as an argument of its own", err)
	} else if err != nil {
		return err
	}
	err = report(c, struct {
		SessionID string `json:"session_id"`
		Pid       int    `json:"pid"`
	}{id, pid}, id)
	if err != nil && !errors.Is(err, cli.ErrReaderGone) { // nobody could ever kill it
		return errors.Join(err, c.sessions.Kill(id))
	}
	return err
}

type resizeCommand struct {
	Rows int `required:"" help:"Screen height."`
	Cols int `required:"" help:"Screen width."`
}

func (o *resizeCommand) run(c *invocation) error {
	size := screen.Size{Rows: o.Rows, Cols: o.Cols}
	if err := size.Check(); err != nil {
		return cli.Usagef("--%v", err)
	}
	id, _, err := c.call(wire.Request{Op: wire.OpResize, Size: size})
	return c.done(id, err)
}

type confirmation struct {
	Yes bool `short:"y" help:"Accepted for agent-tui's scripts; nothing is ever asked."`
}

type restartCommand struct{ confirmation }

func (*restartCommand) run(c *invocation) error {
	id, response, err := c.call(wire.Request{Op: wire.OpRestart})
	if err != nil {
		return err
	}
	return report(c, struct {
		result
		Pid int `json:"pid"`
	}{result{Success: true, SessionID: id}, response.Pid}, id)
}

type killCommand struct{ confirmation }

func (*killCommand) run(c *invocation) error {
	id, err := c.id(nil)
	if err == nil {
		err = c.sessions.Kill(id)
	}
	return c.done(id, err)
}
