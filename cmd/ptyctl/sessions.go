package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host"
	"terminal-capture/internal/host/attach"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/term"
)

type sessionsCommand struct {
	List    listCommand    `cmd:"" default:"1" help:"List the sessions. This is the default."`
	Show    showCommand    `cmd:"" help:"Describe one session."`
	Switch  switchCommand  `cmd:"" help:"Make a session the active one."`
	Attach  attachCommand  `cmd:"" help:"Watch a session and type into it. Ctrl+P Ctrl+B detaches."`
	Cleanup cleanupCommand `cmd:"" help:"Remove the dead sessions, and end their processes."`
}

func (o *sessionsCommand) run(c *client) error { return o.List.run(c) }

type listCommand struct{}

func (*listCommand) run(c *client) error {
	infos, err := c.folder.List()
	if err != nil {
		return err
	}
	list := struct {
		Sessions []host.Info `json:"sessions"`
		Active   *string     `json:"active_session"`
	}{Sessions: infos}
	active := c.folder.Active()
	if active != "" {
		list.Active = &active
	}
	return report(c, list, table(infos, active))
}

func table(infos []host.Info, active string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, info := range infos {
		mark, state, command := "-", string(info.State), strconv.Quote(info.Command)
		if info.ID == active {
			mark = "active"
		}
		if info.ExitCode != nil {
			state += fmt.Sprintf("(%d)", *info.ExitCode)
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%dx%d\t%s\t%s\n",
			info.ID, state, mark, info.Pid, info.Size.Rows, info.Size.Cols, info.Created.Format(time.RFC3339), command)
	}
	w.Flush()
	return text.String()
}

type idArgument struct {
	ID *string `arg:"" optional:"" help:"The session."`
}

func (o idArgument) describe(c *client) (host.Info, error) {
	id, err := c.id(o.ID)
	if err != nil {
		return host.Info{}, err
	}
	return c.folder.Describe(id)
}

type showCommand struct{ idArgument }

func (o *showCommand) run(c *client) error {
	info, err := o.describe(c)
	if err != nil {
		return err
	}
	return report(c, info, table([]host.Info{info}, c.folder.Active()))
}

type switchCommand struct {
	ID string `arg:"" help:"The session."`
}

func (o *switchCommand) run(c *client) error {
	_, err := c.folder.Call(o.ID, host.Request{Op: host.OpStatus})
	if err == nil {
		err = c.folder.Switch(o.ID)
	}
	return c.done(o.ID, err)
}

type attachCommand struct {
	idArgument
	DetachKeys []string `default:"Ctrl+P,Ctrl+B" placeholder:"KEY" help:"The keys that detach, one after the other."`
	Resize     bool     `help:"Give the session the size of this terminal."`
}

func (o *attachCommand) run(c *client) (err error) {
	opts := attach.Options{Folder: c.folder, Resize: o.Resize}
	for _, name := range o.DetachKeys {
		key, err := keys.Parse(strings.Replace(name, "ctrl-", "ctrl+", 1))
		if err == nil {
			err = key.Check(term.Modes{})
		}
		if err != nil {
			return cli.Usagef("--detach-keys: %v", err)
		}
		opts.DetachKeys += key.Encode(term.Modes{})
	}
	if opts.DetachKeys == "" || !cli.IsTerminal(os.Stdin) || !cli.IsTerminal(os.Stdout) {
		return cli.Usagef("attach needs a terminal, and keys to detach with; a script can use capture --follow")
	}
	if opts.ID, err = c.id(o.ID); err != nil {
		return err
	}
	ctx, stop := cli.Interruptible(c.Context)
	defer stop()
	detached, err := attach.Run(ctx, os.Stdin, os.Stdout, opts)
	if detached {
		c.Warn("detached; session " + opts.ID + " is still open")
	}
	if detached || err != nil {
		return err
	}
	c.Warn("the program has ended")
	info, err := c.folder.Describe(opts.ID)
	if err == nil && info.ExitCode == nil {
		return errors.New("it was killed or restarted, so it has no status of its own")
	} else if err != nil {
		return err
	}
	return &cli.ExitError{Status: *info.ExitCode}
}

type cleanupCommand struct {
	All bool `help:"Kill the live sessions too."`
	confirmation
}

func (o *cleanupCommand) run(c *client) error {
	removed, err := c.folder.Cleanup(o.All)
	if err != nil {
		return err
	}
	return report(c, struct {
		result
		Removed []string `json:"removed"`
	}{result{Success: true}, removed}, strings.Join(removed, "\n"))
}
