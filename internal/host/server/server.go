// Package server implements a host: the process that owns one session's program, and answers requests on the
// session's socket. Start at ServeIfHost.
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
	ended    chan struct{} // closed once the program has exited and the files are removed
	endErr   error
	requests sync.WaitGroup

	mu       sync.Mutex
	driver   *drive.Driver
	commands *repl.Session
	started  time.Time
	users    int // requests in progress that keep the session from expiring
	expiry   *time.Timer
	closing  bool
	killers  []*net.UnixConn // kill requests, left open so that their clients see this process exit

	noticesMu sync.Mutex // separate from mu, which is held while the rules are being stopped
	notices   []string   // warnings for the next response
	warned    bool       // the warning about a secret in the recording has been sent
}

// ServeIfHost runs the host and exits, if this process was started as a host. Every program that launches sessions must call it first.
func ServeIfHost() {
	if len(os.Args) != 3 || os.Args[1] != wire.HostFlag {
		return
	}
	if serve(os.Args[2]) != nil { // the error has been sent to the command that started or killed the host
		os.Exit(1)
	}
	os.Exit(0)
}

// serve runs a host: it reads a wire.Start from stdin, and returns when the session is killed or expires, or a signal arrives.
func serve(id string) error {
	ctx, end := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	defer end()
	s := &server{id: id, records: new(drive.Records), end: end, ended: make(chan struct{}), created: time.Now()}
	launcher := json.NewEncoder(os.Stdin)
	if err := s.open(); err != nil {
		_ = launcher.Encode(wire.Response{Error: classify(err)}) // there is nobody else to tell
		return err
	}
	err := launcher.Encode(wire.Response{Pid: s.driver.Terminal.Program().Tree().Leader})
	if err == nil { // otherwise the launcher has exited, and nobody knows of this session
		debug.SetGCPercent(gcPercent)
		runtime.GOMAXPROCS(1) // each additional P has its own caches, and threads to wake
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

// setUp opens the recording, the trace and the socket, starts the program and makes the session active. close undoes all of that.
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

// start runs the program, and appends a line to the session's record.
func (s *server) start() error {
	commands := repl.NewSession(s.id, s.opts.Size, s.opts.Scrollback)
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
		Tree:       program.Terminal.Program().Tree(),
	})
}

// restart kills the program and runs it again, at the screen's current size.
func (s *server) restart() (*live.Terminal, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return s.driver.Terminal, wire.Errorf(wire.NoSession, "the session is being killed")
	}
	s.opts.Size = live.Get(s.driver.Terminal, live.Screen.Size)
	if _, err := s.endProgram(); err != nil { // a failed rule does not prevent a restart
		return s.driver.Terminal, err
	}
	s.held.releaseAll()
	err := s.start()
	return s.driver.Terminal, err
}

// close kills the program, removes the session's files, and gives the requests in progress time to respond.
func (s *server) close() {
	s.endErr = s.stopProgram()
	if err := s.folder.Remove(s.id); !errors.Is(err, os.ErrNotExist) {
		s.endErr = errors.Join(s.endErr, err)
	}
	close(s.ended)

	answered := make(chan struct{})
	go func() { // may last until the process exits
		s.requests.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(lastReplies):
	}
}

// stopProgram kills the program, prevents restarts, and finishes the recording.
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
	if err == nil && ruleFailure != nil { // the trace records the rule's failure, but the kill itself succeeded
		return nil
	}
	return closeErr
}

// endProgram kills the program. A rule's failure is returned separately from a failure to kill the program.
func (s *server) endProgram() (ruleFailure, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel() // so that a client that has stopped reading its exec output cannot delay the end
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

// keepAlive stops the session from expiring. The TTL restarts when the last request in progress calls release.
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
