package server

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/repl"
)

// A writerFunc is a function that is used as an io.Writer.
type writerFunc func(data []byte) error

func (f writerFunc) Write(data []byte) (int, error) { return len(data), f(data) }

// exec runs one command, and streams its output in separate responses.
func (s *server) exec(ctx context.Context, commands *repl.Session, request wire.Request, send func(wire.Response) error) (response wire.Response, err error) {
	if request.Exec == nil {
		return response, errors.New("there is no command to run")
	}
	output := s.records.MaskedWriter(writerFunc(func(data []byte) error { return send(wire.Response{More: true, Output: data}) }))
	command := repl.Command{
		Text:     string(request.Exec.Command),
		Status:   request.Exec.Status,
		NoStatus: request.Exec.NoStatus,
		Timeout:  request.Timeout,
		Notice:   s.keepNotice,
		Output:   output,
	}
	if request.Exec.Prompt != nil {
		if command.Prompt, err = match.CompileRegexp(*request.Exec.Prompt); err != nil {
			return response, err
		}
	}
	response.Status, err = commands.Exec(ctx, command)
	err = cmp.Or(err, output.Flush())
	response.Notices = s.newWarnings()
	unfinished, ok := errors.AsType[*drive.Unfinished](err)
	if !ok {
		return response, err
	}
	response.Status, response.Text = nil, new(strings.Join(unfinished.Screen, "\n"))
	if unfinished.Status == drive.StatusTimeout {
		return response, wire.Errorf(wire.Unfinished, "%v", err)
	}
	return response, err
}

// read returns the lines that are new since the last read or exec.
func (s *server) read(ctx context.Context, commands *repl.Session) wire.Response {
	ctx, cancel := context.WithTimeout(ctx, wholeFrame)
	defer cancel()
	text, dropped := commands.Read(ctx)
	return wire.Response{Output: []byte(s.records.Mask(text)), Dropped: dropped}
}
