package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/keys"
)

// conditions are the flags of every command that sends input.
type conditions struct {
	If         *string  `placeholder:"TEXT" help:"Send only if TEXT is on the screen."`
	Wait       *string  `xor:"wait" placeholder:"TEXT" help:"Then wait for TEXT that is new, and print the screen."`
	WaitStatus *string  `xor:"wait" placeholder:"STATES" help:"Then wait for the program to report one of these states, and print the screen."`
	WaitTitle  *string  `xor:"wait" placeholder:"RE" help:"Then wait for the title to match, and print the screen."`
	Where      *string  `placeholder:"SELECTOR" help:"Search only these cells. Applies to the first of --until, --text, --wait and --if that is given."`
	Regex      bool     `help:"Treat the texts to search for as regular expressions."`
	Timeout    duration `short:"t" default:"30000" help:"The time limit, in milliseconds or as a duration."`
}

func (o conditions) send(c *invocation, inputs ...action.Action) error {
	request, err := o.around(inputs...)
	if err != nil {
		return err
	}
	return c.act(request)
}

// around returns the request for the inputs, with the guard before them and the wait after them.
func (o conditions) around(inputs ...action.Action) (wire.Request, error) {
	var guard, wait []action.Action
	selector := o.Where // until it has been used
	if inputs[0].IsWait() {
		inputs = selecting(selector, inputs[0])
		selector = nil
	}
	switch {
	case o.Wait != nil:
		wait = selecting(selector, looking("expect", *o.Wait, o.Regex))
		selector = nil
	case o.WaitStatus != nil:
		wait = []action.Action{action.New("wait-status", *o.WaitStatus)}
	case o.WaitTitle != nil:
		wait = []action.Action{action.New("wait-title", *o.WaitTitle)}
	}
	if o.If != nil {
		guard = selecting(selector, looking("if", *o.If, o.Regex))
		selector = nil
	}
	if selector != nil {
		return wire.Request{}, cli.Usagef("--where needs a text to look for, such as that of --wait")
	}
	steps := slices.Concat(guard, inputs, wait)
	waits := steps[len(steps)-1].IsWait()
	return wire.Request{Steps: steps, Timeout: o.Timeout.Duration, Waits: waits, Show: wait != nil}, nil
}

type textArgument struct {
	Text string `arg:"" help:"The text, or - for stdin."`
}

func (o textArgument) data() ([]byte, error) {
	if o.Text != "-" {
		return []byte(o.Text), nil
	}
	return readStdin()
}

func readStdin() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, wire.MaxText+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read stdin: %w", cli.Cause(err))
	}
	if len(data) > wire.MaxText {
		return nil, cli.Usagef("the text is longer than the limit of %d MiB", wire.MaxText>>20)
	}
	return data, nil
}

type typeCommand struct {
	textArgument
	Enter     bool          `help:"Then press Enter."`
	Env       bool          `help:"The text names an environment variable. Type its value as a secret, which is masked in messages and recordings."`
	TypeDelay time.Duration `placeholder:"D" help:"A fixed pause after each character."`
	conditions
}

func (o *typeCommand) run(c *invocation) error {
	inputs, err := o.inputs()
	if err != nil {
		return err
	}
	request, err := o.around(inputs...)
	if err != nil {
		return err
	}
	request.TypeDelay = o.TypeDelay
	return c.act(request)
}

func (o *typeCommand) inputs() ([]action.Action, error) {
	if o.Env {
		secret, err := action.Parse("send-env", o.Text)
		switch {
		case err != nil:
			return nil, cli.Usagef("--env %s: %v", o.Text, errors.Unwrap(err))
		case o.Enter:
			return []action.Action{secret, action.New("key", "Enter")}, nil
		}
		return []action.Action{secret}, nil
	}
	data, err := o.data()
	if o.Enter {
		return []action.Action{{Name: "line", Text: data}}, err
	}
	return []action.Action{{Name: "send", Text: data}}, err
}

type pasteCommand struct {
	textArgument
	conditions
}

func (o *pasteCommand) run(c *invocation) error {
	data, err := o.data()
	if err != nil {
		return err
	}
	return o.send(c, action.Action{Name: "paste", Text: data})
}

