package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/picture"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

type screenshotCommand struct {
	StripANSI     bool `name:"strip-ansi" help:"Print plain text, which is the default."`
	RetainANSI    bool `name:"retain-ansi" help:"Keep colours and styles in text and JSON."`
	IncludeCursor bool `help:"Print the cursor's position under the text. JSON always has it."`
}

func (c *invocation) look() (id string, response wire.Response, shown screen.Screen, err error) {
	if id, response, err = c.call(wire.Request{Op: wire.OpLook}); err == nil {
		shown, err = client.Screen(response)
	}
	return id, response, shown, err
}

func (o *screenshotCommand) run(c *invocation) error {
	isPicture := c.format == "svg" || c.format == "png"
	if c.format == "png" && cli.IsTerminal(os.Stdout) {
		return cli.Usagef("a PNG is not written to a terminal; redirect it to a file")
	}
	if c.format == "text" && !o.RetainANSI && !o.IncludeCursor {
		_, response, err := c.call(wire.Request{Op: wire.OpText})
		if err == nil {
			_, err = io.WriteString(c.Stdout, *response.Text)
		}
		return err
	}
	id, response, shown, err := c.look()
	if err != nil {
		return err
	}
	opts := render.Options{Format: "text", Picture: picture.Options{WholeGrid: true, Warn: c.Warn}}
	if isPicture {
		opts.Format = c.format
	} else if (c.format == "ansi" || o.RetainANSI) && !o.StripANSI {
		opts.Format = "ansi"
		for y := range shown.Lines { // a screenshot has the screen's own rows
			shown.Lines[y].Wrapped = false
		}
	}
	document, err := render.Document(nil, shown, opts)
	drawn := string(document)
	if err != nil {
		return err
	} else if isPicture {
		_, err = io.WriteString(c.Stdout, drawn)
		return err
	}
	text := drawn
	if o.IncludeCursor {
		text += fmt.Sprintf("cursor: row %d, col %d, visible %t", shown.Cursor.Row, shown.Cursor.Col, shown.Cursor.Visible)
	}
	return report(c, struct {
		SessionID  string        `json:"session_id"`
		Screenshot string        `json:"screenshot"`
		Cursor     screen.Cursor `json:"cursor"`
		Size       screen.Size   `json:"size"`
		Title      string        `json:"title"`
		Status     screen.Status `json:"status"`
		Running    bool          `json:"running"`
		ExitCode   *int          `json:"exit_code"`
	}{id, strings.TrimSuffix(drawn, "\n"), shown.Cursor, shown.Size, shown.Title, shown.Status, response.ExitCode == nil, response.ExitCode}, text)
}

type findCommand struct {
	Text  string `arg:"" help:"The text."`
	Regex bool   `help:"The text is a regular expression."`
	All   bool   `help:"Print every place, not only the first. JSON always has them."`
}

func (o *findCommand) run(c *invocation) error {
	pattern, err := match.Compile(o.Text, o.Regex)
	if err != nil {
		return cli.Usagef("%v", err)
	}
	_, _, shown, err := c.look()
	if err != nil {
		return err
	}
	found := struct {
		Found bool `json:"found"`
		*match.Place
		Matches []match.Place `json:"matches"`
	}{Matches: pattern.Locate(shown)}
	var text strings.Builder
	for i, place := range found.Matches {
		if found.Found, found.Place = true, &found.Matches[0]; i == 0 || o.All {
			fmt.Fprintln(&text, place.Row, place.Col)
		}
	}
	if !found.Found {
		c.Fail(fmt.Errorf("%q is not on the screen", o.Text))
	}
	return report(c, found, text.String())
}

type captureCommand struct {
	Follow   bool          `help:"Write a snapshot at each change, until the program ends."`
	Interval time.Duration `default:"100ms" help:"The least time between snapshots."`
}

func (o *captureCommand) run(c *invocation) error {
	write := func(response wire.Response) error {
		_, err := c.Stdout.Write(append(response.Snapshot, 0))
		return err
	}
	c.format = "text" // no JSON may get in among the snapshots
	if o.Follow {
		id, err := c.id(nil)
		if err != nil {
			return err
		}
		return c.sessions.Follow(id, true, o.Interval, write)
	}
	_, response, err := c.call(wire.Request{Op: wire.OpLook, Scrollback: true})
	if err != nil {
		return err
	}
	return write(response)
}
