// Command ptyctl keeps a program open on a pseudo-terminal, so that a script can look, act, wait and check.
package main

import (
	"errors"
	"os"
	"reflect"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/server"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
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
	Session *string `short:"s" placeholder:"ID" help:"The session. Default: $$PTYCTL_SESSION, else the active one."`
	Format  string  `short:"f" enum:"text,json,ansi,svg,png" default:"text" help:"text or json; for screenshot also ansi, svg or png."`
	JSON    bool    `help:"The same as --format json."`
	NoColor bool    `hidden:""` // agent-tui's; nothing here is coloured, and nothing asks
	NoInput bool    `hidden:""`
}

// grammar returns the commands. Modelling them all takes kong as long as the
// rest of a run, so if the arguments name one, it is the only one.
func grammar(args []string) (all []kong.Option) {
	named := commandOf(args)
	for _, c := range []struct {
		name, help string
		flags      command
	}{
		{"run", "Start a program in a new session, and print the session's id.", new(runCommand)},
		{"screenshot", "Print the screen.", new(screenshotCommand)},
		{"find", "Print the row and column of a text, counted from 0.", new(findCommand)},
		{"capture", "Write a snapshot, with scrollback, for vtrender -z.", new(captureCommand)},
		{"type", "Type text as it is.", new(typeCommand)},
		{"paste", "Paste text, in brackets if the program wants them.", new(pasteCommand)},
		{"press", "Press keys, such as Enter, Down, Ctrl+C or F5.", new(pressCommand)},
		{"click", "Click a cell, in a program that has turned the mouse on.", new(clickCommand)},
		{"scroll", "Turn the mouse wheel, or without a mouse press an arrow key.", new(scrollCommand)},
		{"wait", "Wait for a text, a stable screen or the program's exit.", new(waitCommand)},
		{"do", "Take several of ptycap's steps in one call, and print the screen.", new(doCommand)},
		{"resize", "Change the size of the screen.", new(resizeCommand)},
		{"restart", "End the program and run it again, in the same session.", new(restartCommand)},
		{"kill", "End the session and all its processes.", new(killCommand)},
		{"sessions", "List and manage sessions.", new(sessionsCommand)},
		{"daemon", "For scripts that were written for agent-tui.", new(daemonCommand)},
	} {
		flags := reflect.ValueOf(c.flags)
		if c.name == "do" {
			flags = action.WithFlags(c.flags, action.Steps)
		}
		option := kong.DynamicCommand(c.name, c.help, "", flags.Interface())
		if c.name == named {
			return []kong.Option{option}
		}
		all = append(all, option)
	}
	return all
}

const examples = `
  id=$(ptyctl run -- python3 -q)
  ptyctl -s "$id" wait '>>>'
  ptyctl -s "$id" type --enter '6*7' --wait '>>>'
  ptyctl -s "$id" do --line 'x = 5' --expect '>>>' --line 'x * x' --expect '>>>'
  ptyctl -s "$id" screenshot --format svg > python.svg
  ptyctl -s "$id" kill
`

func main() {
	server.ServeIfHost()
	os.Exit(cli.Main(cli.Tool{
		Name: "ptyctl", Summary: "Keep a terminal program open, to look at it, act on it and wait for it.",
		Examples: examples, UsageStatus: statusUsage, Args: phraseLast(os.Args[1:]), Grammar: grammar(os.Args[1:]), Streams: streams,
	}, &options{}))
}

// streams reports whether a command has nothing left to do once its reader has gone.
func streams(parsed *kong.Context) bool {
	if parsed.Selected() == nil {
		return false
	}
	switch selected := parsed.Selected().Target.Addr().Interface().(type) {
	case *captureCommand:
		return selected.Follow
	case *attachCommand:
		return true
	}
	return false
}

// A command is a pointer to a struct of kong flags.
type command interface {
	run(c *invocation) error
}

func (o *options) Run(env *cli.Env) (err error) {
	c := &invocation{Env: env, session: o.Session, format: o.Format}
	if o.JSON {
		c.format = "json"
	}
	if env.Parsed.Selected() == nil {
		return cli.Usagef("expected a command, such as run or screenshot; see ptyctl --help")
	}
	selected, ok := action.Own(env.Parsed.Selected().Target).Interface().(command)
	if _, draws := selected.(*screenshotCommand); !ok || !draws && c.format != "text" && c.format != "json" {
		return cli.Usagef("--format %s is for screenshot alone", c.format)
	}
	if c.sessions, err = client.Open(folder.Default()); err == nil {
		err = selected.run(c)
	}
	failure, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return err
	}
	status := map[wire.Class]int{
		wire.NoSession: statusNoSession, wire.Silent: statusNoSession, wire.Mismatch: statusMismatch, wire.Unsafe: statusUnsafe,
	}[failure.Class]
	env.Fail(&cli.ExitError{Status: max(status, failure.Status(), statusFailed), Err: err})
	return report(c, result{Error: err.Error()}, "")
}
