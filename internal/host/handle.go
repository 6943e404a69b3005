package host

import (
	"context"
	"errors"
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
	// reaction is twice as long as a look waits for the program to draw what it makes of the last input.
	reaction = 2 * time.Second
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
			return Response{Text: new(visibleText(ctx, program, true))}, nil
		}
		return look(ctx, program, request.Scrollback), nil
	case OpAct:
		response, err = s.act(ctx, program, request)
		response.Notices = append(response.Notices, s.newWarnings()...)
		return response, err
	case OpWatch:
		return watch(ctx, program, request), nil
	case OpFollow:
		err = program.Follow(ctx, request.Interval, request.Scrollback, func(frame session.Frame, snapshot []byte) error {
			return send(Response{More: true, Snapshot: snapshot, Modes: frame.Modes})
		})
	case OpResize:
		if err = request.Size.Check(); err == nil {
			err = errors.Join(s.recorder.Resize(request.Size), program.Resize(request.Size))
		}
	case OpRestart:
		program, err = s.restart()
	case OpKill:
		s.end()
		<-s.ended
		return Response{Notices: s.newWarnings()}, s.endErr
	default:
		err = mismatch("it has no operation %q", request.Op)
	}
	return describe(program, response), err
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

// newWarnings returns what has gone wrong with the recording, the first time that it is asked.
func (s *server) newWarnings() (warnings []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if warning := s.recorder.Warning(); warning != "" && !s.warned {
		s.warned, warnings = true, []string{warning}
	}
	return warnings
}

// describe adds the program's particulars to a response.
func describe(program *session.Session, response Response) Response {
	response.Pid, response.Size = program.Tree().Leader, program.Size()
	if status, ended := program.ExitStatus(); ended {
		response.ExitCode = &status
	}
	return response
}

func awaitReaction(ctx context.Context, program *session.Session) {
	ctx, cancel := context.WithTimeout(ctx, reaction)
	defer cancel()
	program.AwaitReaction(ctx)
}

func look(ctx context.Context, program *session.Session, scrollback bool) Response {
	awaitReaction(ctx, program)
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	response := describe(program, Response{})
	frame := program.Frame(ctx, scrollback)
	response.Snapshot, response.Size, response.Modes = frame.Snapshot(), frame.Size, frame.Modes
	return response
}

// visibleText returns the screen's text, which saves the client from playing a snapshot.
func visibleText(ctx context.Context, program *session.Session, afterReaction bool) string {
	if afterReaction {
		awaitReaction(ctx, program)
	}
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return render.Text(program.Frame(ctx, false).Screen)
}

// excerpt is visibleText for a message, which must show no secret.
func excerpt(ctx context.Context, program *session.Session) string {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	return program.Excerpt(ctx, false)
}
