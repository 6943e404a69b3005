package cli

import (
	"context"
	"io"
	"time"
)

// A Live reads an input that may pause or never end. It calls back while the input is silent, and returns EOF when a context ends.
type Live struct {
	ctx    context.Context
	stop   context.CancelFunc
	chunks chan chunk
	unread chunk // what is left of the last chunk
	idle   func() (again time.Duration, err error)
}

// A chunk is the result of one read.
type chunk struct {
	data []byte
	err  error
}

// NewLive starts reading in. Read calls idle whenever all data so far has been consumed, and again after each
// delay that idle returns. The caller must call Close.
func NewLive(ctx context.Context, in io.Reader, idle func() (again time.Duration, err error)) *Live {
	l := &Live{chunks: make(chan chunk, 1), idle: idle}
	l.ctx, l.stop = context.WithCancel(ctx)
	go l.pump(in)
	return l
}

// Close stops the reading.
func (l *Live) Close() { l.stop() }

// pump sends chunks until the input fails or the context ends. A read cannot be interrupted, so pump may last until the process exits.
func (l *Live) pump(in io.Reader) {
	var buffers [3][]byte // one in use, one in the channel, and one being filled
	for i := 0; l.ctx.Err() == nil; i = (i + 1) % len(buffers) {
		if buffers[i] == nil {
			buffers[i] = make([]byte, 64<<10)
		}
		n, err := in.Read(buffers[i])
		select {
		case l.chunks <- chunk{data: buffers[i][:n], err: err}:
		case <-l.ctx.Done():
		}
		if err != nil {
			return
		}
	}
}

func (l *Live) Read(buf []byte) (int, error) {
	for len(l.unread.data) == 0 {
		if l.unread.err != nil {
			return 0, l.unread.err
		}
		l.unread = l.await()
	}
	n := copy(buf, l.unread.data)
	l.unread.data = l.unread.data[n:]
	return n, nil
}

// await returns the next chunk, or an empty chunk when it is time to call idle again.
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
	if len(l.chunks) > 0 { // deliver data that has already been read
		return <-l.chunks
	}
	return chunk{err: io.EOF}
}
