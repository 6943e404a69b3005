// Package client starts hosts, calls them, lists them and ends them.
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

// Open returns a client for the folder at path, which it makes if need be.
func Open(path string) (Client, error) {
	opened, err := folder.Open(path)
	return Client{opened}, err
}

// Call sends one request, and returns the answer. If that is a failure, it may still hold the screen.
func (c Client) Call(id string, request wire.Request) (wire.Response, error) {
	return c.callWithin(id, request, replyTimeout)
}

// callWithin gives the host extra time, on top of the time that the request itself may take.
func (c Client) callWithin(id string, request wire.Request, extra time.Duration) (wire.Response, error) {
	var response wire.Response
	err := c.exchange(id, request, request.Longest()+extra, func(received wire.Response) error {
		response = received
		return nil
	})
	return response, err
}

// Stream sends one request, and passes on each response.
func (c Client) Stream(id string, request wire.Request, each func(wire.Response) error) error {
	return c.exchange(id, request, request.Longest()+replyTimeout, each)
}

// Follow passes on each screen of a session, until its program ends.
func (c Client) Follow(id string, scrollback bool, interval time.Duration, show func(wire.Response) error) error {
	request := wire.Request{Op: wire.OpFollow, Scrollback: scrollback, Interval: interval}
	return c.exchange(id, request, 0, func(response wire.Response) error {
		if !response.More {
			return nil
		}
		return show(response)
	})
}

// exchange sends a request, and passes on each response, even one that is a failure. timeout is for each response, and 0 is none.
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
			_, _ = io.Copy(io.Discard, conn) // until the host has ended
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

// Screen plays a response's snapshot.
func Screen(response wire.Response) (screen.Screen, error) {
	terminal, err := playback.Play(bytes.NewReader(response.Snapshot), playback.Options{Warn: func(string) {}})
	if err != nil {
		return screen.Screen{}, err
	}
	return terminal.Screen(), nil
}
