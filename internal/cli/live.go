package cli

import (
	"context"
	"io"
	"time"
)

// A Live reads an input that may pause or never end. It lets its user work
// while the input is silent, and ends the input when a context ends.
type Live struct {
	ctx    context.Context
	stop   context.CancelFunc
	chunks chan chunk
	last   chunk // what is left of it
	idle   func() (again time.Duration, err error)
}

type chunk struct {
	data []byte
	err  error
}

// NewLive starts to read in. Read calls idle whenever all that has come has been
// used, and then after each pause that idle asks for. The caller must call Close.
func NewLive(ctx context.Context, in io.Reader, idle func() (again time.Duration, err error)) *Live {
	l := &Live{chunks: make(chan chunk, 1), idle: idle}
	l.ctx, l.stop = context.WithCancel(ctx)
	go l.pump(in) // a read cannot be interrupted, so at worst this ends with the process
	return l
}

// Close stops the reading.
func (l *Live) Close() { l.stop() }

func (l *Live) pump(in io.Reader) {
	var buffers [3][]byte // one in use, one in the channel, and one being filled
	for i := 0; l.ctx.Err() == nil; i = (i + 1) % len(buffers) {
		if buffers[i] == nil {
			buffers[i] = make([]byte, 64<<10)
		}
		n, err := in.Read(buffers[i])
		select {
		case l.chunks <- chunk{buffers[i][:n], err}:
		case <-l.ctx.Done():
		}
		if err != nil {
			return
		}
	}
}

func (l *Live) Read(buf []byte) (int, error) {
	for len(l.last.data) == 0 {
		if l.last.err != nil {
			return 0, l.last.err
		}
		l.last = l.await()
	}
	n := copy(buf, l.last.data)
	l.last.data = l.last.data[n:]
	return n, nil
}

// await returns the next chunk, or an empty one when it is time to call idle again.
func (l *Live) await() chunk {
	again, err := l.idle()
	if err != nil {
		return chunk{err: err}
	}
	var due <-chan time.Time
	if again > 0 {
		due = time.After(again)
	}
	select {
	case next := <-l.chunks:
		return next
	case <-due:
		return chunk{}
	case <-l.ctx.Done():
	}
	if len(l.chunks) > 0 {
		return <-l.chunks
	}
	return chunk{err: io.EOF}
}

// lastWrite is how long a filter gets, after a signal, to write what it has.
const lastWrite = 5 * time.Second

// UntilSignal runs a filter with a context that a signal ends, and then fails with that signal's status.
// It does not wait for ever for a filter whose reader has stopped reading.
func UntilSignal(filter func(ctx context.Context) error) error {
	ctx, cancel := Interruptible(context.Background())
	defer cancel()
	var err error
	done := make(chan struct{})
	go func() { // at worst this ends with the process
		err = filter(ctx)
		close(done)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(lastWrite):
		}
	}
	return context.Cause(ctx)
}
