// Command ptyctl keeps a program open on a pseudo-terminal, so that a script can look, act, wait and check.
package main

import (
	"cmp"
	"errors"
	"os"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/server"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
)

// The statuses that sysexits.h gives these failures.
const (
	statusFailed    = 1
	statusUsage     = 64
	statusNoSession = 69
	statusMismatch  = 76
	statusUnsafe    = 77
)

type options struct {
	Session *string `short:"s" placeholder:"ID" help:"The session. Default: $$PTYCTL_SESSION, or else the active session."`
	Format  string  `short:"f" enum:"text,json,marked,ansi,svg,png" default:"text" help:"text or json; for screenshot also marked, ansi, svg or png."`
	JSON    bool    `help:"The same as --format json."`
	NoColor bool    `hidden:""` // agent-tui's; nothing here is coloured, and nothing asks
	NoInput bool    `hidden:""`
}

const examples = `
  id=$(ptyctl run -- python3 -q)
  ptyctl -s "$id" exec 'print(6*7)'
  ptyctl -s "$id" type --enter '6*7' --wait '>>>'
  ptyctl -s "$id" do --line 'x = 5' --expect '>>>' --line 'x * x' --expect '>>>'
  ptyctl -s "$id" screenshot --format svg > python.svg
  ptyctl -s "$id" kill
`

func main() {
	server.ServeIfHost()
	args := helpAsFlags(os.Args[1:])
	args = runFlagsFirst(args)
	args = protectDashText(args)
	os.Exit(cli.Main(cli.Tool{
		Name:          "ptyctl",
		Summary:       "Keep a terminal program running, so that later commands can read its screen and type into it.",
		CommonFlags:   []string{"line", "key", "wait", "expect", "check", "on", "do"},
		Examples:      examples,
		ExtraWordHint: quotingHint(commandOf(args)),
		UsageStatus:   statusUsage,
		Args:          args,
		Grammar:       grammar(commandOf(args)),
		Streams:       streams,
	}, &options{}))
}

func (o *options) Run(env *cli.Env) error {
	if env.Parsed.Selected() == nil {
		return cli.Usagef("expected a command, such as run or screenshot; see ptyctl --help")
	}
	c := &invocation{Env: env, session: o.Session, format: o.Format}
	if o.JSON {
		c.format = "json"
	}
	selected := action.Own(env.Parsed.Selected().Target).Interface().(command)
	_, draws := selected.(*screenshotCommand)
	if !draws && c.format != "text" && c.format != "json" {
		return cli.Usagef("--format %s works only with screenshot", c.format)
	}

	err := runInFolder(selected, c)
	failure, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return err
	}
	env.Fail(&cli.ExitError{Status: statusOf(failure), Err: err})
	return report(c, result{Error: err.Error()}, "")
}

// runInFolder opens the folder of sessions, if the command needs it, and runs the command.
func runInFolder(selected command, c *invocation) (err error) {
	if _, alone := selected.(standsAlone); alone {
		return selected.run(c)
	}
	if err := refuseRemoteDaemon(); err != nil {
		return err
	}
	c.sessions, err = client.Open(folderPath())
	if err != nil {
		return err
	}
	return selected.run(c)
}

func statusOf(failure *wire.Error) int {
	switch failure.Class {
	case wire.NoSession, wire.Silent, wire.Denied:
		return statusNoSession
	case wire.Unfinished:
		return drive.StatusTimeout
	case wire.Mismatch:
		return statusMismatch
	case wire.Unsafe:
		return statusUnsafe
	}
	return cmp.Or(failure.Status(), statusFailed)
}
