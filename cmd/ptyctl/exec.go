package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/repl"
)

type execCommand struct {
	Command  string   `arg:"" help:"The command, as one argument."`
	Prompt   *string  `placeholder:"RE" help:"A regular expression that matches the prompt, up to the cursor. By default, the prompt is learnt."`
	Status   *string  `xor:"status" placeholder:"QUERY" help:"A command that prints the last exit status, such as 'echo $$?'. Needed behind ssh."`
	NoStatus bool     `xor:"status" help:"Do not ask for the exit status."`
	Timeout  duration `short:"t" default:"30000" help:"The time limit, in milliseconds or as a duration."`
}

func (o *execCommand) request() (request wire.Request, err error) {
	command := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(o.Command)
	exec := wire.Exec{Command: []byte(command), Prompt: o.Prompt, NoStatus: o.NoStatus}
	_, exec.Status, err = repl.ParseFlags(o.Prompt, o.Status)
	switch {
	case err != nil:
		return request, cli.Usagef("%v", err)
	case strings.TrimSpace(command) == "":
		return request, cli.Usagef("the command is empty; to press Enter, use ptyctl press Enter")
	case o.Timeout.Duration == 0:
		return request, cli.Usagef("--timeout must be more than 0")
	}
	return wire.Request{Op: wire.OpExec, Exec: &exec, Timeout: o.Timeout.Duration}, nil
}

// run writes the output as it comes, in JSON too, so that it can have any size.
func (o *execCommand) run(c *invocation) error {
	request, err := o.request()
	if err != nil {
		return err
	}
	id, err := c.id(nil)
	if err != nil {
		return err
	}
	isJSON, hasBegun := c.format == "json", false
	var last wire.Response
	err = c.sessions.Stream(id, request, func(response wire.Response) error {
		last = response
		text := string(response.Output)
		if isJSON {
			text = repl.InJSON(text)
		}
		if isJSON && !hasBegun {
			text, hasBegun = `{"output":"`+text, true
		}
		_, err := io.WriteString(c.Stdout, text)
		return err
	})
	for _, notice := range last.Notices {
		c.Warn(notice)
	}
	_, isHostError := errors.AsType[*wire.Error](err)
	hasResult := err == nil || isHostError && (hasBegun || last.Error != nil)
	if !hasResult {
		return err
	}
	return cmp.Or(o.finish(c, id, last, err), exitWith(last.Status))
}

// finish reports a failure, and closes the JSON.
func (o *execCommand) finish(c *invocation, id string, last wire.Response, failure error) error {
	fields := fmt.Sprintf(`","success":%t,"session_id":"%s"`, failure == nil && (last.Status == nil || *last.Status == 0), id)
	if known, ok := errors.AsType[*wire.Error](failure); ok {
		fields += `,"error":"` + repl.InJSON(known.Message) + `"`
		c.Fail(&cli.ExitError{Status: statusOf(known), Err: failure})
		if last.Text != nil && c.format == "text" {
			c.Show(strings.Split(*last.Text, "\n"))
		}
	} else if last.Status != nil {
		fields += fmt.Sprintf(`,"status":%d`, *last.Status)
	}
	if c.format != "json" {
		return nil
	}
	_, err := fmt.Fprintf(c.Stdout, "%s}\n", fields)
	return err
}

// exitWith returns the error that passes a command's status on, or nil.
func exitWith(status *int) error {
	if status == nil || *status == 0 {
		return nil
	}
	return &cli.ExitError{Status: repl.ExitStatus(*status)}
}

type readCommand struct{}

func (*readCommand) run(c *invocation) error {
	id, response, err := c.call(wire.Request{Op: wire.OpRead})
	if err != nil {
		return err
	}
	outcome := struct {
		result
		Output  string `json:"output"`
		Dropped int    `json:"dropped"`
	}{result{Success: response.Dropped == 0, SessionID: id}, string(response.Output), response.Dropped}
	if response.Dropped > 0 {
		outcome.Error = fmt.Sprintf("%d older lines were dropped before they were read; read more often, or give ptyctl run a larger --scrollback (at most 8 MiB are kept)", response.Dropped)
		c.Fail(errors.New(outcome.Error))
	}
	return report(c, outcome, outcome.Output)
}
