package main

import (
	"fmt"

	"terminal-capture/internal/cli"
)

// There is no daemon. These commands give agent-tui's scripts what they expect of one.
type daemonCommand struct {
	Start      daemonStart  `cmd:"" help:"Do nothing, because ptyctl needs no daemon."`
	Foreground daemonRun    `cmd:"" name:"run" help:"Block until a signal or daemon stop."`
	Stop       daemonStop   `cmd:"" help:"End every session."`
	Restart    daemonStop   `cmd:"" help:"The same as stop."`
	Status     daemonStatus `cmd:"" help:"Print the folder and the number of sessions."`
}

func (o *daemonCommand) run(c *invocation) error { return o.Status.run(c) }

type daemonStart struct {
	Foreground bool `help:"The same as daemon run."`
}

func (o *daemonStart) run(c *invocation) error {
	if o.Foreground {
		return new(daemonRun).run(c)
	}
	return c.succeeded("")
}

type daemonRun struct{}

func (*daemonRun) run(c *invocation) error {
	ctx, stop := cli.Interruptible(c.Context)
	defer stop()
	if err := c.sessions.Idle(ctx.Done()); err != nil {
		return err
	}
	wasSignalled := ctx.Err() != nil
	if wasSignalled && runsAsAgentTUI() { // its sessions end with its daemon
		return (&cleanupCommand{All: true}).run(c)
	}
	return c.succeeded("")
}

type daemonStop struct {
	confirmation
	Force bool `hidden:""` // agent-tui's; stop always ends everything
}

func (o *daemonStop) run(c *invocation) error {
	if !o.DryRun {
		if err := c.sessions.Dismiss(); err != nil {
			return err
		}
	}
	cleanup := cleanupCommand{All: true, confirmation: o.confirmation}
	return cleanup.run(c)
}

type daemonStatus struct{}

func (*daemonStatus) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%d session(s) in %s; no daemon is needed", len(infos), c.sessions)
	return report(c, struct {
		Running  bool   `json:"running"`
		Sessions int    `json:"session_count"`
		Folder   string `json:"dir"`
	}{true, len(infos), c.sessions.String()}, text)
}
