package session

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// What the system shows of a program in each of its states.
var (
	running = child.Activity{Known: true, Busy: true, Waiting: child.No}
	asleep  = child.Activity{Known: true, Waiting: child.No, WakesItself: true}
	// The rest are ways to wait for the terminal.
	inRead      = child.Activity{Known: true, Waiting: child.Yes}
	inPlainRead = child.Activity{Known: true, Waiting: child.Yes, OnlyReads: true}
	inEventLoop = child.Activity{Known: true, Waiting: child.Yes, WakesItself: true}
	onMacOS     = child.Activity{Known: true, Waiting: child.Unsure}
	unseen      = child.Activity{}
)

var (
	rawMode  = child.Discipline{Raw: true}
	lineMode = child.Discipline{Echo: true}
	noEcho   = child.Discipline{}
)

// A scripted is a Program that a function plays, on synctest's clock. It starts
// in raw mode, and exits when the function returns. Its terminal never echoes.
type scripted struct {
	born    time.Time
	exited  chan struct{}
	stop    func()
	stopped <-chan struct{}
	typed   chan struct{} // there may be input
	written chan struct{} // there may be output

	mu         sync.Mutex
	waitsAs    child.Activity
	activity   child.Activity
	discipline child.Discipline
	relays     bool
	cpu        time.Duration
	input      string
	output     []string // a write each
	holding    bool     // the session has read output, and has not come back for more
	arrivals   []delivery
	reads      []string
}

// A delivery is one write of the session's.
type delivery struct {
	data string
	at   time.Duration // since the program started
}

func play(script func(*scripted)) *scripted {
	ctx, stop := context.WithCancel(context.Background())
	p := &scripted{
		born:       time.Now(),
		exited:     make(chan struct{}),
		stop:       stop,
		stopped:    ctx.Done(),
		typed:      make(chan struct{}, 1),
		written:    make(chan struct{}, 1),
		waitsAs:    inRead,
		activity:   running,
		discipline: rawMode,
	}
	go func() {
		defer close(p.exited)
		script(p)
	}()
	return p
}

func (p *scripted) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// The script calls these. Those that block end its goroutine when the program is stopped.

func (p *scripted) setMode(d child.Discipline) { p.locked(func() { p.discipline = d }) }

// waitAs sets what the system shows while the program is in read.
func (p *scripted) waitAs(a child.Activity) { p.locked(func() { p.waitsAs = a }) }

func (p *scripted) say(text string) {
	p.locked(func() { p.output = append(p.output, text) })
	wake(p.written)
}

// spend lets time pass in a state, with no use of the CPU. For running, that is to wait for a core.
func (p *scripted) spend(d time.Duration, state child.Activity) {
	p.locked(func() { p.activity = state })
	select {
	case <-time.After(d):
	case <-p.stopped:
		runtime.Goexit()
	}
	p.locked(func() { p.activity = running })
}

func (p *scripted) compute(d time.Duration) {
	for range d / time.Millisecond {
		p.spend(time.Millisecond, running)
		p.locked(func() { p.cpu += time.Millisecond })
	}
}

// read waits for input, and returns all that there is.
func (p *scripted) read() string {
	for {
		if data := p.takeInput(); data != "" {
			return data
		}
		select {
		case <-p.typed:
		case <-p.stopped:
			runtime.Goexit()
		}
	}
}

func (p *scripted) takeInput() (data string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.input == "" {
		p.activity = p.waitsAs
		return ""
	}
	data = p.input
	p.input = ""
	p.activity = running
	p.reads = append(p.reads, data)
	return data
}

// echo draws all that it reads, until the program is stopped.
func (p *scripted) echo() {
	for {
		p.say(p.read())
	}
}

// listen reads and draws nothing, until the program is stopped.
func (p *scripted) listen() {
	for {
		p.read()
	}
}

// The test calls these.

func (p *scripted) age() time.Duration { return time.Since(p.born) }

func (p *scripted) allArrivals() (all []delivery) {
	p.locked(func() { all = slices.Clone(p.arrivals) })
	return all
}

func (p *scripted) allReads() (all []string) {
	p.locked(func() { all = slices.Clone(p.reads) })
	return all
}

// The session calls these.

func (p *scripted) Read(buf []byte, deadline time.Time) (int, error) {
	var due <-chan time.Time
	if !deadline.IsZero() {
		due = time.After(time.Until(deadline))
	}
	exited := false
	for {
		if n := p.takeOutput(buf); n > 0 {
			return n, nil
		}
		if exited {
			return 0, io.EOF
		}
		select {
		case <-p.written:
		case <-p.exited:
			exited = true
		case <-due:
			return 0, nil
		}
	}
}

func (p *scripted) takeOutput(buf []byte) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holding = len(p.output) > 0
	if !p.holding {
		return 0
	}
	n := copy(buf, p.output[0])
	p.output[0] = p.output[0][n:]
	if p.output[0] == "" {
		p.output = p.output[1:]
	}
	return n
}

func (p *scripted) Write(_ context.Context, data []byte) (int, error) {
	p.locked(func() {
		p.input += string(data)
		p.arrivals = append(p.arrivals, delivery{data: string(data), at: p.age()})
	})
	wake(p.typed)
	return len(data), nil
}

func (p *scripted) Discipline() (d child.Discipline) {
	p.locked(func() { d = p.discipline })
	return d
}

func (p *scripted) Unread() (count int) {
	p.locked(func() { count = len(p.input) })
	return count
}

func (p *scripted) Activity() child.Activity {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.activity
	if now.Known {
		now.CPU = p.cpu
	}
	return now
}

func (p *scripted) OutputPending() (pending bool) {
	p.locked(func() { pending = p.holding || len(p.output) > 0 })
	return pending
}

func (p *scripted) Relays() (relays bool) {
	p.locked(func() { relays = p.relays })
	return relays
}

func (p *scripted) FlushLine(context.Context, byte) (bool, error) { return false, nil }

func (p *scripted) Stop(child.Grace) (child.Stopped, error) {
	p.stop()
	<-p.exited
	return child.Stopped{}, nil
}

func (p *scripted) Exited() <-chan struct{}           { return p.exited }
func (p *scripted) Resize(screen.Size) error          { return nil }
func (p *scripted) Tree() child.Tree                  { return child.Tree{} }
func (p *scripted) IsShell() bool                     { return false }
func (p *scripted) ChangedSettings() ([]string, bool) { return nil, true }
func (p *scripted) Signal(syscall.Signal) error       { return nil }
func (p *scripted) IsSuspended() bool                 { return false }
func (p *scripted) Status() int                       { return 0 }
func (p *scripted) AskToEnd(context.Context)          {}
func (p *scripted) Release()                          {}

func (*scripted) Foreground() child.Foreground { return child.Foreground{} }
