package ask

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/term"
)

// hosts is the part of client.Client that a run needs.
type hosts interface {
	Describe(id string) (client.Info, error)
	Launch(opts client.Options) (id string, pid int, err error)
	Call(id string, request wire.Request) (wire.Response, error)
}

// hosted is a session that a host keeps. After a failure, it goes on giving what it last saw.
type hosted struct {
	client hosts
	id     string

	progress wire.Progress
	frame    session.Frame
	failure  error
}

func (h *hosted) watch(watch wire.Watch, limit time.Duration, withScreen bool) wire.Response {
	response, err := h.client.Call(h.id, wire.Request{Op: wire.OpWatch, Watch: watch, Timeout: limit, Scrollback: withScreen})
	if err != nil {
		h.failure = cmp.Or(h.failure, err)
		return response
	}
	if h.progress = *response.Progress; response.ExitCode != nil {
		h.failure = &ExitError{*response.ExitCode}
	}
	return response
}

func (h *hosted) AwaitChange(_ context.Context, seen int) int {
	h.watch(wire.Watch{After: &seen}, lookEvery, false)
	return h.progress.Frame
}

func (h *hosted) AwaitReportedScreen(context.Context) {
	h.watch(wire.Watch{Reported: true}, maxUnplaced, false)
}

// awaitUptake waits until Claude Code has reacted to the last input, whoever sent it.
// Until then, its status and its screen are those of the turn or the dialog before.
func (h *hosted) awaitUptake(ctx context.Context) error {
	for {
		h.watch(wire.Watch{Reacted: true}, within(ctx, maxUnplaced), false)
		if err := cmp.Or(context.Cause(ctx), h.failure); err != nil || !h.progress.Behind {
			return err
		}
	}
}

// within returns limit, or the time that ctx has left if that is less.
func within(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(limit, time.Until(deadline))
	}
	return limit
}

func (h *hosted) Progress() session.Progress {
	s := h.progress
	return session.Progress{Status: s.Status, TurnEnded: s.TurnEnded, GaveUp: s.GaveUp, Tasks: s.Tasks, Reports: s.Reports}
}

func (h *hosted) Frame(context.Context, bool) session.Frame {
	snapshot := h.watch(wire.Watch{}, 0, true).Snapshot
	played, err := playback.Play(bytes.NewReader(snapshot), playback.Options{Terminal: term.Options{Scrollback: Scrollback}, Warn: func(string) {}})
	if err == nil && len(snapshot) > 0 {
		h.frame = session.Frame{Screen: played.Screen(), Scrollback: played.Scrollback()}
	}
	return h.frame
}

func (h *hosted) Listening() bool { return h.progress.Listening }

func (h *hosted) Failure() error { return h.failure }

func (h *hosted) Take(ctx context.Context, brisk bool, steps ...action.Action) error {
	limit := within(ctx, time.Minute)
	_, err := h.client.Call(h.id, wire.Request{Op: wire.OpAct, Steps: steps, Brisk: brisk, Timeout: limit})
	switch {
	case err == nil:
		return nil
	case wire.IsClass(err, wire.NotShown):
		return errScreenChanged
	}
	// The host's message names its steps, which mean nothing to the user.
	h.watch(wire.Watch{}, 0, false)
	return cmp.Or(context.Cause(ctx), h.failure, fmt.Errorf("session %s is not taking input; look with ptyctl -s %[1]s screenshot", h.id))
}
