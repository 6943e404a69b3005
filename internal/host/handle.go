package host

import (
	"context"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/session"
)

const (
	// firstPaint is how long after the start a look waits for a blank screen to be drawn on.
	firstPaint = 500 * time.Millisecond
	// wholeFrame is how long a look waits for a frame to be finished.
	wholeFrame = 500 * time.Millisecond
)

func (s *server) handle(ctx context.Context, request Request, send func(Response) error) (response Response, err error) {
	program, started, release := s.use(request.Op != OpStatus)
	defer release()
	switch request.Op {
	case OpStatus:
	case OpLook, OpText:
		starting, cancel := context.WithDeadline(ctx, started.Add(firstPaint))
		defer cancel()
		_ = program.AwaitText(starting) // a screen that stays blank is shown so
		if request.Op == OpText {
			return glance(ctx, program), nil
		}
		return look(ctx, program, request.Scrollback), nil
	case OpAct:
		return act(ctx, program, request)
	case OpFollow:
		err = program.Follow(ctx, request.Interval, request.Scrollback, func(frame session.Frame, snapshot []byte) error {
			return send(Response{More: true, Snapshot: snapshot, Modes: frame.Modes})
		})
	case OpResize:
		if err = request.Size.Check(); err == nil {
			err = program.Resize(request.Size)
		}
	case OpRestart:
		program, err = s.restart()
	case OpKill:
		s.end()
		<-s.ended
		return response, s.endErr
	default:
		err = mismatch("it has no operation %q", request.Op)
	}
	return describe(program), err
}

func (s *server) restart() (*session.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return s.session, failf(NoSession, "the session is being killed")
	}
	s.opts.Size = s.session.Size()
	err := s.session.Stop(child.DefaultGrace)
	if err == nil {
		err = s.start()
	}
	return s.session, err
}

// describe gives an exit code only once the last output is on the screen.
func describe(program *session.Session) Response {
	response := Response{Pid: program.Tree().Leader, Size: program.Size()}
	select {
	case <-program.Ended():
		if status, exited := program.Status(); exited {
			response.ExitCode = &status
		}
	default:
	}
	return response
}

func look(ctx context.Context, program *session.Session, scrollback bool) Response {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	response := describe(program)
	frame := program.Frame(ctx, scrollback)
	response.Snapshot, response.Size, response.Modes = frame.Snapshot(), frame.Size, frame.Modes
	return response
}

// glance returns the screen's text, which saves the client from playing a snapshot.
func glance(ctx context.Context, program *session.Session) Response {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return Response{Text: new(render.Text(program.Frame(ctx, false).Screen))}
}
