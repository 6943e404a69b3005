package main

import (
	"slices"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
)

// A doCommand also has the flags of action.Steps.
type doCommand struct {
	Timeout     duration      `short:"t" default:"30000" help:"The time limit for all the steps, in milliseconds or as a duration."`
	TypeDelay   time.Duration `placeholder:"D" help:"A fixed pause after each character."`
	Ignore      []string      `placeholder:"REGEX" sep:"none" help:"Ignore changes in matching text, such as a clock, when screens are compared."`
	IgnoreWhere []string      `placeholder:"SELECTOR" sep:"none" help:"Ignore these cells, such as row=0,col=60-79, when screens are compared."`
	Update      bool          `help:"Make each --check write its golden file, and list the files that changed."`
}

func (o *doCommand) run(c *invocation) error {
	plan, err := action.FromFlags(c.Parsed)
	if err != nil {
		return cli.Usagef("%v", err)
	}
	switch {
	case len(plan.Rules) > 0 || plan.Until != nil || plan.Interact:
		return cli.Usagef("ptyctl do accepts only steps, and not rules, until or interact; give rules to ptyctl run")
	case len(plan.Env) > 0:
		return cli.Usagef("ptyctl do cannot apply a script's env line, because the program is already running; give --env to ptyctl run")
	case len(plan.Steps) == 0:
		return cli.Usagef("ptyctl do needs a step, such as --line or --expect; see ptyctl do --help")
	}
	for i, step := range plan.Steps {
		if !step.Stdin {
			continue
		}
		plan.Steps[i].Text, err = readStdin()
		if err != nil {
			return err
		}
	}
	return c.act(wire.Request{
		Steps:       plan.Steps,
		Ignore:      slices.Concat(o.Ignore, plan.Ignore),
		IgnoreWhere: slices.Concat(o.IgnoreWhere, plan.IgnoreWhere),
		Update:      o.Update,
		TypeDelay:   o.TypeDelay,
		Timeout:     o.Timeout.Duration,
		Show:        true,
	})
}
