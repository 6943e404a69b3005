package main

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
)

type sessionsCommand struct {
	List    listCommand    `cmd:"" default:"1" help:"List the sessions. This is the default."`
	Show    showCommand    `cmd:"" help:"Describe one session."`
	Switch  switchCommand  `cmd:"" help:"Make a session the active one."`
	Attach  attachCommand  `cmd:"" help:"Watch a session and type into it. Ctrl+P Ctrl+B detaches."`
	Cleanup cleanupCommand `cmd:"" help:"Remove the dead sessions, and end their processes."`

	Ls     listCommand   `cmd:"" hidden:""` // agent-tui's other names
	Select switchCommand `cmd:"" hidden:""`
}

func (o *sessionsCommand) run(c *invocation) error { return o.List.run(c) }

type listCommand struct{}

func (*listCommand) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	active := c.sessions.Active()
	return report(c, struct {
		Sessions []client.Info `json:"sessions"`
		Active   *string       `json:"active_session"`
	}{infos, nullIfEmpty(active)}, table(infos, active))
}

func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func table(infos []client.Info, active string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, info := range infos {
		state := string(info.State)
		if info.ExitCode != nil {
			state += fmt.Sprintf("(%d)", *info.ExitCode)
		}
		mark := "-"
		if info.ID == active {
			mark = "active"
		}
		size := fmt.Sprintf("%dx%d", info.Size.Rows, info.Size.Cols)
		columns := []string{info.ID, state, mark, strconv.Itoa(info.Pid), size, info.Created.Format(time.RFC3339), strconv.Quote(info.Command)}
		fmt.Fprintln(w, strings.Join(columns, "\t"))
	}
	w.Flush()
	return text.String()
}

type idArgument struct {
	ID *string `arg:"" optional:"" help:"The session."`
}

type showCommand struct{ idArgument }

func (o *showCommand) run(c *invocation) error {
	info, err := c.describe(o.ID)
	if err != nil {
		return err
	}
	active := c.sessions.Active()
	return report(c, struct {
		client.Info
		Session client.Info `json:"session"` // where agent-tui has the same keys
		Active  *string     `json:"active_session"`
	}{info, info, nullIfEmpty(active)}, table([]client.Info{info}, active))
}

type switchCommand struct {
	ID string `arg:"" help:"The session."`
}

func (o *switchCommand) run(c *invocation) error {
	if _, err := c.sessions.Call(o.ID, wire.Request{Op: wire.OpStatus}); err != nil {
		return err
	}
	if err := c.sessions.Switch(o.ID); err != nil {
		return err
	}
	return c.succeeded(o.ID)
}
