package host

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/recording"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/session"
)

const (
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
	recorder *recording.Recorder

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
	warned  bool            // of a secret in the recording
	killers []*net.UnixConn // left open, so that each sees this process end
}

// ServeIfHost makes this process a host, and ends it afterwards, if Launch has
// started it as one. Every program that calls Launch must call this first.
func ServeIfHost() {
	if len(os.Args) != 3 || os.Args[1] != Flag {
		return
	}
	if serve(os.Args[2]) != nil { // it has told the command that started or killed it
		os.Exit(1)
	}
	os.Exit(0)
}

// serve is the whole life of a host: it takes its order on stdin, and returns
// when the session has been killed, has expired, or is ended by a signal.
func serve(id string) error {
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
		Scrollback: o.Scrollback, Patience: inputPatience, Secrets: new(secret.Set),
	}
	if err := s.opts.Check(); err != nil {
		return err
	}
	if s.lock, err = s.folder.claim(s.id); err != nil {
		return err
	}
	s.recorder, err = recording.New(string(o.Record), o.Size, s.opts.Secrets)
	if s.recorder != nil {
		s.opts.Output = s.recorder
	}
	if err == nil {
		s.listener, err = s.folder.listen(s.id + socketSuffix)
	}
	if err == nil {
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
	s.closing = true
	if s.session != nil {
		s.endErr = s.session.Stop(child.DefaultGrace)
		<-s.session.Drained()
		s.endErr = errors.Join(s.endErr, s.session.OutputErr())
	}
	s.endErr = errors.Join(s.endErr, s.recorder.Close())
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
