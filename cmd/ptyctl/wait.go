package main

import (
	"fmt"
	"strconv"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
)

// A duration is one of Go's, or a bare number of milliseconds.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	spelled := string(text)
	if _, err := strconv.ParseUint(spelled, 10, 64); err == nil {
		spelled += "ms"
	}
	d.Duration, err = cli.ParseDuration(spelled)
	if err != nil {
		return fmt.Errorf("%q is not a number of milliseconds, or a duration such as 5s", text)
	}
	return nil
}

type waitCommand struct {
	Text    *string  `arg:"" optional:"" help:"The text to wait for."`
	Regex   bool     `help:"The text is a regular expression; ^ and $$ match at each line."`
	Where   *string  `placeholder:"SELECTOR" help:"Search only these cells, such as reverse or fg=1,row=2-5."`
	Gone    bool     `short:"g" xor:"goal" help:"Wait until the text is not on the screen."`
	New     bool     `xor:"goal" help:"Match only text that is new since the last input."`
	Stable  bool     `xor:"goal" help:"Wait until the screen's text stops changing."`
	For     duration `default:"300ms" help:"How long the screen must stay unchanged for --stable."`
	Ignore  []string `placeholder:"REGEX" sep:"none" help:"With --stable, ignore changes in matching text, such as a clock."`
	Input   bool     `xor:"goal" help:"Wait until the program needs input, and print the cursor's line."`
	Exit    bool     `xor:"goal" help:"Wait until the program ends, and print its exit status."`
	Status  *string  `xor:"goal" aliases:"wait-status" placeholder:"STATES" help:"Wait until the program reports one of these states, such as done,blocked."`
	Title   *string  `xor:"goal" aliases:"wait-title" placeholder:"RE" help:"Wait until the window title matches RE."`
	Timeout duration `short:"t" default:"30000" help:"The time limit, in milliseconds or as a duration."`
	Assert  bool     `help:"Exit 1 if the wait times out, even when ptyctl runs under the name agent-tui."`
	Element *string  `short:"e" hidden:""` // agent-tui's
}

func (o *waitCommand) run(c *invocation) error {
	if o.Element != nil {
		return cli.Usagef("-e: %s; wait takes the text itself", noElements)
	}
	wait, needsText := o.step()
	switch {
	case needsText != (o.Text != nil):
		return cli.Usagef("wait needs one of: a text, --stable, --input, --exit, --status, --title")
	case len(o.Ignore) > 0 && !o.Stable:
		return cli.Usagef("--ignore works only with --stable")
	case o.Where != nil && !needsText:
		return cli.Usagef("--where works only when waiting for a text")
	case needsText:
		wait = looking(wait.Name, *o.Text, o.Regex)
	}
	request := wire.Request{Steps: selecting(o.Where, wait), Waits: true, Ignore: o.Ignore, Timeout: o.Timeout.Duration}
	if runsAsAgentTUI() && !o.Assert {
		return c.actOr(request, func(problem error) { c.Warn(problem.Error()) })
	}
	return c.act(request)
}

// step returns the wait that the flags name, without the argument's text if it needs that.
func (o *waitCommand) step() (wait action.Action, needsText bool) {
	switch {
	case o.Stable:
		return action.New("wait-stable", o.For.String()), false
	case o.Input:
		return action.New("wait-input", ""), false
	case o.Exit:
		return action.New("wait-exit", ""), false
	case o.Status != nil:
		return action.New("wait-status", *o.Status), false
	case o.Title != nil:
		return action.New("wait-title", *o.Title), false
	case o.Gone:
		return action.New("wait-gone", ""), true
	case o.New:
		return action.New("expect", ""), true
	}
	return action.New("wait", ""), true
}
