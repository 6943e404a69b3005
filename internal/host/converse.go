package host

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"terminal-capture/internal/pty/child"
)

const (
	// MaxText is the most that one command can send.
	MaxText = 64 << 20
	// maxRequest allows for the encoding of MaxText.
	maxRequest = 2 * MaxText
)

// accept ends with the process.
func (s *server) accept() {
	for {
		conn, err := s.listener.AcceptUnix()
		if err != nil { // out of descriptors, for the moment
			time.Sleep(lastWords / 10)
			continue
		}
		s.mu.Lock()
		if s.closing {
			conn.Close()
		} else {
			s.commands.Go(func() { s.converse(conn) })
		}
		s.mu.Unlock()
	}
}

func (s *server) converse(conn *net.UnixConn) {
	out := json.NewEncoder(conn)
	request, err := readRequest(conn)
	if request.Op == OpKill && err == nil {
		s.mu.Lock()
		s.killers = append(s.killers, conn)
		s.mu.Unlock()
	} else {
		defer conn.Close()
	}
	var response Response
	if err == nil {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		go func() { // ends when either side closes the connection
			_, _ = conn.Read(make([]byte, 1))
			cancel()
		}()
		response, err = s.handle(ctx, request, func(r Response) error { return out.Encode(r) })
	}
	if err != nil {
		response.Error = classify(err)
	}
	_ = out.Encode(response) // a client that has gone needs no answer
}

func readRequest(conn io.Reader) (request Request, err error) {
	line, err := bufio.NewReader(io.LimitReader(conn, maxRequest)).ReadBytes('\n')
	if err != nil {
		return request, err
	}
	in := json.NewDecoder(bytes.NewReader(line))
	in.DisallowUnknownFields()
	switch err = in.Decode(&request); {
	case request.Version != Version:
		return request, mismatch("it speaks version %d of the wire, not %d", Version, request.Version)
	case err != nil:
		return request, mismatch("it cannot read the request (%v)", err)
	}
	return request, nil
}

func mismatch(format string, args ...any) error {
	return failf(Mismatch, "the session's host is from another release of ptyctl: "+format+"; kill the session, and run it again", args...)
}

func classify(err error) *Error {
	const statusNotFound = 127
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	class := Failed
	if failure, ok := errors.AsType[*child.ExecError](err); ok {
		if class = CannotExec; failure.Status() == statusNotFound {
			class = NotFound
		}
	}
	return &Error{class, err.Error()}
}
