package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/vt/screen"
)

// replyPatience is how much longer than a request allows a host may take. A host
// that does is stopped, or its machine is hopelessly loaded.
const replyPatience = 15 * time.Second

// Call sends one request, and returns the answer. If that is a failure, it may still hold the screen.
func (f Folder) Call(id string, request Request) (response Response, err error) {
	err = f.exchange(id, request, replyPatience, func(r Response) error { response = r; return nil })
	return response, err
}

// Follow passes on each screen of a session, until its program ends.
func (f Folder) Follow(id string, scrollback bool, interval time.Duration, show func(Response) error) error {
	return f.exchange(id, Request{Op: OpFollow, Scrollback: scrollback, Interval: interval}, 0, func(r Response) error {
		if !r.More {
			return nil
		}
		return show(r)
	})
}

func (f Folder) exchange(id string, request Request, patience time.Duration, each func(Response) error) error {
	if err := CheckID(id); err != nil {
		return err
	}
	conn, err := f.dial(id + socketSuffix)
	if err != nil {
		return f.explain(id, err)
	}
	defer conn.Close()
	if patience > 0 {
		_ = conn.SetDeadline(time.Now().Add(request.longest()).Add(patience)) // it only fails on a closed connection
	}
	request.Version = Version
	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return f.explain(id, err)
	}
	for in := json.NewDecoder(conn); ; {
		var response Response
		if err := in.Decode(&response); err != nil {
			return f.explain(id, err)
		}
		if request.Op == OpKill && response.Error == nil {
			_, _ = io.Copy(io.Discard, conn) // until the host has ended
		}
		switch err := each(response); {
		case response.Error != nil:
			return response.Error
		case err != nil || !response.More:
			return err
		}
	}
}

// longest returns how long a host may take over the request, at most.
func (r Request) longest() time.Duration {
	sends := len(r.Inputs)+len(r.Steps) > 0
	switch {
	case sends && r.Wait != nil:
		return r.limit() + r.Timeout
	case sends:
		return r.limit()
	}
	return r.Timeout
}

// explain says why a host could not be reached.
func (f Folder) explain(id string, cause error) error {
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return failf(Silent, "the host of session %s does not answer; kill the session, and start a new one", id)
	}
	// A host that is dying closes its socket and its lock in no fixed order, and
	// one that is being killed keeps its lock until its program has gone.
	for pause := time.Millisecond; pause < 2*time.Second; pause *= 2 {
		_, alive, err := f.inspect(id)
		if err != nil {
			return err
		} else if !alive {
			return failf(NoSession, "session %s is dead: its host process was killed; run `sessions cleanup`, and start a new one with run", id)
		}
		time.Sleep(pause)
	}
	return failf(Silent, "cannot reach the host of session %s: %v", id, cause)
}

// Screen plays a response's snapshot.
func (r Response) Screen() (screen.Screen, error) {
	terminal, err := playback.Play(bytes.NewReader(r.Snapshot), playback.Options{Warn: func(string) {}})
	if err != nil {
		return screen.Screen{}, err
	}
	return terminal.Screen(), nil
}
