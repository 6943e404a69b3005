package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A runCommand also has the flags of action.Rules.
type runCommand struct {
	Cwd        string        `short:"d" placeholder:"DIR" help:"Run the program in this folder."`
	Rows       int           `default:"40" help:"Screen height."`
	Cols       int           `default:"120" help:"Screen width."`
	Env        []string      `placeholder:"K=V" sep:"none" help:"Set a variable for the program."`
	Scrollback int           `default:"10000" help:"The number of scrollback lines to keep for capture and read."`
	TTL        time.Duration `name:"ttl" default:"24h" help:"End the session after this long without a command; 0 is never."`
	Record     string        `placeholder:"FILE" help:"Also write an asciicast v2 file."`
	Trace      string        `placeholder:"FILE" help:"Also write a line of JSON for each step and input, with its time and its reason."`
	Program    []string      `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

func (o *runCommand) run(c *invocation) error {
	opts, err := o.options(c.session)
	if err != nil {
		return err
	}
	plan, err := action.FromFlags(c.Parsed)
	if err == nil {
		err = plan.CheckOutputs(opts.Args, map[string]string{"--record": o.Record, "--trace": o.Trace})
	}
	if err != nil {
		return cli.Usagef("%v", err)
	}
	opts.Rules = plan.Rules
	id, pid, err := c.launch(opts)
	if err != nil {
		return err
	}
	err = report(c, struct {
		SessionID string `json:"session_id"`
		Pid       int    `json:"pid"`
	}{id, pid}, id)
	if err != nil && !errors.Is(err, cli.ErrReaderGone) { // without its id, nobody could ever kill it
		return errors.Join(err, c.sessions.Kill(id))
	}
	return err
}

// launch names a session that has no id by the variable. If the variable holds an id that an earlier
// run made up, and that session is open, launch makes up another. A name of the user's must be free.
func (c *invocation) launch(opts client.Options) (id string, pid int, err error) {
	if name := os.Getenv("PTYCTL_SESSION"); opts.ID == "" && folder.CheckID(name) == nil {
		if record, err := c.sessions.Read(name); err != nil || !record.IsIDRandom {
			opts.ID = name
		}
	}
	return c.sessions.Launch(opts)
}

func (o *runCommand) options(id *string) (opts client.Options, err error) {
	opts.Spec = child.Spec{Args: o.args(), Dir: o.Cwd, Env: o.Env, Size: screen.Size{Rows: o.Rows, Cols: o.Cols}}
	opts.Scrollback = o.Scrollback
	opts.TTL = o.TTL
	if err := opts.Check(); err != nil {
		return opts, cli.Usagef("%v", err)
	}
	if id != nil {
		if err := folder.CheckID(*id); err != nil {
			return opts, cli.Usagef("%v", err)
		}
		opts.ID = *id
	}
	if o.Scrollback < 0 {
		return opts, cli.Usagef("--scrollback cannot be negative")
	}
	opts.Records.Recording, err = absolute(o.Record)
	if err != nil {
		return opts, err
	}
	opts.Records.Trace, err = absolute(o.Trace)
	return opts, err
}

// absolute returns a path as the host needs it, which works in another folder. It leaves "" as it is.
func absolute(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}

// args returns the program and its arguments, from "run -- vim -n", or from "run vim -- -n" as agent-tui has it.
func (o *runCommand) args() []string {
	args := cli.Program(o.Program)
	dashesCameFirst := len(args) < len(o.Program)
	dashesAreSecond := len(args) > 1 && args[1] == "--"
	if dashesAreSecond && !dashesCameFirst {
		return slices.Delete(args, 1, 2)
	}
	return args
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
	const limit = time.Minute // the step has shorter limits of its own
	step := action.New("resize", fmt.Sprintf("%dx%d", size.Rows, size.Cols))
	id, _, err := c.call(wire.Request{Op: wire.OpAct, Steps: []action.Action{step}, Timeout: limit})
	if err != nil {
		return err
	}
	return report(c, struct {
		result
		screen.Size
	}{result{Success: true, SessionID: id}, size}, "")
}

// confirmation has the flags of every command that ends a program.
type confirmation struct {
	Yes    bool `short:"y" help:"Has no effect. It is accepted for agent-tui's scripts."`
	DryRun bool `help:"Only print the sessions that would be affected."`
}

// dryRun reports the session that is meant, if there is one, and leaves it alone.
func (c *invocation) dryRun() error {
	info, err := c.describe(nil)
	if err != nil {
		return err
	}
	return report(c, result{Success: true, SessionID: info.ID, DryRun: true}, info.ID)
}

type restartCommand struct{ confirmation }

func (o *restartCommand) run(c *invocation) error {
	if o.DryRun {
		return c.dryRun()
	}
	id, response, err := c.call(wire.Request{Op: wire.OpRestart})
	if err != nil {
		return err
	}
	record, err := c.sessions.Read(id)
	if err != nil {
		return err
	}
	return report(c, struct {
		result
		Pid     int    `json:"pid"`
		OldID   string `json:"old_session_id"` // agent-tui gives a new id, and these two keys
		NewID   string `json:"new_session_id"`
		Command string `json:"command"`
	}{result{Success: true, SessionID: id}, response.Pid, id, id, strings.Join(record.Args, " ")}, id)
}

type killCommand struct{ confirmation }

func (o *killCommand) run(c *invocation) error {
	if o.DryRun {
		return c.dryRun()
	}
	id, err := c.id(nil)
	if err != nil {
		return err
	}
	if err := c.sessions.Kill(id); err != nil {
		return err
	}
	return c.succeeded(id)
}
