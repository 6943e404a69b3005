package server

import (
	"context"
	"errors"
	"slices"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/vt/screen"
)

// handle runs a request, and returns its last response. Earlier responses are passed to send.
func (s *server) handle(ctx context.Context, request wire.Request, send func(wire.Response) error) (wire.Response, error) {
	if request.Op != wire.OpStatus {
		release := s.keepAlive()
		defer release()
	}
	driver, commands, started := s.program()
	terminal := driver.Terminal
	var err error
	switch request.Op {
	case wire.OpStatus:
	case wire.OpLook:
		awaitFirstPaint(ctx, terminal, started)
		awaitReaction(ctx, terminal)
		return look(ctx, terminal, request.Scrollback), nil
	case wire.OpText:
		awaitFirstPaint(ctx, terminal, started)
		awaitReaction(ctx, terminal)
		return wire.Response{Text: new(visibleText(ctx, terminal)), Notices: exitNotice(terminal)}, nil
	case wire.OpAct:
		response, err := s.act(ctx, driver, request)
		response.Notices = append(response.Notices, s.newWarnings()...)
		return response, err
	case wire.OpExec:
		return s.exec(ctx, commands, request, send)
	case wire.OpRead:
		awaitFirstPaint(ctx, terminal, started)
		awaitReaction(ctx, terminal)
		return s.read(ctx, commands), nil
	case wire.OpWatch:
		return watch(ctx, terminal, request), nil
	case wire.OpFollow:
		err = terminal.Follow(ctx, request.Interval, request.Scrollback, func(frame live.Frame, snapshot []byte) error {
			return send(wire.Response{More: true, Snapshot: snapshot, Modes: frame.Modes})
		})
	case wire.OpHold, wire.OpRelease:
		err = s.held.set(request.Modifier, request.Op == wire.OpHold)
	case wire.OpResize:
		err = s.resize(terminal, request.Size)
	case wire.OpRestart:
		terminal, err = s.restart()
		return describe(terminal, wire.Response{Notices: s.newWarnings()}), err
	case wire.OpKill:
		s.end()
		<-s.ended
		return wire.Response{Notices: s.newWarnings()}, s.endErr
	default:
		err = wire.Mismatchf("the host does not know the operation %q", request.Op)
	}
	return describe(terminal, wire.Response{}), err
}

func (s *server) resize(terminal *live.Terminal, size screen.Size) error {
	if err := size.Check(); err != nil {
		return err
	}
	return errors.Join(s.records.Resize(size), terminal.Resize(size))
}

func (s *server) noteOfRule(step, message string) { s.keepNotice(step + " of a rule: " + message) }

// keepNotice queues a warning for the next response.
func (s *server) keepNotice(message string) {
	const most = 20
	s.noticesMu.Lock()
	defer s.noticesMu.Unlock()
	if len(s.notices) < most && (!s.warned || message != s.records.Warning()) {
		s.notices = append(s.notices, message)
	}
}

// newWarnings returns and clears the queued warnings. It adds the warning about the recording, if any, only once per session.
func (s *server) newWarnings() []string {
	s.noticesMu.Lock()
	defer s.noticesMu.Unlock()
	warnings := s.notices
	s.notices = nil
	if warning := s.records.Warning(); warning != "" && !s.warned {
		s.warned = true
		warnings = append(slices.DeleteFunc(warnings, func(kept string) bool { return kept == warning }), warning)
	}
	return warnings
}

// describe adds the program's pid, size and exit status to a response.
func describe(terminal *live.Terminal, response wire.Response) wire.Response {
	response.Pid = terminal.Program().Tree().Leader
	response.Size = live.Get(terminal, live.Screen.Size)
	if status, ended := terminal.ExitStatus(); ended {
		response.ExitCode = &status
	}
	return response
}
