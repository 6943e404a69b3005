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
	StripANSI     bool             `name:"strip-ansi" help:"Print plain text, which is the default."`
	RetainANSI    bool             `name:"retain-ansi" help:"Keep colours and styles in text and JSON."`
	IncludeCursor bool             `help:"Print the cursor's position under the text. JSON always includes the position."`
	Where         *screen.Selector `placeholder:"SELECTOR" help:"Print only these cells, such as reverse or fg=1,row=2-5, with one line for each row that has such cells."`

	// agent-tui's, which are refused.
	Elements        bool    `short:"e" hidden:""`
	Accessibility   bool    `short:"a" hidden:""`
	InteractiveOnly bool    `hidden:""`
	Region          *string `hidden:""`
}

// A screenshot is the JSON of that command.
type screenshot struct {
	SessionID  string        `json:"session_id"`
	Screenshot string        `json:"screenshot"`
	Cursor     screen.Cursor `json:"cursor"`
	Size       screen.Size   `json:"size"`
	Title      string        `json:"title"`
	Status     screen.Status `json:"status"`
	Running    bool          `json:"running"`
	Waiting    *bool         `json:"waiting"`
	ExitCode   *int          `json:"exit_code"`
}

func (o *screenshotCommand) run(c *invocation) error {
	switch {
	case o.Elements || o.Accessibility || o.InteractiveOnly:
		return cli.Usagef("%s; remove that flag to print the screen", noElements)
	case o.Region != nil:
		return cli.Usagef(noRegions)
	case c.format == "png" && cli.IsTerminal(os.Stdout):
		return cli.Usagef("a PNG is not written to a terminal; redirect it to a file")
	case c.format == "text" && !o.RetainANSI && !o.IncludeCursor && o.Where == nil:
		return printText(c)
	}
	id, response, err := c.call(wire.Request{Op: wire.OpLook})
	if err != nil {
		return err
	}
	shown, err := client.Screen(response)
	if err != nil {
		return err
	}
	drawn, err := o.draw(c, shown)
	if err != nil {
		return err
	}
	if isPicture(c.format) {
		_, err := io.WriteString(c.Stdout, drawn)
		return err
	}
	text := drawn
	if o.IncludeCursor {
		text += fmt.Sprintf("cursor: row %d, col %d, visible %t", shown.Cursor.Row, shown.Cursor.Col, shown.Cursor.Visible)
	}
	return report(c, screenshot{
		SessionID:  id,
		Screenshot: strings.TrimSuffix(drawn, "\n"),
		Cursor:     shown.Cursor,
		Size:       shown.Size,
		Title:      shown.Title,
		Status:     shown.Status,
		Running:    response.ExitCode == nil,
		Waiting:    response.Waiting,
		ExitCode:   response.ExitCode,
	}, text)
}

// printText has the host render the screen, which saves playing a snapshot here.
func printText(c *invocation) error {
	_, response, err := c.call(wire.Request{Op: wire.OpText})
	if err != nil {
		return err
	}
	_, err = io.WriteString(c.Stdout, *response.Text)
	return err
}

func isPicture(format string) bool { return format == "svg" || format == "png" }

func (o *screenshotCommand) draw(c *invocation, shown screen.Screen) (string, error) {
	opts := render.Options{Format: "text", Where: o.Where, Picture: picture.Options{WholeGrid: true, Warn: c.Warn}}
	wantsStyles := c.format == "ansi" || o.RetainANSI
	switch {
	case isPicture(c.format), c.format == "marked":
		opts.Format = c.format
	case wantsStyles && !o.StripANSI:
		opts.Format = "ansi"
		for y := range shown.Lines { // a screenshot has the screen's own rows
			shown.Lines[y].Wrapped = false
		}
	}
	document, err := render.Document(nil, shown, opts)
	return string(document), err
}

type findCommand struct {
	Text  string           `arg:"" help:"The text."`
	Regex bool             `help:"The text is a regular expression."`
	Where *screen.Selector `placeholder:"SELECTOR" help:"Search only these cells, such as reverse or fg=1,row=2-5."`
	All   bool             `help:"Print every match, not only the first. JSON always lists every match."`
}

func (o *findCommand) run(c *invocation) error {
	pattern, err := match.Compile(o.Text, o.Regex)
	if err != nil {
		return cli.Usagef("%v", err)
	}
	_, response, err := c.call(wire.Request{Op: wire.OpLook})
	if err != nil {
		return err
	}
	if o.Where != nil {
		if err := o.Where.Check(response.Size); err != nil {
			return cli.Usagef("--where: %v", err)
		}
		pattern = pattern.Where(o.Where.On(response.Size))
	}
	shown, err := client.Screen(response)
	if err != nil {
		return err
	}
	places := []match.Place{} // not nil, which JSON would show as null
	for _, m := range pattern.Find(match.ScreenPage(shown), -1) {
		places = append(places, m.Place)
	}
	if len(places) == 0 {
		c.Fail(fmt.Errorf("%q is not on the screen", o.Text))
		return report(c, findResult{Matches: places}, "")
	}
	printed := places[:1]
	if o.All {
		printed = places
	}
	var text strings.Builder
	for _, place := range printed {
		fmt.Fprintln(&text, place.Row, place.Col)
	}
	return report(c, findResult{Found: true, Place: &places[0], Matches: places}, text.String())
}

type findResult struct {
	Found        bool          `json:"found"`
	*match.Place               // the first
	Matches      []match.Place `json:"matches"`
}

type captureCommand struct {
	Follow   bool          `help:"Write a snapshot at each change, until the program ends."`
	Interval time.Duration `default:"100ms" help:"The minimum time between snapshots."`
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
