package main

import (
	"errors"
	"os"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/attach"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/term"
)

type attachCommand struct {
	idArgument
	DetachKeys []string `default:"Ctrl+P,Ctrl+B" placeholder:"KEY" help:"The sequence of keys that detaches."`
	Resize     bool     `help:"Give the session the size of this terminal."`
	NoTTY      bool     `short:"T" name:"no-tty" hidden:""` // agent-tui's
}

func (o *attachCommand) run(c *invocation) error {
	if o.NoTTY {
		return cli.Usagef(noPlainAttach)
	}
	detachKeys, err := legacyCodes(o.DetachKeys)
	if err != nil {
		return cli.Usagef("--detach-keys: %v", err)
	}
	hasTerminal := cli.IsTerminal(os.Stdin) && cli.IsTerminal(os.Stdout)
	if detachKeys == "" || !hasTerminal {
		return cli.Usagef("attach needs a terminal and a key sequence that detaches; in a script, use capture --follow")
	}
	id, err := c.id(o.ID)
	if err != nil {
		return err
	}

	ctx, stop := cli.Interruptible(c.Context)
	defer stop()
	opts := attach.Options{Client: c.sessions, ID: id, DetachKeys: detachKeys, Resize: o.Resize}
	detached, err := attach.Run(ctx, os.Stdin, os.Stdout, opts)
	if err != nil {
		return err
	}
	if detached {
		c.Warn("detached; session " + id + " is still open")
		return nil
	}
	c.Warn("the program has ended")
	return c.programStatus(id)
}

// legacyCodes returns what the keys send to a program that has set no mode. It also takes names such as ctrl-p.
func legacyCodes(names []string) (string, error) {
	var codes strings.Builder
	for _, name := range names {
		key, err := keys.Parse(strings.NewReplacer("ctrl-", "ctrl+", "Ctrl-", "ctrl+").Replace(name))
		if err != nil {
			return "", err
		}
		if err := key.Check(term.Modes{}); err != nil {
			return "", err
		}
		codes.WriteString(key.Encode(term.Modes{}))
	}
	return codes.String(), nil
}

// programStatus returns the error that passes on the exit status of a session's program.
func (c *invocation) programStatus(id string) error {
	info, err := c.sessions.Describe(id)
	if err != nil {
		return err
	}
	if info.ExitCode == nil {
		return errors.New("the program was killed or restarted, so it has no exit status of its own")
	}
	return &cli.ExitError{Status: *info.ExitCode}
}
