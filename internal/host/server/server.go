// Package server is the inside of a host: the process that owns one session's
// program, and answers requests on its socket. Start at ServeIfHost.
package server

import (
	"cmp"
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

	"terminal-capture/internal/host/folder"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/pty/trace"
	"terminal-capture/internal/repl"
)

// gcPercent keeps a host small; its heap is too small for collections to cost much.
const gcPercent = 40

type server struct {
	id         string
	isIDRandom bool
	folder     folder.Folder
	opts       drive.Options
	record     *os.File // locked while this process lives
	listener   *net.UnixListener
	ttl        time.Duration
	created    time.Time
	records    *drive.Records
	held       heldKeys

	end      context.CancelFunc
	ended    chan struct{} // closed when the program and the files are gone
	endErr   error
	requests sync.WaitGroup

	mu       sync.Mutex
	driver   *drive.Driver
	commands *repl.Session
	started  time.Time
	users    int // requests in progress that keep the session from expiring
	expiry   *time.Timer
	closing  bool
	killers  []*net.UnixConn // left open, so that each sees this process end

	noticesMu sync.Mutex // not mu, which is held while the rules are stopped
	notices   []string   // of rules, for the next response
	warned    bool       // of a secret in the recording
}

// ServeIfHost makes this process a host, and ends it afterwards, if it was
// started as one. Every program that launches sessions must call this first.
func ServeIfHost() {
	if len(os.Args) != 3 || os.Args[1] != wire.HostFlag {
		return
	}
	if serve(os.Args[2]) != nil { // it has told the command that started or killed it
		os.Exit(1)
	}
	os.Exit(0)
}

// serve is the whole life of a host: it reads a wire.Start on stdin, and returns
// when the session has been killed, has expired, or is ended by a signal.
func serve(id string) error {
	ctx, end := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	defer end()
	s := &server{id: id, records: new(drive.Records), end: end, ended: make(chan struct{}), created: time.Now()}
	launcher := json.NewEncoder(os.Stdin)
	if err := s.open(); err != nil {
		_ = launcher.Encode(wire.Response{Error: classify(err)}) // there is nobody else to tell
		return err
	}
	err := launcher.Encode(wire.Response{Pid: s.driver.Session.Tree().Leader})
	if err == nil { // otherwise nobody knows of this session
		debug.SetGCPercent(gcPercent)
		runtime.GOMAXPROCS(1) // each processor has caches of its own, and threads to wake
		go s.accept()
		<-ctx.Done()
	}
	s.close()
	return s.endErr
}

// open claims the session's id and starts its program. If it fails, it leaves nothing behind.
func (s *server) open() error {
	var start wire.Start
	if err := errors.Join(folder.CheckID(s.id), json.NewDecoder(os.Stdin).Decode(&start)); err != nil {
		return err
	}
	s.ttl, s.isIDRandom = start.TTL, start.IsIDRandom
	s.opts = drive.Options{
		Options:   session.Options{Spec: start.Program(), Scrollback: start.Scrollback, Input: input.Options{WriteTimeout: inputTimeout}},
		Rules:     start.Rules,
		RuleStyle: drive.Style{Notice: s.noteOfRule},
	}
	err := s.opts.Check()
	if err != nil {
		return err
	}
	s.folder, err = folder.Open(string(start.Folder))
	if err != nil {
		return err
	}
	s.record, err = s.folder.Claim(s.id)
	if err != nil {
		return err
	}
	if err := s.setUp(drive.Paths{Recording: string(start.Record), Trace: string(start.Trace)}); err != nil {
		err = s.records.Close(0, trace.Why{}, err)
		s.close()
		return err
	}
	if s.ttl > 0 {
		s.expiry = time.AfterFunc(s.ttl, s.end)
	}
	return nil
}

// setUp makes all that close undoes.
func (s *server) setUp(paths drive.Paths) error {
	records, err := drive.OpenRecords(paths, s.opts.Size, drive.Messages{Warn: s.keepNotice})
	if err != nil {
		return err
	}
	s.records = records
	s.opts.Records = records
	s.listener, err = s.folder.Listen(s.id)
	if err != nil {
		return err
	}
	if err := s.start(); err != nil {
		return err
	}
	return s.folder.Switch(s.id)
}

// start runs the program, and adds it to the record.
func (s *server) start() error {
	commands := repl.NewSession(s.opts.Size, s.opts.Scrollback)
	commands.Configure(&s.opts)
	program, err := drive.Start(context.Background(), s.opts)
	if err != nil {
		return err
	}
	commands.Attach(program, s.records)
	s.driver, s.commands = program, commands
	s.started = time.Now()
	return json.NewEncoder(s.record).Encode(folder.Record{
		Version:    folder.Version,
		Args:       s.opts.Args,
		Dir:        s.opts.Dir,
		Size:       s.opts.Size,
		Created:    s.created,
		Host:       os.Getpid(),
		IsIDRandom: s.isIDRandom,
		Tree:       program.Session.Tree(),
	})
}

// restart ends the program and runs it again, at the size that the screen has now.
func (s *server) restart() (*live.Terminal, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return s.driver.Terminal, wire.Errorf(wire.NoSession, "the session is being killed")
	}
	s.opts.Size = live.Get(s.driver.Terminal, live.Screen.Size)
	if _, err := s.endProgram(); err != nil { // a restart gets past the failure of a rule
		return s.driver.Terminal, err
	}
	s.held.releaseAll()
	err := s.start()
	return s.driver.Terminal, err
}

// close ends the program, removes the session's files, and lets the requests in progress answer.
func (s *server) close() {
	s.endErr = s.stopProgram()
	if err := s.folder.Remove(s.id); !errors.Is(err, os.ErrNotExist) {
		s.endErr = errors.Join(s.endErr, err)
	}
	close(s.ended)

	answered := make(chan struct{})
	go func() { // at worst it ends with the process
		s.requests.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(lastReplies):
	}
}

// stopProgram ends the program for good, and finishes its recording.
func (s *server) stopProgram() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	if s.driver == nil {
		return nil
	}
	status, _ := s.driver.Terminal.Status()
	ruleFailure, err := s.endProgram()
	closeErr := s.records.Close(status, trace.Why{Reason: "the session was killed"}, cmp.Or(err, ruleFailure))
	if err == nil && ruleFailure != nil { // the trace has that failure, but the session has ended as it should
		return nil
	}
	return closeErr
}

// endProgram ends the program. It returns the failure of a rule apart from a failure to end it.
func (s *server) endProgram() (ruleFailure, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel() // so that a client that has stopped reading the output of its exec cannot hold the end up
	if err = s.driver.End(ctx, nil, drive.Ending{}); errors.Is(err, context.Canceled) {
		return nil, nil
	}
	if _, isOfRule := errors.AsType[*drive.Unfinished](err); isOfRule {
		return err, nil
	}
	return nil, err
}

// program returns the session's program, and when it was started.
func (s *server) program() (*drive.Driver, *repl.Session, time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.driver, s.commands, s.started
}

// keepAlive keeps the session from expiring. Its time starts again when the last user calls release.
func (s *server) keepAlive() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiry == nil {
		return func() {}
	}
	s.users++
	s.expiry.Stop()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users--
		if s.users == 0 {
			s.expiry.Reset(s.ttl)
		}
	}
}
