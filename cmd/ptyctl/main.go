// Command ptyctl keeps a program open on a pseudo-terminal, so that a script can look, act, wait and check.
package main

import (
	"errors"
	"os"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host"
)

// The statuses that sysexits.h and env(1) give these failures.
const (
	statusFailed     = 1
	statusUsage      = 64
	statusNoSession  = 69
	statusMismatch   = 76
	statusUnsafe     = 77
	statusCannotExec = 126
	statusNotFound   = 127
)

type options struct {
	Session *string `short:"s" placeholder:"ID" help:"The session. Default: $$PTYCTL_SESSION, else the active one."`
	Format  string  `short:"f" enum:"text,json,ansi,svg,png" default:"text" help:"text or json; for screenshot also ansi, svg or png."`
	JSON    bool    `help:"The same as --format json."`
	NoColor bool    `hidden:""` // agent-tui's; nothing here is coloured, and nothing asks
	NoInput bool    `hidden:""`

	Start      runCommand        `cmd:"" name:"run" help:"Start a program in a new session, and print the session's id."`
	Screenshot screenshotCommand `cmd:"" help:"Print the screen."`
	Find       findCommand       `cmd:"" help:"Print the row and column of a text, counted from 0."`
	Capture    captureCommand    `cmd:"" help:"Write a snapshot, with scrollback, for vtrender -z."`
	Type       typeCommand       `cmd:"" help:"Type text as it is."`
	Paste      pasteCommand      `cmd:"" help:"Paste text, in brackets if the program wants them."`
	Press      pressCommand      `cmd:"" help:"Press keys, such as Enter, Down, Ctrl+C or F5."`
	Click      clickCommand      `cmd:"" help:"Click a cell, in a program that has turned the mouse on."`
	Scroll     scrollCommand     `cmd:"" help:"Turn the mouse wheel, or without a mouse press an arrow key."`
	Wait       waitCommand       `cmd:"" help:"Wait for a text, a stable screen or the program's exit."`
	Resize     resizeCommand     `cmd:"" help:"Change the size of the screen."`
	Restart    restartCommand    `cmd:"" help:"End the program and run it again, in the same session."`
	Kill       killCommand       `cmd:"" help:"End the session and all its processes."`
	Sessions   sessionsCommand   `cmd:"" help:"List and manage sessions."`
	Daemon     daemonCommand     `cmd:"" help:"For scripts that were written for agent-tui."`
}

const examples = `
  id=$(ptyctl run -- python3 -q)
  ptyctl -s "$id" wait '>>>'
  ptyctl -s "$id" type --enter '6*7' --wait '>>>'
  ptyctl -s "$id" screenshot --format svg > python.svg
  ptyctl -s "$id" kill
`

func main() {
	if len(os.Args) == 3 && os.Args[1] == host.Flag {
		if host.Serve(os.Args[2]) != nil { // it has told the command that started or killed it
			os.Exit(statusFailed)
		}
		return
	}
	os.Exit(cli.Main(cli.Tool{
		Name: "ptyctl", Summary: "Keep a terminal program open, to look at it, act on it and wait for it.",
		Examples: examples, UsageStatus: statusUsage,
	}, &options{}))
}

// A command is one of the fields of options.
type command interface {
	run(c *client) error
}

func (o *options) Run(env *cli.Env) (err error) {
	c := &client{Env: env, session: o.Session, format: o.Format}
	if o.JSON {
		c.format = "json"
	}
	if env.Parsed.Selected() == nil {
		return cli.Usagef("expected a command, such as run or screenshot; see ptyctl --help")
	}
	selected, ok := env.Parsed.Selected().Target.Addr().Interface().(command)
	if _, draws := selected.(*screenshotCommand); !ok || !draws && c.format != "text" && c.format != "json" {
		return cli.Usagef("--format %s is for screenshot alone", c.format)
	}
	if c.folder, err = host.OpenFolder(); err == nil {
		err = selected.run(c)
	}
	failure, ok := errors.AsType[*host.Error](err)
	if !ok {
		return err
	}
	status := map[host.Class]int{
		host.NoSession: statusNoSession, host.Silent: statusNoSession, host.Mismatch: statusMismatch, host.Unsafe: statusUnsafe,
		host.CannotExec: statusCannotExec, host.NotFound: statusNotFound,
	}[failure.Class]
	env.Fail(&cli.ExitError{Status: max(status, statusFailed), Err: err})
	return report(c, result{Error: err.Error()}, "")
}
