package main

import (
	"errors"
	"io"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host"
)

// quickScreenshot is the fast path of a plain screenshot, which scripts take
// most often. It reports whether it has done the whole job.
func quickScreenshot(args []string) bool {
	var c client
	named := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "-s" || arg == "--session") && i+1 < len(args) && c.session == nil:
			i++
			c.session = &args[i]
		case arg == "screenshot" && !named:
			named = true
		case arg != "--strip-ansi" || !named:
			return false
		}
	}
	var err error
	if !named {
		return false
	} else if c.folder, err = host.OpenFolder(); err != nil {
		return false
	}
	id, err := c.id(nil)
	text, ok := c.folder.Text(id)
	if err != nil || !ok {
		return false
	}
	_, err = io.WriteString(cli.Stdout, text)
	return err == nil || errors.Is(err, cli.ErrReaderGone)
}
