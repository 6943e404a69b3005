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
	session  *string // --session
	format   string
}

// result is the JSON of a command that has little to say.
type result struct {
	Success   bool   `json:"success"`
	SessionID string `json:"session_id,omitempty"`
	DryRun    bool   `json:"dry_run,omitempty"`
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
	return "", wire.Errorf(wire.NoSession, "there is no active session; start a session with ptyctl run, or name one with --session")
}

// describe returns what is known of the session that is meant.
func (c *invocation) describe(argument *string) (client.Info, error) {
	id, err := c.id(argument)
	if err != nil {
		return client.Info{}, err
	}
	return c.sessions.Describe(id)
}

// call sends a request to the session that is meant, and passes on its host's notices.
func (c *invocation) call(request wire.Request) (id string, response wire.Response, err error) {
	id, err = c.id(nil)
	if err != nil {
		return id, response, err
	}
	response, err = c.sessions.Call(id, request)
	for _, notice := range response.Notices {
		c.Warn(notice)
	}
	return id, response, err
}

// report prints value as JSON, or else the text.
func report[Value any](c *invocation, value Value, text string) error {
	if c.format == "json" {
		encoder := json.NewEncoder(c.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	if text == "" {
		return nil
	}
	_, err := io.WriteString(c.Stdout, strings.TrimSuffix(text, "\n")+"\n")
	return err
}

// succeeded reports a command that has nothing else to say.
func (c *invocation) succeeded(id string) error {
	return report(c, result{Success: true, SessionID: id}, "")
}
