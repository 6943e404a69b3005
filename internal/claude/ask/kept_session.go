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
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/term"
)

// A hostClient is the part of client.Client that a run needs.
type hostClient interface {
	Describe(id string) (client.Info, error)
	Launch(opts client.Options) (id string, pid int, err error)
	Call(id string, request wire.Request) (wire.Response, error)
	Kill(id string) error
	FilesDir(id string) string
}

// A keptSession is a terminal in a ptyctl host. After a failure, its methods return the last state that was received.
type keptSession struct {
	client hostClient
	id     string

	progress wire.Progress
	frame    live.Frame
	failure  error
}

// watch sends the request as an OpWatch, and stores the resulting progress or failure.
func (s *keptSession) watch(request wire.Request) wire.Response {
	request.Op = wire.OpWatch
	response, err := s.client.Call(s.id, request)
	if err != nil {
		s.failure = cmp.Or(s.failure, err)
		return response
	}
	s.progress = *response.Progress
	if response.ExitCode != nil {
		s.failure = &ExitError{Status: *response.ExitCode}
	}
	return response
}

// AwaitChange returns after pollEvery at the latest.
func (s *keptSession) AwaitChange(_ context.Context, seen int) int {
	s.watch(wire.Request{Watch: wire.Watch{After: &seen}, Timeout: pollEvery})
	return s.progress.Frame
}

func (s *keptSession) AwaitReportedScreen(context.Context) {
	s.watch(wire.Request{Watch: wire.Watch{Reported: true}, Timeout: maxHostWait})
}

// awaitReaction waits until Claude Code has reacted to the last input, whoever sent it.
// Until then, the status and the screen still describe the previous turn or dialog:
//
//	ptyctl -s chat press Enter       answers "Do you want to proceed?"
//	claude-pipe --keep chat --await  must not report that question again
func (s *keptSession) awaitReaction(ctx context.Context) error {
	for {
		s.watch(wire.Request{Watch: wire.Watch{Reacted: true}, Timeout: within(ctx, maxHostWait)})
		if err := cmp.Or(context.Cause(ctx), s.failure); err != nil {
			return err
		}
		if !s.progress.Behind {
			return nil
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

// Report returns the status from the last call to the host.
func (s *keptSession) Report() state.Report {
	return state.Report{
		Status:    s.progress.Status,
		TurnEnded: s.progress.TurnEnded,
		GaveUp:    s.progress.GaveUp,
		Tasks:     s.progress.Tasks,
		Reports:   s.progress.Reports,
	}
}

// Frame always includes the scrollback.
func (s *keptSession) Frame(context.Context, bool) live.Frame {
	snapshot := s.watch(wire.Request{Scrollback: true}).Snapshot
	played, err := playback.Play(bytes.NewReader(snapshot), playback.Options{
		Terminal: term.Options{Scrollback: Scrollback},
		Warn:     func(string) {},
	})
	if err == nil && len(snapshot) > 0 {
		s.frame = live.Frame{Screen: played.Screen(), Scrollback: played.Scrollback()}
	}
	return s.frame
}

func (s *keptSession) Listening() bool { return s.progress.Listening }

func (s *keptSession) Failure() error { return s.failure }

func (s *keptSession) Act(ctx context.Context, steps ...action.Action) error {
	return s.act(ctx, wire.Request{Steps: steps})
}

// actWithoutPauses is Act without the pauses that prevent a key from being mistaken for part of a paste.
func (s *keptSession) actWithoutPauses(ctx context.Context, steps ...action.Action) error {
	return s.act(ctx, wire.Request{Steps: steps, SkipPauses: true})
}

func (s *keptSession) act(ctx context.Context, request wire.Request) error {
	request.Op = wire.OpAct
	request.Timeout = within(ctx, maxTyping)
	_, err := s.client.Call(s.id, request)
	switch {
	case err == nil:
		return nil
	case wire.IsClass(err, wire.NotShown):
		return errScreenChanged
	}
	// The host's message names its steps, which mean nothing to the user. Look for a better reason.
	s.watch(wire.Request{})
	notTaken := fmt.Errorf("session %s is not accepting input; see its screen with ptyctl -s %[1]s screenshot", s.id)
	return cmp.Or(context.Cause(ctx), s.failure, notTaken)
}
