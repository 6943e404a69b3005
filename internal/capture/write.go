package capture

import (
	"context"
	"time"

	"terminal-capture/internal/pty/live"
)

// startWriting writes the output in a goroutine, and returns a channel for its result. If the
// output fails, it calls fail first. It ends with the session, unless the reader never reads again.
func (r *run) startWriting(ctx context.Context, fail func(error)) <-chan error {
	written := make(chan error, 1)
	go func() {
		err := r.write(ctx)
		if err != nil {
			fail(err)
		}
		written <- err
	}()
	return written
}

// write returns when all output has been written. Raw bytes are written by the session itself.
func (r *run) write(ctx context.Context) error {
	if r.Snapshots {
		// A run that is interrupted still writes its last snapshot.
		err := r.driver.Terminal.Follow(context.WithoutCancel(ctx), r.Interval, true, r.writeSnapshot)
		if err != nil {
			return err
		}
	}
	<-r.driver.Terminal.Drained()
	return r.driver.Terminal.OutputErr()
}

func (r *run) writeSnapshot(_ live.Frame, snapshot []byte) error {
	_, err := r.Output.Write(append(snapshot, 0))
	return err
}

// awaitWritten returns the result of startWriting. It gives up LastWrite after ctx has ended.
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
		r.readerHint = "; the reader of the output had stopped reading"
		return context.Cause(ctx)
	}
}
