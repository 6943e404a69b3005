package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/child"
)

// maxRequest allows for the encoding of the longest text.
const maxRequest = 2 * wire.MaxText

// accept serves connections until the process exits.
func (s *server) accept() {
	for {
		conn, err := s.listener.AcceptUnix()
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		s.mu.Lock()
		if s.closing {
			conn.Close()
		} else {
			s.requests.Go(func() { s.answer(conn) })
		}
		s.mu.Unlock()
	}
}

// answer serves a connection's single request. A failure to write the last response is ignored, because the client has then exited.
func (s *server) answer(conn *net.UnixConn) {
	out := json.NewEncoder(conn)
	request, err := readRequest(conn)
	if err != nil {
		_ = out.Encode(wire.Response{Error: classify(err)})
		conn.Close()
		return
	}
	if request.Op == wire.OpKill {
		s.mu.Lock()
		s.killers = append(s.killers, conn)
		s.mu.Unlock()
	} else {
		defer conn.Close()
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { // ends when either side closes the connection
		_, _ = conn.Read(make([]byte, 1))
		cancel()
	}()
	_ = out.Encode(s.respond(ctx, request, func(partial wire.Response) error { return out.Encode(partial) }))
}

// respond returns the last response to a request, with secrets masked in its messages. Earlier responses are passed to send.
func (s *server) respond(ctx context.Context, request wire.Request, send func(wire.Response) error) wire.Response {
	response, err := s.handle(ctx, request, send)
	if err != nil {
		response.Error = classify(err)
	}
	messages := []*string{&response.Remark, &response.Diff}
	if response.Match != nil {
		messages = append(messages, response.Match)
	}
	for i := range response.Groups {
		messages = append(messages, &response.Groups[i])
	}
	if response.Error != nil {
		messages = append(messages, &response.Error.Message)
	}
	for i := range response.Notices {
		messages = append(messages, &response.Notices[i])
	}
	for _, message := range messages {
		*message = s.records.Mask(*message)
	}
	return response
}

func readRequest(conn io.Reader) (wire.Request, error) {
	var request wire.Request
	line, err := bufio.NewReader(io.LimitReader(conn, maxRequest)).ReadBytes('\n')
	if err != nil {
		return request, err
	}
	in := json.NewDecoder(bytes.NewReader(line))
	in.DisallowUnknownFields()
	err = in.Decode(&request)
	if request.Version != wire.Version { // checked first, because another version would explain an unknown field
		return request, wire.Mismatchf("the host uses protocol version %d, not %d", wire.Version, request.Version)
	}
	if err != nil {
		return request, wire.Mismatchf("the host cannot read the request (%v)", err)
	}
	return request, nil
}

// classify returns err in the form in which it is sent.
func classify(err error) *wire.Error {
	if known, ok := errors.AsType[*wire.Error](err); ok {
		return known
	}
	class := wire.Failed
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		class = wire.CannotExec
		if failure.Status() == wire.StatusNotFound {
			class = wire.NotFound
		}
	}
	return &wire.Error{Class: class, Message: err.Error()}
}
