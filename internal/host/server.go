package host

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"terminal-capture/internal/child"
	"terminal-capture/internal/session"
)

const (
	// MaxText is the most that one command can send.
	MaxText = 64 << 20
	// maxRequest allows for the encoding of MaxText.
	maxRequest = 2 * MaxText
	// inputPatience is how long a program may refuse input.
	inputPatience = 3 * time.Second
	// lastWords is how long the commands in progress get to end, when the session has.
	lastWords = time.Second
	// gcPercent keeps a host small; its heap is too small for collections to cost much.
	gcPercent = 40
)

// A server is the inside of a host process.
type server struct {
	id       string
	folder   Folder
	opts     session.Options
	lock     *os.File // the record
	listener *net.UnixListener
	ttl      time.Duration
	created  time.Time

	end      context.CancelFunc
	ended    chan struct{} // closed when the program and the files are gone
	endErr   error
	commands sync.WaitGroup

	mu      sync.Mutex
	session *session.Session
	started time.Time
	users   int
	expiry  *time.Timer
	closing bool
	killers []*net.UnixConn // left open, so that each sees this process end
}

// Serve is the whole life of a host: it takes its order on stdin, and returns
// when the session has been killed, has expired, or is ended by a signal.
func Serve(id string) error {
	ctx, end := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	defer end()
	s := &server{id: id, end: end, ended: make(chan struct{}), created: time.Now()}
	var response Response
	if err := s.open(); err != nil {
		response.Error = classify(err)
	} else {
		response.Pid = s.session.Tree().Leader
	}
	err := json.NewEncoder(os.Stdin).Encode(response)
	if response.Error != nil {
		return response.Error
	}
	if err == nil { // otherwise nobody knows of this session
		debug.SetGCPercent(gcPercent)
		runtime.GOMAXPROCS(1) // each processor has caches of its own, and threads to wake
		go s.accept()
		<-ctx.Done()
	}
	s.close()
	return s.endErr
}

func (s *server) open() (err error) {
	var o order
	if err := errors.Join(CheckID(s.id), json.NewDecoder(os.Stdin).Decode(&o)); err != nil {
		return err
	}
	s.folder, s.ttl = Folder{string(o.Folder)}, o.TTL
	s.opts = session.Options{
		Spec:       child.Spec{Args: convert[[]byte, string](o.Args), Env: convert[[]byte, string](o.Env), Dir: string(o.Dir), Size: o.Size},
		Scrollback: o.Scrollback, Patience: inputPatience,
	}
	if err := s.opts.Check(); err != nil {
		return err
	}
	if s.lock, err = s.folder.claim(s.id); err != nil {
		return err
	}
	if s.listener, err = s.folder.listen(s.id + socketSuffix); err == nil {
		err = s.start()
	}
	if err == nil {
		err = s.folder.Switch(s.id)
	}
	if err != nil {
		s.close()
	} else if s.ttl > 0 {
		s.expiry = time.AfterFunc(s.ttl, s.end)
	}
	return err
}

// start runs the program, and adds it to the record.
func (s *server) start() error {
	started, err := session.Start(s.opts)
	if err != nil {
		return err
	}
	s.session, s.started = started, time.Now()
	return json.NewEncoder(s.lock).Encode(record{Version, s.opts.Args, s.opts.Dir, s.opts.Size, s.created, os.Getpid(), started.Tree()})
}

func (s *server) close() {
	s.mu.Lock()
	if s.closing = true; s.session != nil {
		s.endErr = s.session.Stop(child.DefaultGrace)
	}
	s.mu.Unlock()
	if err := s.folder.locked(func() error { return s.folder.forget(s.id) }); !errors.Is(err, os.ErrNotExist) {
		s.endErr = errors.Join(s.endErr, err)
	}
	close(s.ended)
	done := make(chan struct{})
	go func() { s.commands.Wait(); close(done) }() // ends with the process
	select {
	case <-done:
	case <-time.After(lastWords):
	}
}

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

// use returns the session, and keeps it from expiring until release is called.
func (s *server) use(counts bool) (_ *session.Session, started time.Time, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !counts || s.expiry == nil {
		return s.session, s.started, func() {}
	}
	s.users++
	s.expiry.Stop()
	return s.session, s.started, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users--; s.users == 0 {
			s.expiry.Reset(s.ttl)
		}
	}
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