type pressCommand struct {
	Keys    []string `arg:"" name:"key" sep:"none" help:"The keys, in order."`
	Hold    bool     `xor:"hold" help:"The key is Shift, Ctrl, Alt or Super. Keep it down for later keys and typed text."`
	Release bool     `xor:"hold" help:"Release a key that --hold pressed."`
	Until   *string  `xor:"hold" placeholder:"TEXT" help:"Press the key until TEXT is on the screen. Fail if an earlier screen reappears first."`
	Ignore  []string `placeholder:"REGEX" sep:"none" help:"With --until, ignore changes in matching text, such as a clock, when screens are compared."`
	conditions
}

func (o *pressCommand) run(c *invocation) error {
	if o.Hold || o.Release {
		return o.holdOrRelease(c)
	}
	if o.Until != nil {
		return o.pressUntil(c)
	}
	inputs := make([]action.Action, len(o.Keys))
	for i, name := range o.Keys {
		inputs[i] = action.New("key", keyFor(name))
	}
	return o.send(c, inputs...)
}

func (o *pressCommand) pressUntil(c *invocation) error {
	if len(o.Keys) > 1 {
		return cli.Usagef("--until takes one key")
	}
	name := strings.Replace(keyFor(o.Keys[0]), " ", "Space", 1)
	request, err := o.around(looking("key-until", name+" "+*o.Until, o.Regex))
	if err != nil {
		return err
	}
	request.Ignore = o.Ignore
	return c.act(request)
}

func (o *pressCommand) holdOrRelease(c *invocation) error {
	hasCondition := cmp.Or(o.If, o.Wait, o.WaitStatus, o.WaitTitle) != nil
	if len(o.Keys) > 1 || hasCondition {
		return cli.Usagef("--hold and --release take exactly one key, and cannot be used with --if or a wait")
	}
	modifier, err := keys.ParseModifier(o.Keys[0])
	if err != nil {
		return cli.Usagef("%v", err)
	}
	request := wire.Request{Op: wire.OpHold, Modifier: modifier}
	if o.Release {
		request.Op = wire.OpRelease
	}
	id, _, err := c.call(request)
	if err != nil {
		return err
	}
	return c.succeeded(id)
}

// A clickRow is a number. agent-tui's scripts may have an element in its place, such as @e1.
type clickRow int

func (r *clickRow) Decode(ctx *kong.DecodeContext) error {
	word := ctx.Scan.Pop().String()
	if strings.HasPrefix(word, "@") {
		return errors.New(noElements)
	}
	row, err := strconv.ParseInt(word, 0, 0)
	if err != nil {
		return fmt.Errorf("%q is not a number", word)
	}
	*r = clickRow(row)
	return nil
}

type clickCommand struct {
	Row    *clickRow `arg:"" optional:"" help:"Counted from 0."`
	Col    *int      `arg:"" optional:"" help:"Counted from 0."`
	Text   *string   `placeholder:"TEXT" help:"Instead of a cell, wait for TEXT and click it. Fail if it is on the screen more than once."`
	Button string    `enum:"left,middle,right" default:"left" help:"One of ${enum}."`
	conditions
}

func (o *clickCommand) run(c *invocation) error {
	switch {
	case o.Text != nil && o.Row == nil && o.Button == "left":
		return o.send(c, looking("click-text", *o.Text, o.Regex))
	case o.Text != nil && o.Row == nil:
		return cli.Usagef("--text clicks only with the left button; for another button, give the row and column that ptyctl find prints")
	case o.Text != nil || o.Col == nil:
		return cli.Usagef("click needs a row and a column, or --text")
	}
	return o.send(c, action.New("click", fmt.Sprintf("%d,%d,%s", *o.Row, *o.Col, o.Button)))
}

type scrollCommand struct {
	Direction string `arg:"" enum:"up,down,left,right" help:"One of ${enum}."`
	Amount    *int   `arg:"" optional:"" help:"The number of steps. Default: 1."`
	Row       *int   `placeholder:"N" help:"Where the pointer is. Default: the middle."`
	Col       *int   `placeholder:"N" help:"Where the pointer is. Default: the middle."`
	conditions
}

func (o *scrollCommand) run(c *invocation) error {
	place := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	amount := *cmp.Or(o.Amount, new(1))
	return o.send(c, action.New("scroll", fmt.Sprintf("%s,%d,%s,%s", o.Direction, amount, place(o.Row), place(o.Col))))
}
