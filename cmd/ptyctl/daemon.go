package main

import (
	"fmt"

	"terminal-capture/internal/cli"
)

// There is no daemon. These commands give agent-tui's scripts what they expect of one.
type daemonCommand struct {
	Start  daemonStart  `cmd:"" help:"Succeed: nothing needs starting."`
	Stop   daemonStop   `cmd:"" help:"End every session."`
	Status daemonStatus `cmd:"" help:"Print the folder and the number of sessions."`
}

func (o *daemonCommand) run(c *invocation) error { return o.Status.run(c) }

type daemonStart struct {
	Foreground bool `help:"Block until a signal or daemon stop."`
}

func (o *daemonStart) run(c *invocation) error {
	if !o.Foreground {
		return c.done("", nil)
	}
	ctx, stop := cli.Interruptible(c.Context)
	defer stop()
	return c.done("", c.sessions.Idle(ctx.Done()))
}

type daemonStop struct {
	confirmation
	Force bool `hidden:""` // agent-tui's; stop always ends everything
}

func (*daemonStop) run(c *invocation) error {
	if err := c.sessions.Dismiss(); err != nil {
		return err
	}
	return (&cleanupCommand{All: true}).run(c)
}

type daemonStatus struct{}

func (*daemonStatus) run(c *invocation) error {
	infos, err := c.sessions.List()
	if err != nil {
		return err
	}
	return report(c, struct {
		Running  bool   `json:"running"`
		Sessions int    `json:"session_count"`
		Folder   string `json:"dir"`
	}{true, len(infos), c.sessions.String()}, fmt.Sprintf("%d session(s) in %s; no daemon is needed", len(infos), c.sessions))
}
