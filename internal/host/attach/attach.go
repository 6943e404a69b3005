// Package attach shows a session on the user's terminal, and forwards the user's keys to the session.
//
// The terminal receives repaints of the emulated screen, never the program's own bytes. The terminal therefore does
// not answer queries that the emulator has already answered, and is left only in modes that this package has set.
package attach

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	tty "golang.org/x/term"

	"terminal-capture/internal/console"
	"terminal-capture/internal/host/client"
	"terminal-capture/internal/host/wire"
	"terminal-capture/internal/pty/action"
)

const (
	// frameInterval is the minimum time between two repaints, which limits a flood of output to 100 repaints a second.
	frameInterval = 10 * time.Millisecond
	// sendTimeout is how long detaching waits for the program to read the keys that were typed just before.
	sendTimeout = 5 * time.Second
	// maxQueued is how many keyboard reads are queued for a program that is not reading. Later input is dropped.
	maxQueued = 1024
)

// Options say what to attach to.
type Options struct {
	Client client.Client
	ID     string
	// DetachKeys is the key sequence that detaches, in the legacy encoding. The keys are recognised in any encoding
	// that the terminal uses, and are not sent to the program.
	DetachKeys string
	// Resize makes the session follow the size of the terminal.
	Resize bool
}

var errDetached = errors.New("detached")

// Run returns when the user detaches, the program exits, or ctx ends, and restores the terminal. Its goroutines end with the process.
func Run(ctx context.Context, in, out *os.File, opts Options) (detached bool, err error) {
	before, err := tty.MakeRaw(int(in.Fd()))
	if err != nil {
		return false, err
	}
	defer tty.Restore(int(in.Fd()), before) //nolint:errcheck // it fails only if the terminal has been closed
	view := newView(out)
	defer view.close()

	ctx, finish := context.WithCancelCause(ctx)
	defer finish(nil)
	frames := make(chan wire.Response)
	typed := make(chan string, maxQueued)
	delivered := make(chan struct{})
	go func() {
		finish(opts.Client.Follow(opts.ID, false, frameInterval, func(frame wire.Response) error {
			frames <- frame
			return nil
		}))
	}()
	go func() { finish(readKeys(in, opts.DetachKeys, typed)) }()
	go opts.deliver(typed, delivered)
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	resized <- syscall.SIGWINCH

	for err == nil {
		select {
		case frame := <-frames:
			err = view.show(frame)
		case <-resized:
			err = opts.fit(view, out)
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	switch {
	case errors.Is(err, errDetached):
		select { // deliver what was typed before the detach keys
		case <-delivered:
		case <-time.After(sendTimeout):
		}
		return true, nil
	case errors.Is(err, context.Canceled): // the program has ended
		return false, nil
	}
	return false, err
}

func (o Options) fit(view *view, out *os.File) error {
	size, known := console.Size(out)
	if !known {
		return nil
	}
	if o.Resize {
		_, _ = o.Client.Call(o.ID, wire.Request{Op: wire.OpResize, Size: size}) // Follow reports a lost session
	}
	return view.resize(size)
}

// deliver sends typed keys to the session. It runs in a goroutine, so that a program that does not read cannot prevent detaching.
func (o Options) deliver(typed <-chan string, done chan<- struct{}) {
	defer close(done)
	for keys := range typed {
		request := wire.Request{Op: wire.OpAct, Steps: []action.Action{action.New("forward", keys)}, Timeout: sendTimeout}
		_, _ = o.Client.Call(o.ID, request) // Follow reports a lost session
	}
}
