package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
)

// An invocation is what every command works with.
type invocation struct {
	*cli.Env
	sessions client.Client
	session  *string
	format   string
}

// result is the JSON of a command that has little to say.
type result struct {
	Success   bool   `json:"success"`
	SessionID string `json:"session_id,omitempty"`
	Error     string `json:"error,omitempty"`
}

// id returns the session that is meant. An id that is given and empty, as from
// a run that failed, is an error: it must not fall through to another session.
func (c *invocation) id(argument *string) (string, error) {
	if given := cmp.Or(argument, c.session); given != nil {
		return *given, folder.CheckID(*given)
	}
	if id, set := os.LookupEnv("PTYCTL_SESSION"); set {
		return id, folder.CheckID(id)
	}
	if id := c.sessions.Active(); id != "" {
		return id, nil
	}
	return "", &wire.Error{Class: wire.NoSession, Message: "there is no active session; start a new one with run, or name one with --session"}
}

func (c *invocation) call(request wire.Request) (id string, response wire.Response, err error) {
	if id, err = c.id(nil); err == nil {
		response, err = c.sessions.Call(id, request)
	}
	for _, notice := range response.Notices {
		c.Warn(notice)
	}
	return id, response, err
}

// report prints value as JSON, or else the text.
func report[Value any](c *invocation, value Value, text string) (err error) {
	if c.format == "json" {
		encoder := json.NewEncoder(c.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	if text != "" {
		_, err = io.WriteString(c.Stdout, strings.TrimSuffix(text, "\n")+"\n")
	}
	return err
}

// done reports a command that has nothing to say but that it worked.
func (c *invocation) done(id string, err error) error {
	if err != nil {
		return err
	}
	return report(c, result{Success: true, SessionID: id}, "")
}
