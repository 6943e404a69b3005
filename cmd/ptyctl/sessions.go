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
	"terminal-capture/internal/host/attach"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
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

func (o *sessionsCommand) run(c *invocation) error { return o.List.run(c) }

type listCommand struct{}

func (*listCommand) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	list := struct {
		Sessions []client.Info `json:"sessions"`
		Active   *string       `json:"active_session"`
	}{Sessions: infos}
	active := c.sessions.Active()
	if active != "" {
		list.Active = &active
	}
	return report(c, list, table(infos, active))
}

func table(infos []client.Info, active string) string {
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

func (o idArgument) describe(c *invocation) (client.Info, error) {
	id, err := c.id(o.ID)
	if err != nil {
		return client.Info{}, err
	}
	return c.sessions.Describe(id)
}

type showCommand struct{ idArgument }

func (o *showCommand) run(c *invocation) error {
	info, err := o.describe(c)
	if err != nil {
		return err
	}
	return report(c, info, table([]client.Info{info}, c.sessions.Active()))
}

type switchCommand struct {
	ID string `arg:"" help:"The session."`
}

func (o *switchCommand) run(c *invocation) error {
	_, err := c.sessions.Call(o.ID, wire.Request{Op: wire.OpStatus})
	if err == nil {
		err = c.sessions.Switch(o.ID)
	}
	return c.done(o.ID, err)
}

type attachCommand struct {
	idArgument
	DetachKeys []string `default:"Ctrl+P,Ctrl+B" placeholder:"KEY" help:"The keys that detach, one after the other."`
	Resize     bool     `help:"Give the session the size of this terminal."`
}

func (o *attachCommand) run(c *invocation) (err error) {
	opts := attach.Options{Client: c.sessions, Resize: o.Resize}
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
	info, err := c.sessions.Describe(opts.ID)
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

func (o *cleanupCommand) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	var ids []string
	for _, info := range infos {
		if o.All || info.State == client.Dead {
			ids = append(ids, info.ID)
		}
	}
	killed, failures := c.sessions.KillAll(ids)
	if len(failures) > 0 {
		return failures[0].Err
	}
	removed := append([]string{}, killed...)
	return report(c, struct {
		result
		Removed []string `json:"removed"`
	}{result{Success: true}, removed}, strings.Join(removed, "\n"))
}
