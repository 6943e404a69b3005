package main

import (
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/pty/action"
)

// A command is a pointer to a struct of kong flags.
type command interface {
	run(c *invocation) error
}

// standsAlone is a command that works without the folder of sessions. It embeds noFolder.
type standsAlone interface{ needsNoFolder() }

type noFolder struct{}

func (noFolder) needsNoFolder() {}

// A definition is one row of the table of commands.
type definition struct {
	name  string
	help  string
	flags command
}

// commands returns the table, with flags that nothing has been parsed into.
func commands() []definition {
	return []definition{
		{"run", "Start a program in a new session, and print its id.", new(runCommand)},
		{"exec", "Run one command, print its output, and exit with its status.", new(execCommand)},
		{"read", "Print the lines that are new since the last read or exec.", new(readCommand)},
		{"screenshot", "Print the screen.", new(screenshotCommand)},
		{"find", "Print the row and column of a text, counted from 0.", new(findCommand)},
		{"capture", "Write a snapshot, with scrollback, for vtrender -z.", new(captureCommand)},
		{"type", "Type text literally.", new(typeCommand)},
		{"paste", "Paste text, with bracketed paste if it is enabled.", new(pasteCommand)},
		{"press", "Press keys, such as Enter, Down, Ctrl+C or F5.", new(pressCommand)},
		{"click", "Click a cell or a text. The program must use the mouse.", new(clickCommand)},
		{"scroll", "Turn the mouse wheel, or else press an arrow key.", new(scrollCommand)},
		{"wait", "Wait for a text, a stable screen or the program's exit.", new(waitCommand)},
		{"do", "Run several of ptycap's steps, and print the screen.", new(doCommand)},
		{"resize", "Change the size of the screen.", new(resizeCommand)},
		{"restart", "End the program and run it again, in the same session.", new(restartCommand)},
		{"kill", "End the session and all its processes.", new(killCommand)},
		{"sessions", "List and manage sessions.", new(sessionsCommand)},
		{"env", "Print the sessions directory and the variables in use.", new(envCommand)},

		// These are for scripts that were written for agent-tui.
		{"daemon", "For scripts that were written for agent-tui.", new(daemonCommand)},
		{"input", "The same as type.", new(inputCommand)},
		{"version", "Print the version.", new(versionCommand)},
		{"completions", "Print a completion script.", new(completionsCommand)},
		{"live", "Refused: " + noLivePreview, &refusedCommand{reason: noLivePreview}},
		{"action", "Refused: " + noElements, &refusedCommand{reason: noElements}},
		{"scroll-into-view", "Refused: " + noElements, &refusedCommand{reason: noElements}},
	}
}

// unlisted are the commands that the help leaves out.
var unlisted = []string{"daemon", "input", "version", "completions", "live", "action", "scroll-into-view"}

// grammar returns the command of that name, or all if there is none. Modelling
// them all takes kong as long as the rest of a run.
func grammar(named string) []kong.Option {
	for _, d := range commands() {
		if d.name == named {
			return []kong.Option{d.option()}
		}
	}
	var all []kong.Option
	for _, d := range commands() {
		all = append(all, d.option())
	}
	return all
}

func (d definition) option() kong.Option {
	flags := reflect.ValueOf(d.flags)
	switch d.name {
	case "do":
		flags = action.WithFlags(d.flags, action.Steps)
	case "run":
		flags = action.WithFlags(d.flags, action.Rules)
	}
	var tags []string
	if slices.Contains(unlisted, d.name) {
		tags = []string{`hidden:""`}
	}
	return kong.DynamicCommand(d.name, d.help, "", flags.Interface(), tags...)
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
