package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host"
	"terminal-capture/internal/vt/keys"
)

// maxScroll bounds the request that one command makes.
const maxScroll = 10000

// conditions are the flags of every command that sends input.
type conditions struct {
	If      *string  `placeholder:"TEXT" help:"Send only if TEXT is on the screen."`
	Wait    *string  `placeholder:"TEXT" help:"Then wait for TEXT that is new, and print the screen."`
	Regex   bool     `help:"The texts of --if and --wait are regular expressions."`
	Timeout duration `short:"t" default:"30000" help:"The limit, in milliseconds or as a duration."`
}

func (o conditions) send(c *client, inputs ...host.Input) error {
	request := host.Request{Op: host.OpAct, Inputs: inputs, Timeout: o.Timeout.Duration}
	for _, text := range []*string{o.If, o.Wait} {
		if text == nil {
			continue
		}
		if _, err := (host.Text{Text: *text, Regex: o.Regex}).Pattern(); err != nil {
			return cli.Usagef("%v", err)
		}
	}
	if o.If != nil {
		request.If = &host.Text{Text: *o.If, Regex: o.Regex}
	}
	if o.Wait != nil {
		request.Wait = &host.Wait{Goal: host.New, Text: host.Text{Text: *o.Wait, Regex: o.Regex}}
	}
	return c.act(request, true)
}

type textArgument struct {
	Text string `arg:"" help:"The text, or - for stdin."`
}

func (o textArgument) data() ([]byte, error) {
	if o.Text != "-" {
		return []byte(o.Text), nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, host.MaxText+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read stdin: %w", cli.Cause(err))
	} else if len(data) > host.MaxText {
		return nil, cli.Usagef("the text is longer than the limit of %d MiB", host.MaxText>>20)
	}
	return data, nil
}

type typeCommand struct {
	textArgument
	Enter bool `help:"Then press Enter, once the program has taken the text in."`
	conditions
}

func (o *typeCommand) run(c *client) error {
	data, err := o.data()
	if err != nil {
		return err
	} else if o.Enter {
		return o.send(c, host.Input{Kind: host.Line, Data: data})
	}
	return o.send(c, host.Input{Kind: host.Type, Data: data})
}

type pasteCommand struct {
	textArgument
	conditions
}

func (o *pasteCommand) run(c *client) error {
	data, err := o.data()
	if err != nil {
		return err
	}
	return o.send(c, host.Input{Kind: host.Paste, Data: data})
}

type pressCommand struct {
	Keys []string `arg:"" name:"key" sep:"none" help:"The keys, in order."`
	conditions
}

func (o *pressCommand) run(c *client) error {
	inputs := make([]host.Input, len(o.Keys))
	for i, name := range o.Keys {
		if _, err := keys.Parse(name); err != nil {
			return cli.Usagef("%v", err)
		}
		inputs[i] = host.Input{Kind: host.Key, Name: name}
	}
	return o.send(c, inputs...)
}

type clickCommand struct {
	Row    int    `arg:"" help:"Counted from 0."`
	Col    int    `arg:"" help:"Counted from 0."`
	Button string `enum:"left,middle,right" default:"left" help:"One of ${enum}."`
	conditions
}

func (o *clickCommand) run(c *client) error {
	return o.send(c, host.Input{Kind: host.Click, Name: o.Button, Row: &o.Row, Col: &o.Col})
}

type scrollCommand struct {
	Direction string `arg:"" enum:"up,down,left,right" help:"One of ${enum}."`
	Amount    *int   `arg:"" optional:"" help:"The number of steps. Default: 1."`
	Row       *int   `placeholder:"N" help:"Where the pointer is. Default: the middle."`
	Col       *int   `placeholder:"N" help:"Where the pointer is. Default: the middle."`
	conditions
}

func (o *scrollCommand) run(c *client) error {
	amount := *cmp.Or(o.Amount, new(1))
	if amount < 1 || amount > maxScroll {
		return cli.Usagef("the amount must be from 1 to %d, not %d", maxScroll, amount)
	}
	return o.send(c, slices.Repeat([]host.Input{{Kind: host.Scroll, Name: o.Direction, Row: o.Row, Col: o.Col}}, amount)...)
}
