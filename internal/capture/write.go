package capture

import (
	"context"
	"io"
	"time"

	"terminal-capture/internal/pty/session"
)

// A fanOut writes to all even if one fails, so that none loses what another has.
type fanOut []io.Writer

func (f fanOut) Write(data []byte) (n int, err error) {
	for _, w := range f {
		if _, failure := w.Write(data); err == nil {
			err = failure
		}
	}
	return len(data), err
}

// write returns when all output has been written.
func (r *run) write(ctx context.Context) error {
	if r.Snapshots {
		err := r.session.Follow(context.WithoutCancel(ctx), r.Interval, true, func(_ session.Frame, snapshot []byte) error {
			_, err := r.Output.Write(append(snapshot, 0))
			return err
		})
		if err != nil {
			return err
		}
	}
	<-r.session.Drained()
	if err := r.session.OutputErr(); err != nil {
		return err
	}
	return r.recorder.Close()
}

func (r *run) awaitWritten(ctx context.Context, written <-chan error) error {
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-written:
		return err
	case <-time.After(LastWrite):
		r.pending += "; the reader of the output had stopped reading"
		return context.Cause(ctx)
	}
}
