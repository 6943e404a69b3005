package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/secret"
)

// A duration is one of Go's, or a bare number of milliseconds.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	spelled := string(text)
	if _, err := strconv.ParseUint(spelled, 10, 64); err == nil {
		spelled += "ms"
	}
	if d.Duration, err = time.ParseDuration(spelled); err != nil || d.Duration < 0 {
		return fmt.Errorf("%q is not a number of milliseconds, or a duration such as 5s", text)
	}
	return nil
}

type waitCommand struct {
	Text    *string  `arg:"" optional:"" help:"The text to wait for."`
	Regex   bool     `help:"The text is a regular expression; ^ and $$ match at each line."`
	Gone    bool     `short:"g" xor:"goal" help:"Wait until the text is not on the screen."`
	New     bool     `xor:"goal" help:"Only text that is new since the last input counts."`
	Stable  bool     `xor:"goal" help:"Wait until the screen's text stops changing."`
	For     duration `default:"300ms" help:"How long a stable screen has not changed."`
	Ignore  []string `placeholder:"REGEX" sep:"none" help:"Text that --stable overlooks, such as a clock."`
	Exit    bool     `xor:"goal" help:"Wait until the program ends, and print its exit status."`
	Status  *string  `xor:"goal" aliases:"wait-status" placeholder:"STATES" help:"Wait until the program reports one of these, such as done,blocked."`
	Title   *string  `xor:"goal" aliases:"wait-title" placeholder:"RE" help:"Wait until the title matches RE."`
	Timeout duration `short:"t" default:"30000" help:"The limit, in milliseconds or as a duration."`
	Assert  bool     `help:"Exit 1 if the wait is not met, even when run as agent-tui."`
}

func (o *waitCommand) run(c *invocation) error {
	wait := &wire.Wait{Goal: wire.Present}
	switch {
	case o.Gone:
		wait.Goal = wire.Gone
	case o.New:
		wait.Goal = wire.New
	case o.Stable:
		wait = &wire.Wait{Goal: wire.Stable, For: o.For.Duration, Ignore: o.Ignore}
	case o.Exit:
		wait.Goal = wire.Exit
	case o.Status != nil:
		wait = &wire.Wait{Goal: wire.Status, Text: wire.Text{Text: *o.Status}}
	case o.Title != nil:
		wait = &wire.Wait{Goal: wire.Title, Text: wire.Text{Text: *o.Title}}
	}
	needsText := wait.Goal == wire.Present || o.Gone || o.New
	switch {
	case needsText != (o.Text != nil):
		return cli.Usagef("wait needs one of: a text, --stable, --exit, --status, --title")
	case len(o.Ignore) > 0 && !o.Stable:
		return cli.Usagef("--ignore is for --stable")
	case needsText:
		wait.Text = wire.Text{Text: *o.Text, Regex: o.Regex}
	}
	return c.act(wire.Request{Op: wire.OpAct, Wait: wait, Timeout: o.Timeout.Duration}, o.Assert || filepath.Base(os.Args[0]) != "agent-tui")
}

func checkWait(wait *wire.Wait) error {
	if wait == nil {
		return nil
	}
	a, err := wait.Action()
	if err == nil {
		err = a.Check()
	}
	if err == nil {
		_, err = match.CompileAll(wait.Ignore)
	}
	return err
}

// An actResult is the JSON of a command that sends or waits.
type actResult struct {
	result
	*waitResult
	ExitCode   *int    `json:"exit_code,omitempty"`
	Screenshot *string `json:"screenshot,omitempty"`
}

type waitResult struct {
	Found   bool         `json:"found"`
	Elapsed int64        `json:"elapsed_ms"`
	Outcome wire.Outcome `json:"outcome"`
	Match   *string      `json:"match,omitempty"`
}

// act makes a request that sends or waits. A failure comes with the screen, which shows its cause.
func (c *invocation) act(request wire.Request, mustMeet bool) error {
	if err := checkWait(request.Wait); err != nil {
		return cli.Usagef("%v", err)
	}
	id, response, problem := c.call(request)
	if problem != nil && response.Text == nil {
		return problem
	}
	r, text := actResult{result: result{SessionID: id}, ExitCode: response.ExitCode}, ""
	if response.Outcome != "" {
		r.waitResult = &waitResult{response.Outcome == wire.Met, response.Elapsed.Milliseconds(), response.Outcome, response.Match}
		problem = unmet(request, response)
	}
	if response.Text != nil {
		text, r.Screenshot = *response.Text, new(strings.TrimSuffix(*response.Text, "\n"))
	}
	if r.Success = problem == nil; r.Success {
		if request.Wait != nil && request.Wait.Goal == wire.Exit {
			text = strconv.Itoa(*response.ExitCode)
		}
		return report(c, r, text)
	}
	var secrets secret.Set
	for _, step := range request.Steps {
		secrets.Add(step.Secret())
	}
	problem = errors.New(secrets.Mask(problem.Error()))
	r.Error = problem.Error()
	if mustMeet {
		c.Fail(problem)
	} else {
		c.Warn(r.Error)
	}
	if c.format == "text" && text != "" {
		c.Show(strings.Split(*r.Screenshot, "\n"))
	}
	return report(c, r, "")
}

func unmet(request wire.Request, response wire.Response) error {
	if response.Outcome == wire.Met {
		return nil
	}
	switch wanted := wanted(request, response.Step); {
	case response.Outcome == wire.TimedOut:
		return fmt.Errorf("timed out after %v, waiting for %s; the session is still open", request.Timeout, wanted)
	case response.Outcome == wire.Exited && response.ExitCode != nil:
		return fmt.Errorf("the program ended with status %d, while waiting for %s", *response.ExitCode, wanted)
	default:
		return errors.New("the program was killed, while waiting for " + wanted)
	}
}

func wanted(request wire.Request, step int) string {
	if request.Wait == nil {
		return fmt.Sprintf("step %d (%v)", step, request.Steps[step-1])
	}
	form := map[wire.Goal]string{
		wire.Present: "%q", wire.New: "a new %q", wire.Gone: "%q to go", wire.Stable: "a stable screen%.0s", wire.Exit: "the program to end%.0s",
		wire.Status: "the status %q", wire.Title: "a title that matches %q",
	}[request.Wait.Goal]
	return fmt.Sprintf(form, request.Wait.Text.Text)
}
