// Package client starts, calls, lists and kills hosts.
package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/vt/screen"
)

// A Client works on the sessions of one folder.
type Client struct{ folder.Folder }

// Open returns a client for the folder at path, and creates the folder if necessary.
func Open(path string) (Client, error) {
	opened, err := folder.Open(path)
	return Client{opened}, err
}

// Call sends one request, and returns the response. Even with an error, the response may contain the screen.
func (c Client) Call(id string, request wire.Request) (wire.Response, error) {
	return c.callWithin(id, request, replyTimeout)
}

// callWithin is Call with a timeout of extra, in addition to the time that the request itself may take.
func (c Client) callWithin(id string, request wire.Request, extra time.Duration) (wire.Response, error) {
	var response wire.Response
	err := c.exchange(id, request, request.Longest()+extra, func(received wire.Response) error {
		response = received
		return nil
	})
	return response, err
}

// Stream sends one request, and calls each with every response.
func (c Client) Stream(id string, request wire.Request, each func(wire.Response) error) error {
	return c.exchange(id, request, request.Longest()+replyTimeout, each)
}

// Follow calls show with each screen of a session, until the program exits.
func (c Client) Follow(id string, scrollback bool, interval time.Duration, show func(wire.Response) error) error {
	request := wire.Request{Op: wire.OpFollow, Scrollback: scrollback, Interval: interval}
	return c.exchange(id, request, 0, func(response wire.Response) error {
		if !response.More {
			return nil
		}
		return show(response)
	})
}

// exchange sends a request, and calls each with every response, even an error. timeout applies to each response, and 0 disables it.
func (c Client) exchange(id string, request wire.Request, timeout time.Duration, each func(wire.Response) error) error {
	if err := folder.CheckID(id); err != nil {
		return err
	}
	conn, err := c.Dial(id)
	if err != nil {
		return c.whyUnreachable(id, err)
	}
	defer conn.Close()
	renewDeadline := func() {
		if timeout > 0 {
			_ = conn.SetDeadline(time.Now().Add(timeout)) // it only fails on a closed connection
		}
	}
	renewDeadline()
	request.Version = wire.Version
	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return c.whyUnreachable(id, err)
	}
	responses := json.NewDecoder(conn)
	for {
		var response wire.Response
		if err := responses.Decode(&response); err != nil {
			return c.whyUnreachable(id, err)
		}
		if request.Op == wire.OpKill && response.Error == nil {
			_, _ = io.Copy(io.Discard, conn) // blocks until the host has exited
		}
		err := each(response)
		if response.Error != nil {
			return response.Error
		}
		if err != nil || !response.More {
			return err
		}
		renewDeadline()
	}
}

func (c Client) whyUnreachable(id string, cause error) error {
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return wire.Errorf(wire.Silent, "the host of session %s does not answer; kill the session, and start a new one", id)
	}
	if errors.Is(cause, syscall.EPERM) {
		if _, err := c.Read(id); err != nil {
			return err
		}
		return wire.Errorf(wire.Denied, "cannot reach the host of session %s: %v", id, cause)
	}
	for pause := time.Millisecond; pause < dyingHost; pause *= 2 {
		record, err := c.Read(id)
		if err != nil {
			return err
		}
		if !record.HostLives {
			const advice = "run `sessions cleanup`, and start a new session with run"
			return wire.Errorf(wire.NoSession, "session %s is dead: its host process was killed; %s", id, advice)
		}
		time.Sleep(pause)
	}
	return wire.Errorf(wire.Silent, "cannot reach the host of session %s: %v", id, cause)
}

// Screen decodes the snapshot in a response.
func Screen(response wire.Response) (screen.Screen, error) {
	terminal, err := playback.Play(bytes.NewReader(response.Snapshot), playback.Options{Warn: func(string) {}})
	if err != nil {
		return screen.Screen{}, err
	}
	return terminal.Screen(), nil
}
